// Rolls fragments of one shape into loops over columns of data.
import { Op } from '../graph/ops.js'
import type { Fragments, Shape, Tree } from './fragments.js'

/** Whether all the rows of a batch have one input or number, or each has its own. */
export type Spread = 'shared' | 'own'

/** All that decides the code of a loop. */
export interface Kernel {
  readonly tree: Tree
  readonly isTerm: boolean
  /** Its terms have one weight and each ends in a logarithm, so it takes one logarithm of a product. */
  readonly multiplies: boolean
  /** Each of its batches is one row, or at most a pair of rows; or they may be of any length. */
  readonly length: 'one' | 'pair' | 'any'
  readonly inputs: ReadonlyArray<Spread>
  /** A number that every row of the shape has is part of the code. */
  readonly numbers: ReadonlyArray<Spread | number>
  /** Of all its batches. */
  rows: number
}

/** Rows of one shape, none of which needs another. */
export interface Batch {
  readonly kernel: Kernel
  readonly shape: Shape
  readonly rows: ReadonlyArray<number>
  readonly level: number
}

type Rows = ReadonlyArray<number>
type Column = (row: number) => number

/** Fewer rows than this do not earn code of their own. */
const LEAST_ROWS = 12
/** The product in a lane stays below 2 to this power. */
const PRODUCT_BITS = 1000

const columnsOf = (items: ReadonlyArray<number>, rows: number): Column[] => {
  const width = items.length / rows
  return Array.from({ length: width }, (_, place) => (row) => items[row * width + place])
}

const isUniform = (rows: Rows, column: Column): boolean => {
  const first = column(rows[0])
  for (let i = 1; i < rows.length; i++) if (!Object.is(column(rows[i]), first)) return false
  return true
}

const partition = (rows: Rows, column: Column): Rows[] => {
  if (isUniform(rows, column)) return [rows]
  const parts = new Map<number, number[]>()
  for (const row of rows) if (parts.get(column(row))?.push(row) === undefined) parts.set(column(row), [row])
  return [...parts.values()]
}

/** Splits rows by the inputs that many of them share, which can then stay in registers. */
const splitByInputs = (rows: Rows, inputs: ReadonlyArray<Column>): Rows[] => {
  const isWorthwhile = (count: number): boolean => 2 * LEAST_ROWS * count <= rows.length
  const counted = inputs
    .map((column) => ({ column, count: isUniform(rows, column) ? 1 : new Set(rows.map(column)).size }))
    .filter(({ count }) => count > 1 && isWorthwhile(count))
  let parts = [rows]
  for (const { column } of counted.sort((a, b) => a.count - b.count)) {
    const finer = parts.flatMap((part) => partition(part, column))
    if (isWorthwhile(finer.length)) parts = finer
  }
  return parts
}

const inPieces = (rows: Rows, length: number): Rows[] =>
  Array.from({ length: Math.ceil(rows.length / length) }, (_, i) => rows.slice(i * length, (i + 1) * length))

/** Makes the batches of one shape. */
class Roller {
  readonly batches: Batch[] = []
  private readonly kernels: Map<string, Kernel> = new Map()
  private readonly inputs: ReadonlyArray<Column>
  private readonly numbers: ReadonlyArray<Column | number>

  constructor(
    private readonly shape: Shape,
    levels: Int32Array
  ) {
    const { roots, weights, tree } = shape
    const all = roots.map((_, row) => row)
    this.inputs = columnsOf(shape.inputs, roots.length)
    this.numbers = columnsOf(shape.numbers, roots.length).map((column) =>
      isUniform(all, column) ? column(0) : column
    )
    if (weights === undefined)
      for (const rows of partition(all, (row) => levels[roots[row]]))
        this.roll(rows, levels[roots[rows[0]]], false)
    else {
      const alike =
        tree.op === Op.softplus || tree.op === Op.logSum ? partition(all, (row) => weights[row]) : []
      for (const rows of alike) if (rows.length >= LEAST_ROWS) this.roll(rows, Infinity, true)
      const rest = alike.length === 0 ? all : alike.filter((rows) => rows.length < LEAST_ROWS).flat()
      if (rest.length > 0) this.roll(rest, Infinity, false)
    }
  }

  private roll(rows: Rows, level: number, multiplies: boolean): void {
    const { shape } = this
    const isLong = rows.length >= LEAST_ROWS
    const parts = isLong ? splitByInputs(rows, this.inputs) : [rows]
    const spreadOf = (column: Column): Spread =>
      rows.length === 1 || (isLong && parts.every((part) => isUniform(part, column))) ? 'shared' : 'own'
    const length = rows.length === 1 ? 'one' : rows.length === 2 ? 'pair' : 'any'
    const inputs = this.inputs.map(spreadOf)
    const numbers = this.numbers.map((column) => (typeof column === 'number' ? column : spreadOf(column)))
    const key = [multiplies, length, inputs, numbers].join()
    const isTerm = shape.weights !== undefined
    const kernel = this.kernels.get(key) ?? {
      tree: shape.tree,
      isTerm,
      multiplies,
      length,
      inputs,
      numbers,
      rows: 0
    }
    this.kernels.set(key, kernel)
    kernel.rows += rows.length
    const longest = 2 * Math.floor(PRODUCT_BITS / Math.log2(Math.max(shape.tree.children.length, 2)))
    for (const part of multiplies ? parts.flatMap((whole) => inPieces(whole, longest)) : parts)
      this.batches.push({ kernel, shape, rows: part, level })
  }
}

/** A recurrence becomes a batch for each of its steps, all of which run the same code. */
export const batchesOf = ({ shapes, levels }: Fragments): Batch[] =>
  shapes.flatMap((shape) => new Roller(shape, levels).batches)
