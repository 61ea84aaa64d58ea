import type { Either } from 'fp-ts/lib/Either.js'
import { invalid } from '../../errors/checks.js'
import { attempt, type GiryError } from '../../errors/giry-error.js'
import { show } from '../../errors/show.js'
import { badInput } from '../../io/input.js'
import { tidy } from './cell.js'
import { type Header, locateAll, placeOf } from './header.js'
import { type ColumnOptions, csvText, visitRows } from './rows.js'
import { type CellCodec, TypedColumn } from './typed-column.js'

/** Each takes about 100 bytes while the file is read. */
const MAX_CELLS = 10_000_000

/** A codec for each column that is wanted, by its header. */
export type Columns = Readonly<Record<string, CellCodec>>

/** A row that some columns give. */
export type RowOf<C extends Columns> = {
  readonly [Name in keyof C]: C[Name] extends CellCodec<infer A> ? A : never
}

const checkColumns = (columns: unknown): void => {
  const isRecord =
    typeof columns === 'object' &&
    columns !== null &&
    !('decode' in columns && 'name' in columns && typeof columns.name === 'string')
  if (!isRecord || Object.keys(columns).length === 0)
    throw invalid('readTable', 'columns', columns, 'a record of codecs, such as { height: t.number }')
  for (const [name, codec] of Object.entries(columns))
    if (name.trim() === '' || typeof (codec as Partial<CellCodec> | undefined)?.decode !== 'function')
      throw invalid(
        'readTable',
        `the column ${show(name)}`,
        codec,
        'an io-ts codec under a header, such as t.number'
      )
}

/** The rows below a header that holds all of `columns`. */
export const rowsOf = (
  text: string,
  header: Header,
  columns: Columns,
  options: ColumnOptions
): Array<Record<string, unknown>> => {
  const names = Object.keys(columns)
  const places = names.map((name) => placeOf(header, name))
  const typed = names.map((name) => new TypedColumn(name, columns[name], header, options))
  let count = 0
  const filled = (cells: ReadonlyArray<string>, row: number): boolean => {
    if (++count * names.length > MAX_CELLS)
      throw badInput('readTable', `the columns have more than the limit of ${MAX_CELLS} cells. Read fewer`)
    typed.forEach((column, i) => column.add(row, tidy(cells.at(places[i]) ?? '')))
    return true
  }
  visitRows(text, header, { filled, blank: (row) => void filled([], row) })
  if (count === 0) throw badInput('readTable', 'the file has a header, but no rows below it')
  const cells = typed.map((column) => column.finish())
  return Array.from({ length: count }, (_, row) =>
    Object.fromEntries(names.map((name, i) => [name, cells[i][row]]))
  )
}

/**
 * The rows of a CSV file, given as text or bytes, with a field for each of `columns`. A cell is offered to its codec
 * as a number, as text and as a boolean; an empty one as `null`, `undefined` and ''. The file is read as by `readColumn`.
 * @example
 * const { readTable } = await import('giry-ts/codec')
 * const t = await import('io-ts')
 * const read = readTable('Shop;Sales;Open\n007;1,5;yes', { shop: t.string, sales: t.number, open: t.boolean })
 * assert.deepEqual(read, { _tag: 'Right', right: [{ shop: '007', sales: 1.5, open: true }] })
 */
export const readTable = <C extends Columns>(
  csv: string | Uint8Array | ArrayBuffer,
  columns: C,
  options: ColumnOptions = {}
): Either<GiryError, ReadonlyArray<RowOf<C>>> =>
  attempt(() => {
    checkColumns(columns)
    const text = csvText('readTable', csv, options)
    const header = locateAll('readTable', text, Object.keys(columns), options.delimiter)
    return rowsOf(text, header, columns, options) as RowOf<C>[]
  })
