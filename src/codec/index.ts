/**
 * Measures, results and tables of data, to and from JSON and CSV.
 * @module giry-ts/codec
 */
export type { DecimalMark } from './csv/cell.js'
export { type Column, readColumn } from './csv/read-column.js'
export { type Columns, readTable, type RowOf } from './csv/read-table.js'
export type { ColumnOptions } from './csv/rows.js'
export type { CellCodec } from './csv/typed-column.js'
export { decode } from './decoding.js'
export { decodeMeasure, decodeVectorMeasure, MeasureSpec } from './measure-spec.js'
export { NumberCodec, type NumberJson, RationalCodec } from './numbers.js'
export { AnswerCodec, type AnswerJson, TableCodec, type TableJson } from './results.js'
export type { EndSpec, NumberSpec, ScalarSpec, SetSpec, VectorSpec } from './spec-types.js'
