import type { LogDensity } from '../log-density.js'
import type { Graph, Sum } from './graph.js'
import { firstSlope, Op, secondSlope, valueOf } from './ops.js'
import { Call } from './routine.js'

const logSumOf = ({ starts, operands }: Graph, node: number, values: Float64Array): number => {
  let [largest, total] = [-Infinity, 0]
  for (let k = starts[node]; k < starts[node + 1]; k++) largest = Math.max(largest, values[operands[k]])
  if (!Number.isFinite(largest)) return largest
  for (let k = starts[node]; k < starts[node + 1]; k++) total += Math.exp(values[operands[k]] - largest)
  return largest + Math.log(total)
}

/** The value of a node that is no call, from those of its operands. */
export const valueAt = (graph: Graph, node: number, values: Float64Array): number => {
  const { operands, factors } = graph
  const op = graph.ops[node]
  const start = graph.starts[node]
  const end = graph.starts[node + 1]
  let total = graph.constants[node]
  if (op === Op.logSum) return logSumOf(graph, node, values)
  if (op !== Op.linear) return valueOf(op, values[operands[start]], values[operands[end - 1]], total)
  for (let k = start; k < end; k++) total += factors[k] * values[operands[k]]
  return total
}

export const callAt = (graph: Graph, node: number, values: Float64Array, adjoints: Float64Array): Call => {
  const places = graph.operands.subarray(graph.starts[node], graph.starts[node + 1])
  return new Call(graph.routines[graph.constants[node]], places, node, values, adjoints)
}

/** Works out some nodes of a graph, one node at a time. */
export class Slice {
  /** Of each node that the roots need, as of the last `forward`. */
  readonly values: Float64Array
  protected readonly adjoints: Float64Array
  protected readonly order: Int32Array
  protected readonly calls: Map<number, Call> = new Map()

  constructor(
    protected readonly graph: Graph,
    roots: Iterable<number>,
    hasAdjoints: boolean = false
  ) {
    const reached = graph.reach(roots)
    const length = Math.max(reached.lastIndexOf(1) + 1, graph.dimension)
    const order: number[] = []
    this.values = new Float64Array(graph.routines.length > 0 ? graph.size : length)
    this.adjoints = new Float64Array(hasAdjoints ? this.values.length : 0)
    for (let node = graph.dimension; node < length; node++) {
      if (reached[node] === 0 || graph.ops[node] === Op.result) continue
      order.push(node)
      if (graph.ops[node] === Op.call) this.calls.set(node, callAt(graph, node, this.values, this.adjoints))
    }
    this.order = new Int32Array(order)
  }

  forward(point: Float64Array): Float64Array {
    const { graph, order, values } = this
    for (let i = 0; i < graph.dimension; i++) values[i] = point[i]
    for (let i = 0; i < order.length; i++) {
      const node = order[i]
      if (graph.ops[node] === Op.call) this.calls.get(node)?.forward()
      else values[node] = valueAt(graph, node, values)
    }
    return values
  }
}

/** A sum and its gradient with no compiling. It is the reference for compiled code, and runs where that cannot. */
export class Interpreter extends Slice implements LogDensity {
  readonly dimension: number

  constructor(private readonly sum: Sum) {
    super(sum.graph, sum.terms, true)
    this.dimension = sum.graph.dimension
  }

  evaluate(point: Float64Array, gradient: Float64Array): number {
    const { adjoints } = this
    const { terms, weights, offset } = this.sum
    const values = this.forward(point)
    adjoints.fill(0)
    let total = offset
    for (let i = 0; i < terms.length; i++) {
      total += weights[i] * values[terms[i]]
      adjoints[terms[i]] += weights[i]
    }
    this.backward()
    for (let i = 0; i < gradient.length; i++) gradient[i] = adjoints[i]
    return total
  }

  private backward(): void {
    const { order, values, adjoints } = this
    const { ops, starts, operands, factors } = this.graph
    for (let i = order.length - 1; i >= 0; i--) {
      const node = order[i]
      const op = ops[node]
      const adjoint = adjoints[node]
      const start = starts[node]
      const end = starts[node + 1]
      if (op === Op.call) this.calls.get(node)?.backward()
      // What counts for nothing may have an infinite slope.
      else if (adjoint === 0) continue
      else if (op === Op.linear)
        for (let k = start; k < end; k++) adjoints[operands[k]] += adjoint * factors[k]
      else if (op === Op.logSum)
        for (let k = start; k < end; k++)
          adjoints[operands[k]] += adjoint * Math.exp(values[operands[k]] - values[node])
      else {
        const a = values[operands[start]]
        const b = values[operands[end - 1]]
        adjoints[operands[start]] += adjoint * firstSlope(op, a, b, values[node])
        if (end - start === 2) adjoints[operands[end - 1]] += adjoint * secondSlope(op, a, b, values[node])
      }
    }
  }
}
