// Every column of a file that comes with no codecs.
import * as t from 'io-ts'
import { readCell, tidy } from './cell.js'
import { firstHeader, placeOf } from './header.js'
import { rowsOf } from './read-table.js'
import { type ColumnOptions, csvText, visitRows } from './rows.js'
import type { CellCodec } from './typed-column.js'

export interface UntypedTable {
  readonly rows: ReadonlyArray<object>
  /** The columns that have empty cells, which are `undefined` in the rows. */
  readonly withGaps: ReadonlyArray<string>
}

interface Census {
  numbers: number
  booleans: number
  filled: number
  /** Whether a cell such as 007 shows that it holds codes. */
  hasCodes: boolean
}

/** A column that is mostly numbers is one of numbers, so that a slip in it is refused and does not make all of it text. */
const codecFor = ({ numbers, booleans, filled, hasCodes }: Census): CellCodec => {
  const codec = 2 * numbers > filled && !hasCodes ? t.number : booleans === filled ? t.boolean : t.string
  return t.union([t.undefined, codec], codec.name)
}

/** The rows of a file, with a field for each header: numbers, `true` and `false`, or text. */
export const readUntypedTable = (
  csv: string | Uint8Array | ArrayBuffer,
  options: ColumnOptions
): UntypedTable => {
  const text = csvText('readTable', csv, options)
  const header = firstHeader('readTable', text, options.delimiter)
  const names = header.rows[header.row].filter((name) => name !== '')
  const places = names.map((name) => placeOf(header, name))
  const censuses = names.map((): Census => ({
    numbers: 0,
    booleans: 0,
    filled: 0,
    hasCodes: false
  }))
  const filled = (cells: ReadonlyArray<string>): boolean => {
    censuses.forEach((census, i) => {
      const cell = tidy(cells.at(places[i]) ?? '')
      if (cell !== '' && !options.missing?.includes(cell)) {
        census.filled++
        census.hasCodes ||= /^0\d+$/.test(cell)
        if (readCell(cell)) census.numbers++
        else if (/^(true|false)$/i.test(cell)) census.booleans++
      }
    })
    return true
  }
  visitRows(text, header, { filled, blank: () => void filled([]) })
  const columns = Object.fromEntries(names.map((name, i) => [name, codecFor(censuses[i])]))
  const rows = rowsOf(text, header, columns, options)
  return { rows, withGaps: names.filter((name) => rows.some((row) => row[name] === undefined)) }
}
