import { GiryError } from '../errors/giry-error.js'
import { INSPECT } from '../errors/show.js'
import type { BorelSet } from '../sets/borel.js'

export type UnaryOperation =
  'neg' | 'abs' | 'exp' | 'log' | 'sqrt' | 'log1p' | 'expm1' | 'logistic' | 'sin' | 'cos' | 'tanh'
export type BinaryOperation = 'add' | 'sub' | 'mul' | 'div' | 'pow' | 'max' | 'min'

/** How an interpreter answers `R`. At least one operand is an `Unknown` of its own. */
export interface RealHandler {
  /** Negative, zero or positive, as `a` is below, equal to or above `b`. */
  compare(a: Real, b: Real): number
  isIn(x: Unknown, set: BorelSet): boolean
  unary(operation: UnaryOperation, x: Unknown): Real
  binary(operation: BinaryOperation, a: Real, b: Real): Real
  /** Told when compiled code takes a value to be a number, and not a boolean or a text. It may throw. */
  classify?(): void
  /** `R.logSumExp` of two, for an interpreter that has a way of its own. */
  logAdd?(a: Real, b: Real): Real
  /** `R.cholesky` likewise. Both triangles are given row after row. */
  cholesky?(lower: ReadonlyArray<Real>): ReadonlyArray<Real>
}

const notANumber = (): GiryError =>
  new GiryError(
    'unsupported',
    'An undecided Real was used as a plain number. Write R.le(x, t) for x <= t (or R.lt, R.gt, R.ge), and ' +
      'R.add(x, y) for x + y (or R.sub, R.mul, R.div, R.max, R.exp, …); or pass the measure through concrete.'
  )

/** A continuous draw that the interpreter has not decided. Only the functions of `R` can look at it. */
export abstract class Unknown {
  /** @internal Only interpreters make one. */
  constructor(
    /** @internal The interpreter that drew it. */
    readonly handler: RealHandler
  ) {}

  /** @internal Whether another value is plainly the same expression. */
  isWrittenAs?(other: unknown): boolean

  /** Refuses JavaScript's own arithmetic and comparisons, which would be silently wrong. */
  [Symbol.toPrimitive](): never {
    throw notANumber()
  }

  /** Refuses to be written out, since it has no value yet. */
  toJSON(): never {
    throw notANumber()
  }

  /** How `console.log` prints it. */
  [INSPECT](): string {
    return 'an undecided Real'
  }
}

/** A real number that may be undecided. Every `number` is a `Real`. */
export type Real = number | Unknown
