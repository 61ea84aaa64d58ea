import { doubled, Graph } from './graph.js'
import { callAt, valueAt } from './interpreter.js'
import { Op } from './ops.js'

/** What is known of a node at every point, as bits. */
export const NOT_NEGATIVE = 1
export const AT_MOST_ONE = 2
/** It is made of exponentials by sums and products, so its logarithm can be had where it overflows. */
export const EXPONENTIAL = 4

/** A graph that is being recorded, with each node's value at one point, and what holds of it at all points. */
export class Nodes {
  readonly graph: Graph
  values: Float64Array
  facts: Uint8Array
  /** The nodes again, with equal ones made one. It is filled only when identities are asked for. */
  private distinct: { readonly graph: Graph; readonly numbers: number[] } | undefined = undefined

  constructor(point: Float64Array) {
    this.graph = new Graph(point.length)
    this.values = new Float64Array(point.length + 64)
    this.facts = new Uint8Array(point.length + 64)
    this.values.set(point)
  }

  /** Ends the graph's next node. Sums are not shared: two rows that begin alike should keep one shape. */
  end(op: Op, constant: number = 0, isShared: boolean = true): number {
    const { graph } = this
    const next = graph.size
    const node = isShared ? graph.share(op, constant) : graph.add(op, constant)
    if (node < next) return node
    while (graph.size > this.values.length) {
      this.values = doubled(this.values)
      this.facts = doubled(this.facts)
    }
    if (op === Op.call) callAt(graph, node, this.values, this.values).forward()
    else this.values[node] = valueAt(graph, node, this.values)
    this.facts[node] = this.factsOf(node, op)
    return node
  }

  /** A number that two nodes have in common just when they are the same expression. */
  identity(node: number): number {
    const { graph } = this
    const { graph: distinct, numbers } = (this.distinct ??= {
      graph: new Graph(graph.dimension, graph.routines),
      numbers: Array.from({ length: graph.dimension }, (_, i) => i)
    })
    for (let next = numbers.length; next <= node; next++) {
      for (let k = graph.starts[next]; k < graph.starts[next + 1]; k++)
        distinct.operand(numbers[graph.operands[k]], graph.factors[k])
      numbers.push(distinct.share(graph.ops[next], graph.constants[next]))
    }
    return numbers[node]
  }

  private factsOf(node: number, op: Op): number {
    const { graph, facts } = this
    if (op === Op.linear) return this.factsOfSum(node)
    const [a, b] = [facts[graph.first(node)], facts[graph.last(node)]]
    switch (op) {
      case Op.exp:
        return NOT_NEGATIVE | EXPONENTIAL
      case Op.logistic:
        return NOT_NEGATIVE | AT_MOST_ONE
      case Op.square:
      case Op.abs:
      case Op.softplus:
        return NOT_NEGATIVE
      case Op.sqrt:
      case Op.reciprocal:
        return a & NOT_NEGATIVE
      case Op.mul:
        return a & b & NOT_NEGATIVE ? (a & b) | ((a | b) & EXPONENTIAL) : 0
      case Op.max:
        return (a | b) & NOT_NEGATIVE
      case Op.min:
        return a & b & NOT_NEGATIVE
      default:
        return 0
    }
  }

  private factsOfSum(node: number): number {
    const { starts, operands, factors, constants } = this.graph
    let [least, most] = [constants[node], constants[node]]
    let common = EXPONENTIAL
    for (let k = starts[node]; k < starts[node + 1]; k++) {
      const facts = this.facts[operands[k]]
      if ((facts & NOT_NEGATIVE) === 0) return 0
      const reach = facts & AT_MOST_ONE ? factors[k] : factors[k] * Infinity
      if (factors[k] < 0) least += reach
      else if (factors[k] > 0) most += reach
      common &= factors[k] > 0 ? facts : 0
    }
    return least >= 0 ? NOT_NEGATIVE | (most <= 1 ? AT_MOST_ONE : 0) | common : 0
  }
}
