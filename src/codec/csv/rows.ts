// The rows of a CSV file below its header, for every reader of CSV.
import Papa from 'papaparse'
import { invalid } from '../../errors/checks.js'
import { show } from '../../errors/show.js'
import { badInput, textOf } from '../../io/input.js'
import { type DecimalMark, tidy } from './cell.js'
import type { Header } from './header.js'

/** The most characters or bytes in a file. */
export const MAX_CSV_LENGTH = 250_000_000
const MAX_ROWS = 20_000_000
const CHUNK = 1 << 20
const TOTAL = /^(grand )?(totals?|sum|mean|average):?$/i

/** Options of `readColumn` and `readTable`, for what they cannot work out or will not guess. */
export interface ColumnOptions {
  /** The decimal mark. The other of the two then groups thousands. */
  readonly decimal?: DecimalMark
  /** The character between cells. */
  readonly delimiter?: string
  /** Texts that count as an empty cell, such as 'NA'. A number counts however it is written. */
  readonly missing?: ReadonlyArray<string>
}

/** The text of a file, once it and the options have been checked. */
export const csvText = (
  operation: string,
  csv: string | Uint8Array | ArrayBuffer,
  { decimal, delimiter, missing = [] }: ColumnOptions
): string => {
  if (![undefined, '.', ','].includes(decimal)) throw invalid(operation, 'decimal', decimal, "'.' or ','")
  if (delimiter !== undefined && !/^[^"\r\n\ufeff]$/.test(delimiter))
    throw invalid(operation, 'delimiter', delimiter, 'one character other than a quote or a line end')
  if (!Array.isArray(missing)) throw invalid(operation, 'missing', missing, "an array such as ['NA']")
  const text = textOf(operation, csv, MAX_CSV_LENGTH)
  if (text.slice(0, 200).includes('\0'))
    throw badInput(
      operation,
      'the file holds NUL characters, so it is not text. Unpack it, or save the spreadsheet as CSV'
    )
  if (!/\S/.test(text)) throw badInput(operation, 'the file is empty')
  return text
}

/**
 * Whether a quoted cell seems to have swallowed rows: each line that it runs over is a full row by itself. Quotes
 * that stand alone in their cells, as ditto marks do, cause that. So does any quote between tabs, since many programs
 * write such files without quoting.
 */
const swallowsRows = (cells: ReadonlyArray<string>, { delimiter, width }: Header): boolean => {
  const cell = cells.find((text) => text.includes('\n'))
  if (cell === undefined) return false
  const isLone = [cell[0], cell[cell.length - 1]].every((end) => end === delimiter || end === '\n')
  const hasTabs = delimiter === '\t' && cell.includes('\t')
  if (isLone && hasTabs) return true
  const lines = cells.join(delimiter).split(/\n+/)
  return (isLone || hasTabs) && lines.every((line) => line.split(delimiter).length >= width)
}

/** Calls `visit` with each row below the header and its number, a chunk at a time so that memory stays small. */
const eachRow = (text: string, header: Header, visit: (cells: string[], row: number) => void): void => {
  const { operation } = header
  const hasQuotes = text.includes('"')
  let row = 0
  const config = {
    delimiter: header.delimiter,
    newline: '\n' as const,
    chunkSize: CHUNK,
    step: ({ data, errors }: Papa.ParseStepResult<string[]>): void => {
      if (++row > MAX_ROWS) throw badInput(operation, `the file has more than the limit of ${MAX_ROWS} rows`)
      if (row <= header.row + 1) return
      if (errors.some(({ type }) => type === 'Quotes'))
        throw badInput(
          `${operation}: row ${row}`,
          'a quoted cell is not closed properly. Double any quote inside it'
        )
      if (hasQuotes && swallowsRows(data, header))
        throw badInput(
          `${operation}: row ${row}`,
          'a quote opens a cell here that would swallow the next row. Remove it, or put its cell in quotes and double it'
        )
      visit(data, row)
    }
  }
  Papa.parse<string[]>(text, config)
}

export interface RowVisitor {
  /** Given a row that holds something. It says whether it took data from it. */
  readonly filled: (cells: ReadonlyArray<string>, row: number) => boolean
  /** Given an empty row amid a file of one column, where that is an empty cell. */
  readonly blank: (row: number) => void
}

const isBlank = (cell: string): boolean => tidy(cell) === ''

/** Visits the rows of data, counted from 1. It refuses a row that is too wide, and a summary at the end. */
export const visitRows = (text: string, header: Header, { filled, blank }: RowVisitor): void => {
  const { operation, width, delimiter } = header
  let firstWidth: number | undefined
  let last = { row: header.row + 1, label: '', gave: false }
  let totals = 0
  eachRow(text, header, (cells, row) => {
    if (cells.every(isBlank)) return
    if (width === 1) for (let passed = last.row + 1; passed < row; passed++) blank(passed)
    firstWidth ??= cells.length
    if (cells.length > width && (cells.length !== firstWidth || !cells.slice(width).every(isBlank)))
      throw badInput(
        `${operation}: row ${row}`,
        `${show(cells)} has ${cells.length} cells, but the header has ${width}. Quote any cell that holds ${show(delimiter)}`
      )
    last = { row, label: tidy(cells[0]), gave: filled(cells, row) }
    if (TOTAL.test(last.label)) totals++
  })
  if (totals === 1 && last.gave && TOTAL.test(last.label))
    throw badInput(
      `${operation}: row ${last.row}`,
      `${show(last.label)} marks a summary, not data. Delete that row`
    )
}
