import Papa from 'papaparse'
import { nearest } from '../../errors/nearest.js'
import { show } from '../../errors/show.js'
import { badInput } from '../../io/input.js'
import { readCell, tidy } from './cell.js'

/** A comma comes last, since files that use another delimiter often hold commas too. */
const DELIMITERS = ['\t', ';', '|', ',']
/** The header must be among this many rows, and this many characters. */
const HEAD_ROWS = 1000
const HEAD_LENGTH = 1_000_000

type Rows = ReadonlyArray<ReadonlyArray<string>>

/** Where a column is. Rows and columns count from 0. */
export interface Header {
  readonly delimiter: string
  readonly row: number
  readonly column: number
  readonly width: number
  /** The first rows of the file, tidied. */
  readonly rows: Rows
}

const folded = (name: string): string => name.normalize('NFKC').trim().replace(/\s+/g, ' ').toUpperCase()

const isFilled = (cell: string): boolean => cell !== ''

/** The first row that holds the name and has a number below it: a title may hold the name too. */
const findHeader = (delimiter: string, rows: Rows, name: string): Header | undefined => {
  const wanted = folded(name)
  let found: Header | undefined
  for (const [row, cells] of rows.entries()) {
    const below = found && cells.at(found.column)
    if (below !== undefined && readCell(below)) break
    const exact = cells.indexOf(name.trim())
    const column = exact >= 0 ? exact : cells.findIndex((cell) => folded(cell) === wanted)
    if (column >= 0) found = { delimiter, row, column, width: cells.length, rows }
  }
  return found
}

/** Whether a delimiter splits this row, and the next one alike. */
const splits = (rows: Rows, row: number): boolean => {
  const width = rows.at(row)?.length ?? 0
  return width > 1 && rows.slice(row + 1).find((cells) => cells.some(isFilled))?.length === width
}

const missingColumn = (name: string, readings: ReadonlyArray<Rows>): Error => {
  const words = (cells: ReadonlyArray<string>): number =>
    cells.filter((cell) => isFilled(cell) && !readCell(cell)).length
  const tabular = readings.map((rows) => rows.slice(0, 50).filter((_, row) => splits(rows, row)))
  const rows =
    tabular.find((some) => some.some((cells) => words(cells) > 1)) ?? [...tabular, ...readings].flat()
  const header = rows.reduce((best, cells) => (words(cells) > words(best) ? cells : best), [])
  const names = header.filter(isFilled)
  if (names.length === 0)
    return badInput('readColumn', `there is no column ${show(name)}, and no header. Add a first row of names`)
  const guess = nearest(name, names)
  const hint = guess === undefined ? '' : ` The nearest is ${show(guess)}.`
  return badInput('readColumn', `there is no column ${show(name)}.${hint} The columns are ${show(names)}`)
}

/** Finds the delimiter and the header row, as those under which the name is a cell of the widest table. */
export const locate = (text: string, name: string, given: string | undefined): Header => {
  const head = text.slice(0, HEAD_LENGTH)
  const delimiters = given === undefined ? DELIMITERS : [given]
  const readings = delimiters.map((delimiter) =>
    Papa.parse<string[]>(head, { delimiter, newline: '\n', preview: HEAD_ROWS }).data.map((cells) =>
      cells.map(tidy)
    )
  )
  const header = delimiters
    .flatMap((delimiter, i) => {
      const found = findHeader(delimiter, readings[i], name)
      const isOutranked = found && readings.slice(0, i).some((rows) => splits(rows, found.row))
      return found && !isOutranked ? [found] : []
    })
    .sort((a, b) => b.width - a.width)
    .at(0)
  if (!header) throw missingColumn(name, readings)
  const cells = header.rows[header.row]
  const isExact = cells[header.column] === name.trim()
  const twin = cells.findLastIndex((cell) => (isExact ? cell === name.trim() : folded(cell) === folded(name)))
  if (twin === header.column) return header
  throw badInput(
    `readColumn: row ${header.row + 1}`,
    `columns ${header.column + 1} and ${twin + 1} are both named ${show(name)}. Rename one`
  )
}
