// Many squares of affine forms in the same few values are a few squares: the rows of a triangular factor.
import type { Graph, Sum } from './graph.js'
import { Op } from './ops.js'
import { SumBuilder } from './sum-builder.js'

/** A column that keeps no more than this share of its length is a combination of the earlier ones. */
const DEPENDENT = 1e-14
/** Forms in this many values are tried even when there are few of them, as they often repeat a column. */
const NARROW = 16

/** Terms −w (form × multiplier)², whose forms have the same operands. */
interface Group {
  readonly multiplier: number | undefined
  readonly operands: ReadonlyArray<number>
  readonly forms: number[]
  /** Their places among the terms. */
  readonly places: number[]
}

const dot = (a: Float64Array, b: Float64Array): number => {
  let sum = 0
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i]
  return sum
}

const subtract = (from: Float64Array, times: number, other: Float64Array): void => {
  for (let i = 0; i < from.length; i++) from[i] -= times * other[i]
}

/** The rows of R in A = QR, by the modified Gram-Schmidt method. The normal equations would lose half the digits. */
const triangularFactor = (columns: ReadonlyArray<Float64Array>): Float64Array[] => {
  const lengths = columns.map((column) => Math.sqrt(dot(column, column)))
  return columns.flatMap((column, j) => {
    const squared = dot(column, column)
    const length = Math.sqrt(squared)
    if (length <= DEPENDENT * lengths[j]) return []
    const row = new Float64Array(columns.length)
    row[j] = length
    for (let k = j + 1; k < columns.length; k++) {
      const along = dot(column, columns[k])
      row[k] = along / length
      subtract(columns[k], along / squared, column)
    }
    return [row]
  })
}

/** Visits the operands of a form, through the pieces into which a long one was cut. Returns its constant. */
const visitForm = (graph: Graph, form: number, visit: (operand: number, factor: number) => void): number => {
  for (let k = graph.starts[form]; k < graph.starts[form + 1]; k++) {
    const operand = graph.operands[k]
    if (graph.ops[operand] === Op.linear && graph.factors[k] === 1 && SumBuilder.isPiece(graph, operand))
      visitForm(graph, operand, visit)
    else visit(operand, graph.factors[k])
  }
  return graph.constants[form]
}

const groupsOf = ({ graph, terms, weights }: Sum): Iterable<Group> => {
  const groups = new Map<string, Group>()
  terms.forEach((term, place) => {
    if (graph.ops[term] !== Op.square || !(weights[place] < 0)) return
    const inner = graph.first(term)
    const isProduct = graph.ops[inner] === Op.mul
    const [form, multiplier] = isProduct ? [graph.first(inner), graph.last(inner)] : [inner, undefined]
    if (graph.ops[form] !== Op.linear) return
    const operands: number[] = []
    visitForm(graph, form, (operand) => operands.push(operand))
    const key = `${multiplier ?? ''}:${operands.join()}`
    const group = groups.get(key) ?? { multiplier, operands, forms: [], places: [] }
    group.forms.push(form)
    group.places.push(place)
    groups.set(key, group)
  })
  return groups.values()
}

/** A column for each operand, and a last one for the constants. */
const columnsOf = ({ graph, weights }: Sum, { operands, forms, places }: Group): Float64Array[] => {
  const columns = Array.from({ length: operands.length + 1 }, () => new Float64Array(forms.length))
  forms.forEach((form, row) => {
    const root = Math.sqrt(-weights[places[row]])
    let column = 0
    const constant = visitForm(graph, form, (_, factor) => (columns[column++][row] = root * factor))
    columns[column][row] = root * constant
  })
  return columns
}

/** Whether a product of two entries is sure to keep its digits. */
const isOrdinary = (column: Float64Array): boolean => {
  const squared = dot(column, column)
  return squared < 1e200 && (squared > 1e-200 || column.every((entry) => entry === 0))
}

/** The same sum, in which a Gaussian regression costs nothing for each row. It adds nodes to the graph. */
export const reduceSquares = (sum: Sum): Sum => {
  const { graph } = sum
  const [terms, weights] = [[...sum.terms], [...sum.weights]]
  const builder = new SumBuilder(graph)
  /** What is left of each multiplier's squares that no form can change. */
  const residuals = new Map<number | undefined, number>()
  for (const group of groupsOf(sum)) {
    const { multiplier, operands, places } = group
    if (places.length <= (operands.length > NARROW ? operands.length : 1)) continue
    const columns = columnsOf(sum, group)
    const rows = columns.every(isOrdinary) ? triangularFactor(columns) : undefined
    const forms = rows?.filter((row) => row.some((entry, i) => entry !== 0 && i < operands.length))
    if (rows === undefined || forms === undefined || forms.length >= places.length) continue
    for (const place of places) weights[place] = 0
    for (const row of forms) {
      operands.forEach((operand, i) => builder.add(operand, row[i]))
      const form = builder.end(row[operands.length])
      const product = multiplier === undefined ? form : graph.operand(form).operand(multiplier).share(Op.mul)
      terms.push(graph.operand(product).share(Op.square))
      weights.push(-1)
    }
    const residual = rows.length > forms.length ? rows[forms.length][operands.length] ** 2 : 0
    residuals.set(multiplier, (residuals.get(multiplier) ?? 0) + residual)
  }
  for (const [multiplier, residual] of residuals)
    if (multiplier !== undefined) {
      terms.push(graph.operand(multiplier).share(Op.square))
      weights.push(-residual)
    }
  return {
    graph,
    terms: terms.filter((_, i) => weights[i] !== 0),
    weights: weights.filter((weight) => weight !== 0),
    offset: sum.offset - (residuals.get(undefined) ?? 0)
  }
}
