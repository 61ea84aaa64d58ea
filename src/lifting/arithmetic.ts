// JavaScript's operators, for twins. Each does what the operator does, unless an operand is an undecided Real.
import { isObject } from '../measure/containers.js'
import * as R from '../measure/real.js'
import { type Real, Unknown } from '../measure/unknown.js'

/** The types claim only what each operator is used for most. An operand may be anything. */
type Operand = number

export abstract class Arithmetic {
  /** The line that is running, for messages. */
  protected line: number = 0

  /** Gives up if JavaScript's own conversion of a value would reach a Real. */
  protected abstract converting(value: unknown): void

  add(a: Operand, b: Operand, line: number): Real {
    return this.isUndecided(a, b, line) ? R.add(a, b) : a + b
  }

  sub(a: Operand, b: Operand, line: number): Real {
    return this.isUndecided(a, b, line) ? R.sub(a, b) : a - b
  }

  mul(a: Operand, b: Operand, line: number): Real {
    return this.isUndecided(a, b, line) ? R.mul(a, b) : a * b
  }

  div(a: Operand, b: Operand, line: number): Real {
    return this.isUndecided(a, b, line) ? R.div(a, b) : a / b
  }

  pow(a: Operand, b: Operand, line: number): Real {
    return this.isUndecided(a, b, line) ? R.pow(a, b) : a ** b
  }

  lt(a: Operand, b: Operand, line: number): boolean {
    return this.isUndecided(a, b, line) ? R.lt(a, b) : a < b
  }

  le(a: Operand, b: Operand, line: number): boolean {
    return this.isUndecided(a, b, line) ? R.le(a, b) : a <= b
  }

  gt(a: Operand, b: Operand, line: number): boolean {
    return this.isUndecided(a, b, line) ? R.gt(a, b) : a > b
  }

  ge(a: Operand, b: Operand, line: number): boolean {
    return this.isUndecided(a, b, line) ? R.ge(a, b) : a >= b
  }

  /** `===`. */
  same(a: unknown, b: unknown): boolean {
    if (!(a instanceof Unknown) && !(b instanceof Unknown)) return a === b
    if (isReal(a) && isReal(b)) return R.eq(a, b)
    for (const value of [a, b]) if (value instanceof Unknown) value.handler.classify?.()
    return false
  }

  /** `==`. */
  equal(a: Operand | null | undefined, b: Operand | null | undefined, line: number): boolean {
    if (a == null || b == null) return a == b
    return this.isUndecided(a, b, line) ? R.eq(a, b) : a == b
  }

  neg(x: Operand | Unknown): Real {
    return x instanceof Unknown ? R.neg(x) : -x
  }

  /** Unary `+`. */
  numeric(x: unknown): Real {
    return x instanceof Unknown ? x : +(x as string)
  }

  /** `++` and `--`. A step of 0 gives the value of `x++`. */
  step(x: unknown, by: number): Real | bigint {
    if (x instanceof Unknown) return by === 0 ? x : R.add(x, by)
    if (typeof x === 'bigint') return x + BigInt(by)
    return by === 0 ? Number(x) : Number(x) + by
  }

  typeOf(value: unknown): string {
    if (!(value instanceof Unknown)) return typeof value
    value.handler.classify?.()
    return 'number'
  }

  /** A value that is true just when the number would be. */
  truth(value: unknown): unknown {
    return value instanceof Unknown ? !R.eq(value, 0) : value
  }

  private isUndecided(a: unknown, b: unknown, line: number): boolean {
    if (!isObject(a) && !isObject(b)) return false
    this.line = line
    if (isReal(a) && isReal(b)) return true
    this.converting(a)
    this.converting(b)
    return false
  }
}

const isReal = (value: unknown): value is Real =>
  value instanceof Unknown || (typeof value === 'number' && !Number.isNaN(value))
