import { Op } from './ops.js'
import type { Routine } from './routine.js'

type Numbers = Uint8Array | Int32Array | Float64Array

/** A copy with twice the room. */
export const doubled = <T extends Numbers>(old: T): T => {
  const larger = new (old.constructor as new (length: number) => T)(2 * old.length)
  larger.set(old)
  return larger
}

/** Expressions, each after its operands. The first nodes are the coordinates of a point. */
export class Graph {
  size: number = 0
  ops: Uint8Array = new Uint8Array(64)
  constants: Float64Array = new Float64Array(64)
  /** The operands of node n, and their factors, are at the places from `starts[n]` up to `starts[n + 1]`. */
  starts: Int32Array = new Int32Array(64)
  operands: Int32Array = new Int32Array(64)
  factors: Float64Array = new Float64Array(64)
  private edges: number = 0
  /** An open hash table of the shared nodes. A place is a node's number plus 1, and then its hash. */
  private table: Int32Array = new Int32Array(128)
  private shared: number = 0
  private readonly double: Float64Array = new Float64Array(1)
  private readonly halves: Int32Array = new Int32Array(this.double.buffer)

  constructor(
    readonly dimension: number,
    readonly routines: Routine[] = []
  ) {
    for (let i = 0; i < dimension; i++) this.add(Op.coordinate)
  }

  first(node: number): number {
    return this.operands[this.starts[node]]
  }

  last(node: number): number {
    return this.operands[this.starts[node + 1] - 1]
  }

  arity(node: number): number {
    return this.starts[node + 1] - this.starts[node]
  }

  /** Gives the next node an operand. */
  operand(node: number, factor: number = 1): this {
    if (this.edges === this.operands.length) {
      this.operands = doubled(this.operands)
      this.factors = doubled(this.factors)
    }
    this.operands[this.edges] = node
    this.factors[this.edges++] = factor
    return this
  }

  /** Ends the next node, and returns its number. */
  add(op: number, constant: number = 0): number {
    const node = this.size++
    if (this.size === this.ops.length) {
      this.ops = doubled(this.ops)
      this.constants = doubled(this.constants)
      this.starts = doubled(this.starts)
    }
    this.ops[node] = op
    this.constants[node] = constant
    this.starts[node + 1] = this.edges
    if (op === Op.call)
      for (let i = 1; i < this.routines[constant].results; i++) this.operand(node).add(Op.result, i)
    return node
  }

  /** As `add`, but returns an equal node that was made this way, if there is one. */
  share(op: number, constant: number = 0): number {
    const { table } = this
    const hash = this.hash(op, constant)
    const mask = table.length - 2
    let place = hash & mask
    for (; table[place] !== 0; place = (place + 2) & mask)
      if (table[place + 1] === hash && this.isNext(table[place] - 1, op, constant)) {
        this.edges = this.starts[this.size]
        return table[place] - 1
      }
    table[place] = this.size + 1
    table[place + 1] = hash
    if (4 * ++this.shared > table.length) this.growTable()
    return this.add(op, constant)
  }

  /** Marks these nodes, and all that they need. */
  reach(roots: Iterable<number>): Uint8Array {
    const { starts, operands } = this
    const reached = new Uint8Array(this.size)
    for (const root of roots) reached[root] = 1
    for (let node = this.size - 1; node >= 0; node--)
      if (reached[node] === 1) for (let k = starts[node]; k < starts[node + 1]; k++) reached[operands[k]] = 1
    return reached
  }

  private hash(op: number, constant: number): number {
    const { double, halves, operands, factors } = this
    double[0] = constant
    let hash = op ^ halves[0] ^ Math.imul(halves[1], 0x85ebca6b)
    for (let k = this.starts[this.size]; k < this.edges; k++) {
      double[0] = factors[k]
      hash = Math.imul((hash ^ (hash >>> 15)) + operands[k], 0x9e3779b1)
      hash ^= halves[0] ^ Math.imul(halves[1], 0x85ebca6b)
    }
    hash = Math.imul(hash ^ (hash >>> 16), 0xc2b2ae35)
    return hash ^ (hash >>> 15)
  }

  /** Whether `node` equals the one that is being made. */
  private isNext(node: number, op: number, constant: number): boolean {
    const { starts, operands, factors } = this
    const offset = starts[this.size] - starts[node]
    if (this.ops[node] !== op || !Object.is(this.constants[node], constant)) return false
    if (starts[node + 1] + offset !== this.edges) return false
    for (let k = starts[node]; k < starts[node + 1]; k++)
      if (operands[k] !== operands[k + offset] || factors[k] !== factors[k + offset]) return false
    return true
  }

  private growTable(): void {
    const old = this.table
    const table = (this.table = new Int32Array(4 * old.length))
    const mask = table.length - 2
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue
      let place = old[from + 1] & mask
      while (table[place] !== 0) place = (place + 2) & mask
      table[place] = old[from]
      table[place + 1] = old[from + 1]
    }
  }
}

/** A log density: `offset`, plus each node of `terms` times its weight. */
export interface Sum {
  readonly graph: Graph
  readonly terms: ReadonlyArray<number>
  readonly weights: ReadonlyArray<number>
  readonly offset: number
}
