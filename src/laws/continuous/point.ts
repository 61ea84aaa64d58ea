import { type Rational, type Scalar, toNumber, written } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'

/** A point of the extended line, with its exact value for as long as arithmetic can keep one. */
export interface Point {
  readonly value: number
  readonly exact: Rational | undefined
}

const MAX_TERM = 2n ** 1000n

/** A point that a user gave. Without `exact` it skips the search for the fraction that was meant. */
export const pointAt = (x: Scalar, exact: boolean = true): Point => ({
  value: toNumber(x),
  exact: exact ? written(x) : undefined
})

/** A point that was computed in floats, however short its digits happen to be. */
export const roughly = (value: number): Point => ({ value, exact: undefined })

export const ZERO: Point = /* @__PURE__ */ pointAt(0)
export const ONE: Point = /* @__PURE__ */ pointAt(1)

const combine =
  (inFloats: (a: number, b: number) => number, exactly: (a: Rational, b: Rational) => Rational) =>
  (a: Point, b: Point): Point => {
    if (!a.exact || !b.exact) return roughly(inFloats(a.value, b.value))
    const exact = exactly(a.exact, b.exact)
    const isShort = exact.denominator < MAX_TERM && exact.numerator < MAX_TERM && -exact.numerator < MAX_TERM
    return { value: exact.toNumber(), exact: isShort ? exact : undefined }
  }

export const plus = /* @__PURE__ */ combine(
  (a, b) => a + b,
  (a, b) => a.add(b)
)
export const minus = /* @__PURE__ */ combine(
  (a, b) => a - b,
  (a, b) => a.sub(b)
)
export const times = /* @__PURE__ */ combine(
  (a, b) => a * b,
  (a, b) => a.mul(b)
)
/** The divisor is not 0. */
export const over = /* @__PURE__ */ combine(
  (a, b) => a / b,
  (a, b) => a.div(b)
)
export const negated = (a: Point): Point => ({ value: 0 - a.value, exact: a.exact?.neg() })

export const comparePoints = (a: Point, b: Point): number =>
  a.value < b.value ? -1 : a.value > b.value ? 1 : a.exact && b.exact ? a.exact.compare(b.exact) : 0

export const greater = (a: Point, b: Point): Point => (comparePoints(a, b) >= 0 ? a : b)
export const lesser = (a: Point, b: Point): Point => (comparePoints(a, b) <= 0 ? a : b)

/** A finite point as a weight. */
export const weightOf = ({ value, exact }: Point): Weight => (exact ? Weight.of(exact) : Weight.float(value))

/** A text that tells points apart. */
export const pointKey = ({ value, exact }: Point): string => (exact ? exact.toString() : `~${value}`)
