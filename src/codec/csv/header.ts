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

/** The row of names. Rows count from 0. */
export interface Header {
  /** The reader, for messages. */
  readonly operation: string
  readonly delimiter: string
  readonly row: number
  readonly width: number
  /** The first rows of the file, tidied. */
  readonly rows: Rows
}

const folded = (name: string): string => name.normalize('NFKC').trim().replace(/\s+/g, ' ').toUpperCase()

const isFilled = (cell: string): boolean => cell !== ''

/** An exact match comes first. */
const placeIn = (cells: ReadonlyArray<string>, name: string): number => {
  const [exact, wanted] = [cells.indexOf(name.trim()), folded(name)]
  return exact >= 0 ? exact : cells.findIndex((cell) => folded(cell) === wanted)
}

/** The first row that holds the name and has a number below it: a title may hold the name too. */
const rowAboveNumbers = (rows: Rows, name: string): number => {
  let [found, column] = [-1, -1]
  for (const [row, cells] of rows.entries()) {
    if (found >= 0 && readCell(cells.at(column) ?? '')) break
    const place = placeIn(cells, name)
    if (place >= 0) [found, column] = [row, place]
  }
  return found
}

/** Of the rows that hold every name, the first of the fullest: a title has fewer cells, and data comes later. */
const rowWithAll = (rows: Rows, names: ReadonlyArray<string>): number => {
  const sizes = rows.map((cells) =>
    names.every((name) => placeIn(cells, name) >= 0) ? cells.filter(isFilled).length : 0
  )
  const most = Math.max(0, ...sizes)
  return most > 0 ? sizes.indexOf(most) : -1
}

/** The first row that is filled as far as most are. Its first cell may be empty, as above R's row names. */
const firstFullRow = (rows: Rows): number => {
  const reaches = rows.map((cells) => cells.findLastIndex(isFilled) + 1)
  const usual = reaches.filter((reach) => reach > 0).sort((a, b) => a - b)
  return reaches.findIndex((reach) => reach > 0 && reach >= usual[usual.length >> 1])
}

/** Whether a delimiter splits this row, and the next one alike. */
const splits = (rows: Rows, row: number): boolean => {
  const width = rows.at(row)?.length ?? 0
  return width > 1 && rows.slice(row + 1).find((cells) => cells.some(isFilled))?.length === width
}

const missingColumn = (operation: string, name: string, readings: ReadonlyArray<Rows>): Error => {
  const words = (cells: ReadonlyArray<string>): number =>
    cells.filter((cell) => isFilled(cell) && !readCell(cell)).length
  const tabular = readings.map((rows) => rows.slice(0, 50).filter((_, row) => splits(rows, row)))
  const rows =
    tabular.find((some) => some.some((cells) => words(cells) > 1)) ?? [...tabular, ...readings].flat()
  const header = rows.reduce((best, cells) => (words(cells) > words(best) ? cells : best), [])
  const names = header.filter(isFilled)
  if (names.length === 0)
    return badInput(operation, `there is no column ${show(name)}, and no header. Add a first row of names`)
  const guess = nearest(name, names)
  const hint = guess === undefined ? '' : ` The nearest is ${show(guess)}.`
  return badInput(operation, `there is no column ${show(name)}.${hint} The columns are ${show(names)}`)
}

/** Finds the delimiter and the header row, as those under which `rowIn` finds one in the widest table. */
const search = (
  operation: string,
  text: string,
  given: string | undefined,
  rowIn: (rows: Rows) => number,
  refusal: (readings: ReadonlyArray<Rows>) => Error
): Header => {
  const head = text.slice(0, HEAD_LENGTH)
  const delimiters = given === undefined ? DELIMITERS : [given]
  const readings = delimiters.map((delimiter) =>
    Papa.parse<string[]>(head, { delimiter, newline: '\n', preview: HEAD_ROWS }).data.map((cells) =>
      cells.map(tidy)
    )
  )
  const header = readings
    .flatMap((rows, i) => {
      const row = rowIn(rows)
      const isFound = row >= 0 && !readings.slice(0, i).some((earlier) => splits(earlier, row))
      return isFound ? [{ operation, delimiter: delimiters[i], row, width: rows[row].length, rows }] : []
    })
    .sort((a, b) => b.width - a.width)
    .at(0)
  if (!header) throw refusal(readings)
  return header
}

/** The header of a column of numbers. */
export const locate = (
  operation: string,
  text: string,
  name: string,
  delimiter: string | undefined
): Header =>
  search(
    operation,
    text,
    delimiter,
    (rows) => rowAboveNumbers(rows, name),
    (readings) => missingColumn(operation, name, readings)
  )

/** The header of some columns of any kind. */
export const locateAll = (
  operation: string,
  text: string,
  names: ReadonlyArray<string>,
  delimiter: string | undefined
): Header =>
  search(
    operation,
    text,
    delimiter,
    (rows) => rowWithAll(rows, names),
    (readings) => {
      const isAbsent = (_: string, i: number): boolean =>
        readings.every((rows) => rowWithAll(rows, names.slice(0, i + 1)) < 0)
      return missingColumn(operation, names.find(isAbsent) ?? names[0], readings)
    }
  )

/** The header of a file whose columns are not known. */
export const firstHeader = (operation: string, text: string, delimiter: string | undefined): Header => {
  const noHeader = (): Error => badInput(operation, 'the file has no header. Add a first row of names')
  const header = search(operation, text, delimiter, firstFullRow, noHeader)
  if (header.rows[header.row].every((cell) => !isFilled(cell) || readCell(cell))) throw noHeader()
  return header
}

/** The column of a name that a header holds, from 0. */
export const placeOf = ({ operation, rows, row }: Header, name: string): number => {
  const cells = rows[row]
  const place = placeIn(cells, name)
  const isExact = cells[place] === name.trim()
  const twin = cells.findLastIndex((cell) => (isExact ? cell === name.trim() : folded(cell) === folded(name)))
  if (twin === place) return place
  throw badInput(
    `${operation}: row ${row + 1}`,
    `columns ${place + 1} and ${twin + 1} are both named ${show(name)}. Rename one`
  )
}
