import { Graph, type Sum } from './graph.js'
import { Op } from './ops.js'
import { reduceSquares } from './squares.js'
import { SumBuilder } from './sum-builder.js'

/** The most operands of a `logSum`. */
const MAX_LOG_SUM = 16

/** What a recording needs, found from the last node back. */
interface Demand {
  /** Of each node in the whole, once the weights of sums have been handed down to their operands. */
  readonly weights: Float64Array
  readonly offset: number
  /** 0 if no other node needs it, `ABSORBED` if just one of its own kind does, and otherwise `NEEDED`. */
  readonly needs: Uint8Array
}

const ABSORBED = 1
const NEEDED = 2

const demandOf = ({ graph, terms, weights: given, offset: constant }: Sum): Demand => {
  const { ops, starts, operands, factors, constants } = graph
  const weights = new Float64Array(graph.size)
  const needs = new Uint8Array(graph.size)
  let offset = constant
  terms.forEach((term, i) => (weights[term] += given[i]))
  for (let node = graph.size - 1; node >= graph.dimension; node--) {
    const op = ops[node]
    const weight = weights[node]
    if (weight !== 0 && op === Op.linear) {
      offset += weight * constants[node]
      for (let k = starts[node]; k < starts[node + 1]; k++) weights[operands[k]] += weight * factors[k]
      weights[node] = 0
    } else if (weight !== 0) needs[node] = NEEDED
    if (needs[node] === 0) continue
    const absorbs = op === Op.linear || op === Op.logSum
    for (let k = starts[node]; k < starts[node + 1]; k++) {
      const operand = operands[k]
      needs[operand] = absorbs && needs[operand] === 0 && ops[operand] === op ? ABSORBED : NEEDED
    }
  }
  return { weights, offset, needs }
}

/** Copies the needed nodes of a graph, sharing equal ones and joining nested sums. */
class Copier {
  readonly copy: Graph
  /** Of each node, the number of its copy. */
  readonly copies: Int32Array
  private readonly sums: SumBuilder
  private readonly waiting: number[] = []
  private readonly waitingFactors: number[] = []

  constructor(
    private readonly graph: Graph,
    private readonly needs: Uint8Array
  ) {
    const { ops, starts, operands, constants, dimension } = graph
    const copy = (this.copy = new Graph(dimension, graph.routines))
    const copies = (this.copies = new Int32Array(graph.size))
    this.sums = new SumBuilder(copy)
    for (let node = 0; node < graph.size; node++) {
      const op = ops[node]
      if (node < dimension) copies[node] = node
      else if (needs[node] !== NEEDED) continue
      else if (op === Op.linear) copies[node] = this.linear(node)
      else if (op === Op.logSum) copies[node] = this.logSum(node)
      else if (op === Op.result) copies[node] = copies[graph.first(node)] + constants[node]
      else {
        for (let k = starts[node]; k < starts[node + 1]; k++) copy.operand(copies[operands[k]])
        copies[node] = copy.share(op, constants[node])
      }
    }
  }

  private linear(root: number): number {
    const { sums, waiting, waitingFactors, needs, copies } = this
    const { starts, operands, factors, constants } = this.graph
    let constant = 0
    for (let node: number | undefined = root, factor = 1; node !== undefined;) {
      if (node !== root && needs[node] !== ABSORBED) sums.add(copies[node], factor)
      else {
        constant += factor * constants[node]
        for (let k = starts[node + 1] - 1; k >= starts[node]; k--) {
          waiting.push(operands[k])
          waitingFactors.push(factor * factors[k])
        }
      }
      node = waiting.pop()
      factor = waitingFactors.pop() ?? 0
    }
    return sums.end(constant)
  }

  private logSum(root: number): number {
    const { graph, copy, waiting } = this
    const parts: number[] = []
    for (let node: number | undefined = root; node !== undefined; node = waiting.pop())
      if (node === root || this.needs[node] === ABSORBED) waiting.push(graph.last(node), graph.first(node))
      else parts.push(this.copies[node])
    // The parts are a queue, so many of them make a shallow tree.
    for (let next = 0; next < parts.length - 1;) {
      for (const end = Math.min(next + MAX_LOG_SUM, parts.length); next < end; next++)
        copy.operand(parts[next])
      parts.push(copy.share(Op.logSum))
    }
    return parts[parts.length - 1]
  }
}

/**
 * The same function with less work. What does not depend on the row leaves the sum, and equal rows become one with
 * a count: both follow from sharing equal nodes and adding up their weights.
 */
export const simplify = (recorded: Sum): Sum => {
  const demand = demandOf(recorded)
  const { copy: graph, copies } = new Copier(recorded.graph, demand.needs)
  const totals = new Float64Array(graph.size)
  for (let node = 0; node < copies.length; node++) totals[copies[node]] += demand.weights[node]
  const terms: number[] = []
  for (let node = 0; node < totals.length; node++) if (totals[node] !== 0) terms.push(node)
  return reduceSquares({ graph, terms, weights: terms.map((term) => totals[term]), offset: demand.offset })
}
