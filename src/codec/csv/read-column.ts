import type { Either } from 'fp-ts/lib/Either.js'
import { invalid } from '../../errors/checks.js'
import { attempt, type GiryError } from '../../errors/giry-error.js'
import { show } from '../../errors/show.js'
import { badInput } from '../../io/input.js'
import { tidy } from './cell.js'
import { locate, placeOf } from './header.js'
import { type ColumnOptions, csvText, visitRows } from './rows.js'
import { missingNumbers, Values } from './values.js'

/** The numbers of a column, in order. */
export interface Column extends ReadonlyArray<number> {
  /** The rows whose cell was empty and so gave no number, counted from 1 as a spreadsheet does. */
  readonly skipped: ReadonlyArray<number>
}

const columnOf = (
  text: string,
  name: string,
  { decimal, delimiter, missing = [] }: ColumnOptions
): Column => {
  const header = locate('readColumn', text, name, delimiter)
  const place = placeOf(header, name)
  const values = new Values(name, header, decimal)
  const skipped: number[] = []
  const markers = missingNumbers(missing)
  const rows: number[] = []
  const filled = (cells: ReadonlyArray<string>, row: number): boolean => {
    const cell = tidy(cells.at(place) ?? '')
    const gave = cell !== '' && !missing.includes(cell)
    if (gave) values.add(row, cell)
    else skipped.push(row)
    if (gave && markers.size > 0) rows.push(row)
    return gave
  }
  visitRows(text, header, { filled, blank: (row) => skipped.push(row) })
  // A cell's value is known only once the whole column has settled the decimal mark.
  const read = values.finish()
  for (const [i, row] of rows.entries()) if (markers.has(read[i])) skipped.push(row)
  skipped.sort((a, b) => a - b)
  const numbers = markers.size > 0 ? read.filter((value) => !markers.has(value)) : read
  if (numbers.length === 0) throw badInput('readColumn', `the column ${show(name)} holds no numbers`)
  return Object.defineProperty(numbers, 'skipped', { value: skipped }) as unknown as Column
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
  csv: string | Uint8Array | ArrayBuffer,
  name: string,
  options: ColumnOptions = {}
): Either<GiryError, Column> =>
  attempt(() => {
    if (typeof name !== 'string' || name.trim() === '')
      throw invalid('readColumn', 'the name', name, 'a header')
    return columnOf(csvText('readColumn', csv, options), name, options)
  })
