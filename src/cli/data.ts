import type { Either } from 'fp-ts/lib/Either.js'
import { MAX_CSV_LENGTH } from '../codec/csv/rows.js'
import { readUntypedTable } from '../codec/csv/untyped-table.js'
import { type ColumnOptions, type Columns, readTable } from '../codec/index.js'
import { attempt, GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import { readBytes } from './files.js'
import type { DataOptions } from './options.js'
import { note } from './output.js'

/** The result of a reader. Its errors name flags in place of options. */
export const orThrow = <A>(result: Either<GiryError, A>, advice: string = ''): A => {
  if (result._tag === 'Right') return result.right
  throw new GiryError(result.left.code, result.left.message.replace(/the option (?=\w)/, '--') + advice)
}

export const csvOptionsOf = ({ decimal, missing, delimiter }: DataOptions): ColumnOptions => ({
  decimal,
  missing,
  delimiter: delimiter === '\\t' ? '\t' : delimiter
})

/** The rows of a file: those of the model's `columns`, or else every column as what it looks like. */
export const rowsIn = (
  file: string,
  columns: Columns | undefined,
  given: DataOptions
): ReadonlyArray<object> => {
  const [bytes, options] = [readBytes(file, MAX_CSV_LENGTH), csvOptionsOf(given)]
  if (columns !== undefined) return orThrow(readTable(bytes, columns, options))
  const read = attempt(() => readUntypedTable(bytes, options))
  const { rows, withGaps } = orThrow(
    read,
    ' To choose the columns and their types, export columns from the model.'
  )
  if (withGaps.length > 0)
    note(`the columns ${show(withGaps)} have empty cells, which the model gets as undefined`)
  return rows
}
