import { GiryError } from '../../errors/giry-error.js'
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

/** The effect of rounding a threshold on a draw that has `law` and is known to lie between two points. */
export const roundingAt = (
  { point, least, most, isLinear }: Threshold,
  law: Density,
  lo: Point,
  hi: Point
): Rounding => {
  if (least === most || most < lo.value || least > hi.value) return HARMLESS
  const room = Math.min(point.value - lo.value, hi.value - point.value)
  const isSlight = most - least < 1e-12 * Math.min(room, Math.abs(point.value))
  // A cut well inside gives floats of itself.
  if (isSlight || law.error > 0) return HARMLESS
  // An end of the line stands for all that lies beyond the last double.
  const [from, to] = [greater(roughly(least), lo), lesser(roughly(most), hi)]
  const moved = comparePoints(from, to) < 0 ? law.mass(from, to) : undefined
  if (!moved || moved.isZero) return HARMLESS
  if (moved.toNumber() > MOST_ERROR) throw beyondDoubles('R')
  const error = moved.toNumber()
  const lighter = Math.min(law.tail(from, false).toNumber(), law.tail(to, true).toNumber())
  const matters =
    error > CLOSED_FORM_ERROR || (!isLinear && error > 100 * CLOSED_FORM_ERROR * lighter && error > 1e-300)
  return { movesMass: true, error: matters ? error : 0 }
}
