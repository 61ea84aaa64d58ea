import type { Either } from 'fp-ts/lib/Either.js'
import Papa from 'papaparse'
import { invalid } from '../../errors/checks.js'
import { attempt, type GiryError } from '../../errors/giry-error.js'
import { show } from '../../errors/show.js'
import { badInput, textOf } from '../../io/input.js'
import { type DecimalMark, tidy } from './cell.js'
import { type Header, locate } from './header.js'
import { Values } from './values.js'

/** The most characters or bytes in a file. */
export const MAX_CSV_LENGTH = 250_000_000
const MAX_ROWS = 20_000_000
const CHUNK = 1 << 20
const TOTAL = /^(grand )?(totals?|sum|mean|average):?$/i

/** Options of `readColumn`, for what it cannot work out or will not guess. */
export interface ColumnOptions {
  /** The decimal mark. The other of the two then groups thousands. */
  readonly decimal?: DecimalMark
  /** The character between cells. */
  readonly delimiter?: string
  /** Texts that count as an empty cell, such as 'NA'. */
  readonly missing?: ReadonlyArray<string>
}

/** The numbers of a column, in order. */
export interface Column extends ReadonlyArray<number> {
  /** The rows whose cell was empty and so gave no number, counted from 1 as a spreadsheet does. */
  readonly skipped: ReadonlyArray<number>
}

const checkArguments = (name: unknown, { decimal, delimiter, missing = [] }: ColumnOptions): void => {
  if (typeof name !== 'string' || name.trim() === '')
    throw invalid('readColumn', 'the name', name, 'a header')
  if (![undefined, '.', ','].includes(decimal)) throw invalid('readColumn', 'decimal', decimal, "'.' or ','")
  if (delimiter !== undefined && !/^[^"\r\n\ufeff]$/.test(delimiter))
    throw invalid('readColumn', 'delimiter', delimiter, 'one character other than a quote or a line end')
  if (!Array.isArray(missing)) throw invalid('readColumn', 'missing', missing, "an array such as ['NA']")
}

/** Calls `visit` with each row below the header and its number, a chunk at a time so that memory stays small. */
const eachRow = (text: string, header: Header, visit: (cells: string[], row: number) => void): void => {
  let row = 0
  const config = {
    delimiter: header.delimiter,
    newline: '\n' as const,
    chunkSize: CHUNK,
    step: ({ data, errors }: Papa.ParseStepResult<string[]>): void => {
      if (++row > MAX_ROWS)
        throw badInput('readColumn', `the file has more than the limit of ${MAX_ROWS} rows`)
      if (row <= header.row + 1) return
      if (errors.some(({ type }) => type === 'Quotes'))
        throw badInput(
          `readColumn: row ${row}`,
          'a quoted cell is not closed properly. Double any quote inside it'
        )
      visit(data, row)
    }
  }
  Papa.parse<string[]>(text, config)
}

const columnOf = (
  text: string,
  name: string,
  { decimal, delimiter, missing = [] }: ColumnOptions
): Column => {
  if (text.slice(0, 200).includes('\0'))
    throw badInput(
      'readColumn',
      'the file holds NUL characters, so it is not text. Unpack it, or save the spreadsheet as CSV'
    )
  if (!/\S/.test(text)) throw badInput('readColumn', 'the file is empty')
  const header = locate(text, name, delimiter)
  const values = new Values(name, header, decimal)
  const skipped: number[] = []
  let firstWidth: number | undefined
  let last = { row: 0, label: '', gave: false }
  let totals = 0
  eachRow(text, header, (cells, row) => {
    const cell = tidy(cells.at(header.column) ?? '')
    if (cell === '' && cells.every((other) => tidy(other) === '')) {
      // With one column, an empty row is an empty cell.
      if (header.width === 1) skipped.push(row)
      return
    }
    firstWidth ??= cells.length
    const extra = cells.length > header.width
    if (
      extra &&
      (cells.length !== firstWidth || cells.slice(header.width).some((other) => tidy(other) !== ''))
    )
      throw badInput(
        `readColumn: row ${row}`,
        `${show(cells)} has ${cells.length} cells, but the header has ${header.width}. Quote any cell that holds ${show(header.delimiter)}`
      )
    const gave = cell !== '' && !missing.includes(cell)
    if (gave) values.add(row, cell)
    else skipped.push(row)
    last = { row, label: tidy(cells[0]), gave }
    if (TOTAL.test(last.label)) totals++
  })
  if (totals === 1 && last.gave && TOTAL.test(last.label))
    throw badInput(
      `readColumn: row ${last.row}`,
      `${show(last.label)} marks a summary, not data. Delete that row`
    )
  const numbers = values.finish()
  if (numbers.length === 0) throw badInput('readColumn', `the column ${show(name)} holds no numbers`)
  const value = skipped.filter((row) => row <= last.row)
  return Object.defineProperty(numbers, 'skipped', { value }) as unknown as Column
}

/**
 * The numbers under a header of a CSV file, given as text or bytes. The encoding, the delimiter, the decimal mark
 * and the header row are worked out. Empty cells give no number, and their rows are listed in `skipped`.
 * @example
 * const { readColumn } = await import('giry-ts/codec')
 * const read = readColumn('Survey\nid;Height\n1;1,75\n2;\n3;1,8', 'height')
 * assert.ok(read._tag === 'Right')
 * assert.deepEqual([read.right, read.right.skipped], [[1.75, 1.8], [4]])
 */
export const readColumn = (
  csv: string | Uint8Array,
  name: string,
  options: ColumnOptions = {}
): Either<GiryError, Column> =>
  attempt(() => {
    checkArguments(name, options)
    return columnOf(textOf('readColumn', csv, MAX_CSV_LENGTH), name, options)
  })
