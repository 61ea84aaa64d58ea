import { GiryError } from '../../errors/giry-error.js'
import { toRational } from '../../numeric/rational.js'
import type { Density } from './density.js'
import { apply, invert, type Monotone } from './monotone.js'
import { comparePoints, greater, lesser, type Point, pointAt, roughly } from './point.js'

/** The point of a draw at which maps of it reach a value. Rounding leaves it anywhere from `least` to `most`. */
export interface Threshold {
  readonly point: Point
  readonly least: number
  readonly most: number
  /** Whether only linear maps were rounded, as they would be in the program's own arithmetic. */
  readonly isLinear: boolean
}

/** A closed form may be this far out, beside its own size. */
const CLOSED_FORM_ERROR = 1e-9
const MOST_ERROR = 1e-4

const below = (x: number): number =>
  x === Infinity ? Number.MAX_VALUE : x - Math.max(Number.MIN_VALUE, Math.abs(x) * Number.EPSILON)
const above = (x: number): number => -below(-x)

/** Whether a short number such as 0 or 1 is just what maps to `y`, though it was found in floats. */
const isUnrounded = (map: Monotone, { value }: Point, y: Point): boolean =>
  Math.fround(value) === value && comparePoints(apply(map, pointAt(value, y.exact !== undefined)), y) === 0

export const thresholdOf = (maps: ReadonlyArray<Monotone>, y: Point): Threshold =>
  maps.reduceRight(
    (outer: Threshold, map) => {
      const point = invert(map, outer.point)
      if (
        point.exact ||
        (outer.least === outer.most &&
          (!Number.isFinite(outer.least) || isUnrounded(map, point, outer.point)))
      )
        return { point, least: point.value, most: point.value, isLinear: true }
      const ends =
        outer.least === outer.most
          ? [point.value]
          : [outer.least, outer.most].map((end) => invert(map, roughly(end)).value)
      const [least, most] = [Math.min(...ends), Math.max(...ends)]
      // A value outside the range of a map is truly beyond every draw, and has not overflowed.
      if (least === most && outer.most <= 0 && (map.kind === 'exp' || map.kind === 'power'))
        return { point, least, most, isLinear: true }
      return {
        point,
        least: below(least),
        most: above(most),
        isLinear: outer.isLinear && map.kind === 'affine'
      }
    },
    { point: y, least: y.value, most: y.value, isLinear: true }
  )

/** What rounding a threshold does to the probabilities of its two sides. */
export interface Rounding {
  /** Whether it may have moved any mass, so that they are no longer fractions. */
  readonly movesMass: boolean
  /** Their error, where that is more than a closed form may have. Otherwise 0. */
  readonly error: number
}

const HARMLESS: Rounding = { movesMass: false, error: 0 }

/** The error for mass that lies within rounding of a point. Sampling could do no better, so it is no refusal. */
export const beyondDoubles = (operation: string): GiryError =>
  new GiryError(
    'invalid-parameter',
    `${operation}: the answer rests on values that are closer together, or further out, than doubles can tell. Rescale the draw, or draw its distance from that point, or its log.`
  )

const cancelled = (): GiryError =>
  new GiryError(
    'unsupported',
    'law: undoing this arithmetic subtracts numbers that are almost equal, and loses the answer. Rescale the draw, or use sample.'
  )

/** Whether a primitive is so narrow, beside its distance from 0, that the last digit of a point moves mass. */
const feelsLastDigit = (law: Density, point: Point): boolean =>
  law.depth === 1 &&
  !law.isRational &&
  comparePoints(point, law.lo) > 0 &&
  comparePoints(point, law.hi) < 0 &&
  law.density(point).toNumber() * Math.abs(point.value) * Number.EPSILON > CLOSED_FORM_ERROR

/** The effect of rounding a threshold on a draw that has `law` and is known to lie between two points. */
export const roundingAt = (threshold: Threshold, law: Density, lo: Point, hi: Point): Rounding => {
  const { point, isLinear } = threshold
  let { least, most } = threshold
  if (law.error > 0 || most < lo.value || least > hi.value || (least === most && !point.exact))
    return HARMLESS
  const isNarrow = feelsLastDigit(law, point)
  if (point.exact) {
    if (!isNarrow || point.exact.equals(toRational(point.value))) return HARMLESS
    ;[least, most] = [below(least), above(most)]
  }
  const room = Math.min(point.value - lo.value, hi.value - point.value)
  const hasCancelled = most - least > 1e-12 * Math.abs(point.value) + 4 * Number.MIN_VALUE
  // A cut well inside gives floats of itself.
  if (!isNarrow && !hasCancelled && most - least < 1e-12 * room) return HARMLESS
  const [from, to] = [greater(roughly(least), lo), lesser(roughly(most), hi)]
  const moved = law.mass(from, to)
  if (moved.isZero) return HARMLESS
  const error = moved.toNumber()
  if (error > MOST_ERROR) throw hasCancelled ? cancelled() : beyondDoubles('law')
  const lighter = Math.min(law.tail(from, false).toNumber(), law.tail(to, true).toNumber())
  const isLargeBesideTail = !isLinear && error > 100 * CLOSED_FORM_ERROR * lighter && error > 1e-300
  return { movesMass: true, error: error > CLOSED_FORM_ERROR || isLargeBesideTail ? error : 0 }
}
