import type { Algebra, Special } from '../../measure/algebra.js'
import { factorRows, sideOf } from '../../measure/triangle.js'
import type { Real } from '../../measure/unknown.js'
import { logAdd, logComplement } from '../../numeric/special/logs.js'
import { Arithmetic, Variable } from './arithmetic.js'
import { choleskyRoutine } from './cholesky.js'
import { EXPONENTIAL, NOT_NEGATIVE } from './nodes.js'
import { Op } from './ops.js'
import { type Routine, routineOf } from './routine.js'

/** A logarithm is moved down through at most this many sums and products. */
const MAX_LOG_DEPTH = 40
/** A larger matrix is factored by one node. */
const MAX_UNROLLED_ROWS = 12

/**
 * The functions of a graph. Each logarithm is put next to what it undoes, so that log(1 − 1 / (1 + e⁻ˣ)) is
 * −softplus(x): finite at x = 50, where the plain formula gives log 0.
 */
export abstract class Expressions extends Arithmetic implements Algebra {
  private readonly logs: Map<number, Real> = new Map()
  /** The number of each routine, by what it computes and then by its variant. */
  private readonly routines: Map<unknown, Map<string, number>> = new Map()

  div(first: Real, second: Real): Real {
    const [a, b] = [this.settled(first), this.settled(second)]
    if (typeof b === 'number') {
      if (typeof a === 'number') return a / b
      return b !== 0 && Math.abs(b) < 1e-300
        ? this.div(this.times(a, 1e150), b * 1e150)
        : this.times(a, 1 / b)
    }
    return (typeof a === 'number' ? undefined : this.share(a, b)) ?? this.mul(a, this.reciprocal(b))
  }

  pow(base: Real, given: Real): Real {
    const exponent = this.settled(given)
    if (typeof base === 'number' && typeof exponent === 'number') return base ** exponent
    if (exponent === 0.5) return this.sqrt(base)
    if (typeof exponent === 'number' && Number.isInteger(exponent) && Math.abs(exponent) <= 8) {
      if (exponent < 0) return this.div(1, this.pow(base, -exponent))
      if (exponent <= 1) return exponent === 0 ? 1 : base
      const even = this.square(this.pow(base, exponent >> 1))
      return exponent % 2 === 0 ? even : this.mul(even, base)
    }
    const isSmooth = typeof base === 'number' ? base > 0 && base < Infinity : this.isNotNegative(base)
    return isSmooth ? this.exp(this.mul(exponent, this.log(base))) : this.apply(Op.pow, base, exponent)
  }

  max(a: Real, b: Real): Real {
    return a === -Infinity ? b : b === -Infinity ? a : this.apply(Op.max, a, b)
  }

  min(a: Real, b: Real): Real {
    return a === Infinity ? b : b === Infinity ? a : this.apply(Op.min, a, b)
  }

  abs(x: Real): Real {
    return this.isNotNegative(x) ? x : this.apply(Op.abs, x)
  }

  sqrt(x: Real): Real {
    return this.apply(Op.sqrt, x)
  }

  exp(x: Real): Real {
    return this.apply(Op.exp, x)
  }

  atan(x: Real): Real {
    return this.apply(Op.atan, x)
  }

  logistic(x: Real): Real {
    return this.apply(Op.logistic, x)
  }

  softplus(x: Real): Real {
    return this.apply(Op.softplus, x)
  }

  logGamma(x: Real): Real {
    return this.apply(Op.logGamma, x)
  }

  logNormalTail(z: Real): Real {
    return this.apply(Op.logNormalTail, z)
  }

  log(given: Real, depth: number = 0): Real {
    const x = this.settled(given)
    if (typeof x === 'number') return Math.log(x)
    const { node, scale, shift } = x
    if (shift === 0 && scale > 0) return this.add(Math.log(scale), this.logOfNode(node, depth))
    if (shift > 0 && scale > 0 && this.nodes.facts[node] & EXPONENTIAL)
      return this.add(Math.log(shift), this.softplus(this.logOdds(x, depth)))
    if (shift > 0 && scale === -shift && this.nodes.graph.ops[node] === Op.exp)
      return this.add(Math.log(shift), this.logComplement(this.logOfNode(node, depth)))
    return shift === 1 ? this.apply(Op.log1p, this.sub(x, 1)) : this.apply(Op.log, x)
  }

  log1p(x: Real): Real {
    return typeof x !== 'number' && this.own(x).shift === 0
      ? this.log(this.add(1, x))
      : this.apply(Op.log1p, x)
  }

  logComplement(x: Real): Real {
    return typeof x === 'number' ? logComplement(x) : this.apply(Op.log, this.neg(this.apply(Op.expm1, x)))
  }

  timesLog(a: Real, x: Real): Real {
    return a === 0 ? 0 : this.mul(a, this.log(x))
  }

  logAdd(a: Real, b: Real): Real {
    if (typeof a === 'number' && typeof b === 'number') return logAdd(a, b)
    if (a === -Infinity || b === -Infinity) return a === -Infinity ? b : a
    const [left, right] = [this.nodeOf(a), this.nodeOf(b)]
    this.nodes.graph.operand(left).operand(right)
    return this.at(this.nodes.end(Op.logSum))
  }

  cholesky(lower: ReadonlyArray<Real>): ReadonlyArray<Real> {
    const size = sideOf(lower.length)
    if (size <= MAX_UNROLLED_ROWS || lower.every((entry) => typeof entry === 'number'))
      return factorRows(lower, this, (variance) => this.sqrt(variance))
    const first = this.call(lower, choleskyRoutine, String(size), () => choleskyRoutine(size))
    return lower.map((_, i) => this.at(first + i))
  }

  special(f: Special, inputs: ReadonlyArray<Real>): Real {
    const moves = inputs.map((input) => typeof input !== 'number')
    if (!moves.includes(true)) return f.value(inputs as ReadonlyArray<number>)
    return this.at(this.call(inputs, f, moves.join(), () => routineOf(f, moves)))
  }

  private call(inputs: ReadonlyArray<Real>, kind: unknown, variant: string, make: () => Routine): number {
    const { graph } = this.nodes
    const variants = this.routines.get(kind) ?? new Map<string, number>()
    const index = variants.get(variant) ?? graph.routines.push(make()) - 1
    this.routines.set(kind, variants.set(variant, index))
    for (const node of inputs.map((input) => this.nodeOf(input))) graph.operand(node)
    return this.nodes.end(Op.call, index)
  }

  private reciprocal(x: Variable): Real {
    if (x.shift > 0 && x.scale > 0 && this.nodes.graph.ops[x.node] === Op.exp)
      return this.div(this.logistic(this.neg(this.logOdds(x, 0))), x.shift)
    const [unit, scale] = this.factored(x)
    return this.times(this.apply(Op.reciprocal, unit), 1 / scale)
  }

  /** part / whole as a logistic, if the part is an exponential, and the whole is that plus something like it. */
  private share(part: Variable, whole: Variable): Real | undefined {
    const { nodes } = this
    const { graph } = nodes
    if (part.shift !== 0 || graph.ops[part.node] !== Op.exp || !(whole.scale > 0)) return undefined
    if ((nodes.facts[whole.node] & EXPONENTIAL) === 0) return undefined
    const isPart = (node: number): boolean =>
      node === part.node || nodes.identity(node) === nodes.identity(part.node)
    if (whole.shift > 0 && isPart(whole.node))
      return this.times(this.logistic(this.logOdds(whole, 0)), part.scale / whole.scale)
    if (whole.shift !== 0 || graph.ops[whole.node] !== Op.linear || graph.constants[whole.node] !== 0)
      return undefined
    const start = graph.starts[whole.node]
    const [own, other] = isPart(graph.operands[start]) ? [start, start + 1] : [start + 1, start]
    if (!isPart(graph.operands[own])) return undefined
    const odds = this.sub(this.logOfEdge(own, 0), this.logOfEdge(other, 0))
    return this.times(this.logistic(odds), part.scale / whole.scale / graph.factors[own])
  }

  /** log(scale × node / shift). */
  private logOdds({ node, scale, shift }: Variable, depth: number): Real {
    return this.add(this.logOfNode(node, depth), Math.log(scale) - Math.log(shift))
  }

  private logOfEdge(edge: number, depth: number): Real {
    const { factors, operands } = this.nodes.graph
    return this.add(Math.log(factors[edge]), this.logOfNode(operands[edge], depth))
  }

  private logOfNode(node: number, depth: number): Real {
    const { graph } = this.nodes
    if (graph.ops[node] === Op.exp) return this.at(graph.first(node))
    if (graph.ops[node] === Op.logistic) return this.neg(this.softplus(this.neg(this.at(graph.first(node)))))
    let log = this.logs.get(node)
    if (log === undefined) {
      log = depth < MAX_LOG_DEPTH ? this.logByParts(node, depth + 1) : undefined
      this.logs.set(node, (log ??= this.apply(Op.log, new Variable(this.handler, node, 1, 0))))
    }
    return log
  }

  private logByParts(node: number, depth: number): Real | undefined {
    const { graph, facts } = this.nodes
    const logOf = (operand: number): Real => this.log(this.at(operand), depth)
    const op = graph.ops[node]
    if (op === Op.sqrt || op === Op.reciprocal)
      return this.times(logOf(graph.first(node)), op === Op.sqrt ? 0.5 : -1)
    if (op === Op.mul && facts[node] & NOT_NEGATIVE)
      return this.add(logOf(graph.first(node)), logOf(graph.last(node)))
    if (op !== Op.linear || (facts[node] & EXPONENTIAL) === 0) return undefined
    let log: Real = Math.log(graph.constants[node])
    for (let k = graph.starts[node]; k < graph.starts[node + 1]; k++)
      log = this.logAdd(log, this.logOfEdge(k, depth))
    return log
  }
}
