/**
 * Measures, results and data columns, to and from JSON and CSV.
 * @module giry-ts/codec
 */
export type { DecimalMark } from './csv/cell.js'
export { type Column, type ColumnOptions, readColumn } from './csv/read-column.js'
export { decode } from './decoding.js'
export { decodeMeasure, decodeVectorMeasure, MeasureSpec } from './measure-spec.js'
export { NumberCodec, type NumberJson, RationalCodec } from './numbers.js'
export { AnswerCodec, type AnswerJson, TableCodec, type TableJson } from './results.js'
export type { EndSpec, NumberSpec, ScalarSpec, SetSpec, VectorSpec } from './spec-types.js'
