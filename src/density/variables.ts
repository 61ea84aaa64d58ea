import { GiryError } from '../errors/giry-error.js'
import { strayReal } from '../machine/choice.js'
import type { BinaryOperation, Real, RealHandler, UnaryOperation } from '../measure/unknown.js'
import { Unknown } from '../measure/unknown.js'
import { type BorelSet, has } from '../sets/borel.js'
import * as R from '../measure/real.js'
import { DifferenceCall } from './calls.js'
import { Op, type Tape } from './tape.js'

const CODES: Partial<Record<UnaryOperation | BinaryOperation, Op>> = {
  add: Op.add,
  sub: Op.sub,
  mul: Op.mul,
  div: Op.div,
  pow: Op.pow,
  max: Op.max,
  min: Op.min,
  neg: Op.neg,
  abs: Op.abs,
  exp: Op.exp,
  log: Op.log,
  sqrt: Op.sqrt
}

/** A `Real` that stands for a slot of a tape. */
export class Variable extends Unknown {
  /** Its functions so far: a thousand observations often share the log of one scale. */
  derived: Partial<Record<UnaryOperation, Variable>> | undefined = undefined

  constructor(
    handler: Variables,
    readonly slot: number
  ) {
    super(handler)
  }
}

/** Answers `R` by writing on a tape. */
export class Variables implements RealHandler {
  constructor(readonly tape: Tape) {}

  at(slot: number): Variable {
    return new Variable(this, slot)
  }

  slotOf(x: Real): number {
    return typeof x === 'number' ? this.tape.constant(x) : this.own(x).slot
  }

  /** The value at the point being recorded. */
  valueOf(x: Real): number {
    return typeof x === 'number' ? x : this.tape.values[this.own(x).slot]
  }

  apply(op: Op, a: Real, b: Real): Variable {
    return this.at(this.tape.record(op, this.slotOf(a), this.slotOf(b)))
  }

  compare(a: Real, b: Real): number {
    const [x, y] = [this.valueOf(a), this.valueOf(b)]
    const sign = x === y ? 0 : Math.sign(x - y)
    if (Number.isNaN(sign)) throw new GiryError('invalid-parameter', 'infer: a comparison met NaN.')
    this.tape.comparisons.push({ a: this.slotOf(a), b: this.slotOf(b), sign })
    return sign
  }

  isIn(x: Unknown, set: BorelSet): boolean {
    const inside = has(set, this.valueOf(x))
    this.tape.comparisons.push({ a: this.slotOf(x), set, inside })
    return inside
  }

  unary(operation: UnaryOperation, x: Unknown): Real {
    const op = CODES[operation]
    if (op !== undefined) return ((this.own(x).derived ??= {})[operation] ??= this.apply(op, x, 0))
    const slot = this.slotOf(x)
    const call = new DifferenceCall([slot], (values) => R[operation](values[slot]) as number)
    return this.at(this.tape.recordCall(call))
  }

  binary(operation: BinaryOperation, a: Real, b: Real): Real {
    if (operation === 'pow' && b === 2) return this.apply(Op.mul, a, a)
    const neutral = operation === 'add' || operation === 'sub' ? 0 : 1
    if (b === neutral && operation !== 'max' && operation !== 'min') return a
    if (a === neutral && (operation === 'add' || operation === 'mul')) return b
    return this.apply(CODES[operation] as Op, a, b)
  }

  private own(x: Unknown): Variable {
    if (x instanceof Variable && x.handler === this) return x
    throw strayReal('infer')
  }
}
