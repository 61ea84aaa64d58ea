import type { Real } from './unknown.js'

/** A function of plain numbers that has no formula in an `Algebra`. */
export interface Special {
  value(inputs: ReadonlyArray<number>): number
  /** The derivative by the input at `place`, where it is known. The others are found by extrapolated differences. */
  slope?(inputs: ReadonlyArray<number>, value: number, place: number): number | undefined
}

/** What a family writes its log density with. An operation that has no value gives NaN, and does not throw. */
export interface Algebra {
  /** The value at the point being recorded. A formula must hold at all points, and so may not depend on it. */
  current(x: Real): number
  add(a: Real, b: Real): Real
  sum(...terms: Real[]): Real
  sub(a: Real, b: Real): Real
  mul(a: Real, b: Real): Real
  div(a: Real, b: Real): Real
  pow(a: Real, b: Real): Real
  max(a: Real, b: Real): Real
  min(a: Real, b: Real): Real
  neg(x: Real): Real
  abs(x: Real): Real
  square(x: Real): Real
  sqrt(x: Real): Real
  exp(x: Real): Real
  log(x: Real): Real
  log1p(x: Real): Real
  atan(x: Real): Real
  logistic(x: Real): Real
  /** log(1 + eˣ). */
  softplus(x: Real): Real
  /** log(eᵃ + eᵇ). */
  logAdd(a: Real, b: Real): Real
  /** log(1 − eˣ). */
  logComplement(x: Real): Real
  /** a · log x, which is 0 when a is the number 0. */
  timesLog(a: Real, x: Real): Real
  logGamma(x: Real): Real
  /** log P(Z > z) for a standard normal Z. */
  logNormalTail(z: Real): Real
  /** A term that is 0 where none of these is negative, and otherwise NaN: the parameters are invalid. */
  valid(...margins: Real[]): Real
  /** `inside` where `margin` is not negative, and otherwise the number `outside`, even if `inside` is NaN there. */
  where(margin: Real, inside: Real, outside: number): Real
  /** Cholesky's factor. Both triangles are given row after row. */
  cholesky(lower: ReadonlyArray<Real>): ReadonlyArray<Real>
  special(f: Special, inputs: ReadonlyArray<Real>): Real
}

/** The ends of a support. One that is absent does not move with the parameters. */
export type Ends = readonly [lo: Real | undefined, hi: Real | undefined]

/** A family's density, stated once. Derivatives, sums over rows and machine code all follow from it. */
export interface Formula {
  /** The parameters are valid where none of these is negative. */
  margins(f: Algebra, params: ReadonlyArray<Real>): ReadonlyArray<Real>
  /**
   * A law on the line is asked only between its ends, one on whole numbers only about counts, and a vector's only
   * about arrays of its length.
   */
  logDensity(f: Algebra, x: unknown, params: ReadonlyArray<Real>): Real
  /** The log of P(X > x) if `upper`, and otherwise of P(X ≤ x), for an x inside the ends that do not move. */
  logTail?(f: Algebra, x: number, params: ReadonlyArray<Real>, upper: boolean): Real
  /** A vector is in the support where none of these is negative. */
  support?(f: Algebra, x: unknown, params: ReadonlyArray<Real>): ReadonlyArray<Real>
  /** Of each number in an outcome, where the family's `ends` cannot say it. */
  ends?(f: Algebra, params: ReadonlyArray<Real>): ReadonlyArray<Ends>
  /** Each outcome with its log mass, where a member of the family may leave some out or join them. */
  options?(f: Algebra, params: ReadonlyArray<Real>): ReadonlyArray<readonly [value: unknown, logMass: Real]>
}
