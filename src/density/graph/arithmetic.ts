import { strayReal } from '../../machine/choice.js'
import { type Real, type RealHandler, Unknown } from '../../measure/unknown.js'
import { AT_MOST_ONE, Nodes, NOT_NEGATIVE } from './nodes.js'
import { Op, valueOf } from './ops.js'

/** A `Real` that is scale × node + shift, so that arithmetic with constants makes no node. Both are finite. */
export class Variable extends Unknown {
  constructor(
    handler: RealHandler,
    readonly node: number,
    readonly scale: number,
    readonly shift: number
  ) {
    super(handler)
  }

  override isWrittenAs(other: unknown): boolean {
    return (
      other instanceof Variable &&
      other.node === this.node &&
      other.scale === this.scale &&
      other.shift === this.shift
    )
  }
}

/** Whether a product of scales has kept its digits. */
const isOrdinary = (scale: number): boolean => Math.abs(scale) > 1e-150 && Math.abs(scale) < 1e150

/** Sums and products of `Real`s, written in a graph. On plain numbers they are JavaScript's own. */
export abstract class Arithmetic {
  readonly nodes: Nodes
  protected abstract readonly handler: RealHandler

  constructor(point: Float64Array) {
    this.nodes = new Nodes(point)
  }

  /** The `Real` for a node. */
  at(node: number): Real {
    const { graph } = this.nodes
    if (graph.ops[node] !== Op.linear || graph.arity(node) > 1) return new Variable(this.handler, node, 1, 0)
    const shift = graph.constants[node]
    if (graph.arity(node) === 0) return shift
    return new Variable(this.handler, graph.first(node), graph.factors[graph.starts[node]], shift)
  }

  /** The node for a `Real`. */
  nodeOf(x: Real): number {
    if (typeof x === 'number') return this.nodes.end(Op.linear, x)
    const { node, scale, shift } = this.own(x)
    if (scale === 1 && shift === 0) return node
    this.nodes.graph.operand(node, scale)
    return this.nodes.end(Op.linear, shift)
  }

  /** The value at the point being recorded. */
  current(x: Real): number {
    if (typeof x === 'number') return x
    const { node, scale, shift } = this.own(x)
    return shift + scale * this.nodes.values[node]
  }

  add(a: Real, b: Real): Real {
    return this.combine(a, 1, b)
  }

  sub(a: Real, b: Real): Real {
    return this.combine(a, -1, b)
  }

  sum(...terms: Real[]): Real {
    let total: Real = 0
    for (const term of terms) total = this.add(total, term)
    return total
  }

  neg(x: Real): Real {
    return this.times(x, -1)
  }

  mul(first: Real, second: Real): Real {
    if (typeof first === 'number') return this.times(second, first)
    if (typeof second === 'number') return this.times(first, second)
    const [a, b] = [this.settled(first), this.settled(second)]
    if (typeof a === 'number' || typeof b === 'number') return this.mul(a, b)
    if (a.node === b.node && a.scale === b.scale && a.shift === b.shift) return this.square(a)
    const [[left, leftScale], [right, rightScale]] = [this.factored(a), this.factored(b)]
    return this.times(this.apply(Op.mul, left, right), leftScale * rightScale)
  }

  square(given: Real): Real {
    const x = this.settled(given)
    if (typeof x === 'number') return x * x
    const [unit, scale] = this.factored(x)
    const radicand = this.operandOf(unit, Op.sqrt)
    const square =
      radicand === undefined ? this.apply(Op.square, unit) : this.add(radicand, this.valid(radicand))
    return this.times(square, scale * scale)
  }

  valid(...margins: Real[]): Real {
    return this.sum(...margins.map((margin) => this.where(margin, 0, NaN)))
  }

  where(margin: Real, inside: Real, outside: number): Real {
    if (typeof margin === 'number') return margin < 0 ? outside : inside
    if (this.isNotNegative(margin) || inside === outside) return inside
    return this.apply(Op.where, margin, inside, outside)
  }

  /** A function of one or two operands, as it stands. */
  protected apply(op: Op, first: Real, second?: Real, constant: number = 0): Real {
    const a = this.settled(first)
    const b = second === undefined ? a : this.settled(second)
    if (typeof a === 'number' && typeof b === 'number') return valueOf(op, a, b, constant)
    const left = this.nodeOf(a)
    if (second === undefined) this.nodes.graph.operand(left)
    else {
      const right = this.nodeOf(b)
      this.nodes.graph.operand(left).operand(right)
    }
    return new Variable(this.handler, this.nodes.end(op, constant), 1, 0)
  }

  /** The form in which to use a value further: 0 × x is 0, and 1 − logistic(x) is logistic(−x), which has digits. */
  protected settled(x: Real): Variable | number {
    if (typeof x === 'number') return x
    const own = this.own(x)
    const { graph } = this.nodes
    if (own.scale === 0) return own.shift
    if (own.scale !== -own.shift || graph.ops[own.node] !== Op.logistic) return own
    const complement = this.apply(Op.logistic, this.neg(this.at(graph.first(own.node))))
    return this.times(complement, own.shift) as Variable
  }

  /** A value as a product of a `Real` and a constant, which later sums can take in. */
  protected factored(x: Variable): readonly [Variable, number] {
    if (x.shift !== 0 || x.scale === 1 || !isOrdinary(x.scale)) return [x, 1]
    return [new Variable(this.handler, x.node, 1, 0), x.scale]
  }

  /** u, if `x` is exactly op(u). */
  protected operandOf(x: Variable, op: Op): Real | undefined {
    const { graph } = this.nodes
    return x.scale === 1 && x.shift === 0 && graph.ops[x.node] === op
      ? this.at(graph.first(x.node))
      : undefined
  }

  protected isNotNegative(x: Real): boolean {
    if (typeof x === 'number') return x >= 0
    const { node, scale, shift } = this.own(x)
    const facts = this.nodes.facts[node]
    if ((facts & NOT_NEGATIVE) === 0) return false
    return scale >= 0 ? shift >= 0 : (facts & AT_MOST_ONE) !== 0 && shift + scale >= 0
  }

  protected own(x: Unknown): Variable {
    if (x instanceof Variable && x.handler === this.handler) return x
    throw strayReal('infer')
  }

  protected times(x: Real, factor: number): Real {
    if (typeof x === 'number') return x * factor
    const own = this.own(x)
    if (factor === 1) return own
    const scale = own.scale * factor
    const shift = own.shift * factor
    const fits = Number.isFinite(scale + shift) && (scale !== 0 || factor === 0 || own.scale === 0)
    return fits ? new Variable(this.handler, own.node, scale, shift) : this.apply(Op.mul, own, factor)
  }

  /** a + sign × b. */
  private combine(first: Real, sign: number, second: Real): Real {
    if (typeof second === 'number')
      return typeof first === 'number'
        ? first + sign * second
        : this.shifted(this.own(first), 1, sign * second)
    const b = this.own(second)
    if (typeof first === 'number') return this.shifted(b, sign, first)
    const a = this.own(first)
    this.nodes.graph.operand(a.node, a.scale).operand(b.node, sign * b.scale)
    return new Variable(this.handler, this.nodes.end(Op.linear, a.shift + sign * b.shift, false), 1, 0)
  }

  private shifted(x: Variable, sign: number, by: number): Real {
    const shift = by + sign * x.shift
    return Number.isFinite(shift) ? new Variable(this.handler, x.node, sign * x.scale, shift) : shift
  }
}
