// Cuts a graph into small trees, and sorts those by shape.
import { Graph, type Sum } from '../graph/graph.js'
import { Op } from '../graph/ops.js'

/** The form of a fragment. A leaf is an input: a value that is read from memory. */
export interface Tree {
  readonly op: number
  readonly children: ReadonlyArray<Tree>
}

/** The operation of a leaf. */
export const INPUT = Op.coordinate

/** Fragments of one shape. Their inputs and their numbers are listed row after row, in the order of `describe`. */
export interface Shape {
  readonly tree: Tree
  /** The node that each row computes. */
  readonly roots: number[]
  /** Present if the rows are terms of the sum. Otherwise their values are stored for other fragments. */
  readonly weights: number[] | undefined
  readonly inputs: number[]
  readonly numbers: number[]
}

export interface Fragments {
  readonly shapes: ReadonlyArray<Shape>
  /** The nodes that call a routine. */
  readonly calls: ReadonlyArray<number>
  /** Of a stored node or a call: more than the level of any stored value that it needs. */
  readonly levels: Int32Array
  /** The nodes in one tree of each shape. */
  readonly codeSize: number
}

/** Whether a node's constant is one of its fragment's numbers. The factors of a sum follow it. */
export const hasConstant = (op: number): boolean => op === Op.linear || op === Op.where

/**
 * A processor overlaps the rows of a short loop, but not those of a long one. So where there are many slow operations,
 * an operand of one with so many nodes gets a loop of its own. A recurrence, whose levels are deep, would not gain.
 */
const LONG_CHAIN = 8
const SHALLOW = 4
const MANY_SLOW = 100

const isSlow = (op: number): boolean =>
  op === Op.logSum || (op >= Op.exp && op <= Op.softplus) || op === Op.logGamma

class Cutter {
  readonly shapes: Map<number, Shape> = new Map()
  readonly calls: number[] = []
  readonly levels: Int32Array
  codeSize: number = 0
  private readonly graph: Graph
  private readonly isStored: Uint8Array
  /** Equal trees are one node of this graph, whose only coordinate stands for an input. */
  private readonly forms: Graph = new Graph(1)
  private readonly formOf: Int32Array
  private readonly sizes: Int32Array
  private readonly cutsChains: boolean

  constructor(
    { graph, terms, weights }: Sum,
    private readonly largest: number
  ) {
    const { ops, starts, operands, size } = (this.graph = graph)
    const isStored = (this.isStored = new Uint8Array(size))
    this.levels = new Int32Array(size)
    this.formOf = new Int32Array(size)
    this.sizes = new Int32Array(size)
    this.cutsChains = ops.subarray(0, size).filter(isSlow).length >= MANY_SLOW
    const uses = new Int32Array(size)
    for (const term of terms) uses[term]++
    // A call reads from memory, which counts as a second use.
    for (let node = size - 1; node >= 0; node--)
      if (uses[node] > 0)
        for (let k = starts[node]; k < starts[node + 1]; k++) {
          uses[operands[k]]++
          if (ops[node] === Op.call) isStored[operands[k]] = 1
        }
    for (let node = 0; node < size; node++) {
      const op = ops[node]
      if (uses[node] === 0 && op !== Op.coordinate) continue
      const isComputed = op !== Op.coordinate && op !== Op.call && op !== Op.result
      if (!isComputed || (uses[node] > 1 && graph.arity(node) > 0)) isStored[node] = 1
      this.measure(node, isComputed)
      if (op === Op.call) this.calls.push(node)
      else if (isComputed && isStored[node] === 1) this.addRow(node, undefined)
    }
    terms.forEach((term, i) => this.addRow(term, weights[i]))
  }

  private measure(node: number, isComputed: boolean): void {
    const { graph, isStored, sizes, levels, forms } = this
    const { starts, operands } = graph
    const [start, end] = [starts[node], starts[node + 1]]
    if (this.cutsChains && isSlow(graph.ops[node]))
      for (let k = start; k < end; k++)
        if (sizes[operands[k]] >= LONG_CHAIN && levels[operands[k]] <= SHALLOW) this.store(operands[k])
    let size = 1
    for (let k = start; k < end; k++) size += isStored[operands[k]] === 1 ? 1 : sizes[operands[k]]
    if (size > this.largest && isComputed) {
      for (let k = start; k < end; k++) this.store(operands[k])
      size = 1 + end - start
    }
    sizes[node] = size
    for (let k = start; k < end; k++) {
      const operand = operands[k]
      levels[node] = Math.max(levels[node], levels[operand] + isStored[operand])
      if (isComputed) forms.operand(isStored[operand] === 1 ? 0 : this.formOf[operand])
    }
    if (isComputed) this.formOf[node] = forms.share(graph.ops[node])
  }

  /** Cuts off an operand of a tree that has grown too large. A constant may have other users, and stays. */
  private store(node: number): void {
    if (this.isStored[node] === 1 || this.graph.arity(node) === 0) return
    this.isStored[node] = 1
    this.addRow(node, undefined)
  }

  private addRow(node: number, weight: number | undefined): void {
    const isTerm = weight !== undefined
    const isLeaf = isTerm && this.isStored[node] === 1
    const form = isLeaf ? 0 : this.formOf[node]
    const key = 2 * form + Number(isTerm)
    let shape = this.shapes.get(key)
    if (shape === undefined) {
      shape = {
        tree: this.treeOf(form),
        roots: [],
        weights: isTerm ? [] : undefined,
        inputs: [],
        numbers: []
      }
      this.shapes.set(key, shape)
    }
    shape.roots.push(node)
    if (isTerm) shape.weights?.push(weight)
    if (isLeaf) shape.inputs.push(node)
    else this.describe(node, shape)
  }

  private treeOf(form: number): Tree {
    const { ops, operands, starts } = this.forms
    this.codeSize++
    const children = Array.from(operands.subarray(starts[form], starts[form + 1]), (child) =>
      this.treeOf(child)
    )
    return { op: ops[form], children }
  }

  /** Lists a node's own numbers, and then what each of its operands has. */
  private describe(node: number, shape: Shape): void {
    const { ops, starts, operands, factors, constants } = this.graph
    const [start, end] = [starts[node], starts[node + 1]]
    if (hasConstant(ops[node])) shape.numbers.push(constants[node])
    if (ops[node] === Op.linear) for (let k = start; k < end; k++) shape.numbers.push(factors[k])
    for (let k = start; k < end; k++)
      if (this.isStored[operands[k]] === 1) shape.inputs.push(operands[k])
      else this.describe(operands[k], shape)
  }
}

/** A node is stored if it is used twice, or if its tree would have more than `largest` nodes. */
export const fragmentsOf = (sum: Sum, largest: number): Fragments => {
  const { shapes, calls, levels, codeSize } = new Cutter(sum, largest)
  return { shapes: [...shapes.values()], calls, levels, codeSize }
}
