// Thresholds, intervals and rectangles. Each learner gives the tightest member around the positive points.
import { invalid, wholeNumber } from '../../errors/checks.js'
import * as M from '../../index.js'
import type { Example } from '../learn.js'
import type { HypothesisClass } from './class.js'

/** The points from `lo` to `hi`, both included. It is empty if `lo` is above `hi`. */
export type Span = readonly [lo: M.Real, hi: M.Real]

type Sample<X> = M.Vec<Example<X, boolean>>

const greatest = <X>(sample: Sample<X>, coordinate: (x: X) => M.Real, floor: number): M.Real =>
  sample.length === 0
    ? floor
    : M.vec.max(M.vec.map(sample, ([x, positive]) => (positive ? coordinate(x) : floor)))

const tightest = <X>(sample: Sample<X>, coordinate: (x: X) => M.Real): Span => [
  sample.length === 0
    ? Infinity
    : M.vec.min(M.vec.map(sample, ([x, positive]) => (positive ? coordinate(x) : Infinity))),
  greatest(sample, coordinate, -Infinity)
]

const isInside = (x: M.Real, [lo, hi]: Span): boolean => M.R.le(lo, x) && M.R.le(x, hi)

const upTo = /* @__PURE__ */ M.combinator((h: M.Real) => (x: M.Real) => M.R.le(x, h))
const within = /* @__PURE__ */ M.combinator((span: Span) => (x: M.Real) => isInside(x, span))

const checkedSpan = (operation: string, span: Span): Span => {
  const isPair = (value: unknown): boolean => Array.isArray(value) && value.length === 2
  if (isPair(span)) return span
  throw invalid(operation, 'an interval', span, 'a pair [lo, hi]')
}

/**
 * A threshold `h` labels the points up to `h` positive. The learner gives the greatest positive point, or `floor`
 * if there is none. `thresholds(0)` is the decision stump. The VC dimension is 1.
 */
export const thresholds = (floor: number = -Infinity): HypothesisClass<M.Real, boolean, M.Real, number> => {
  if (typeof floor !== 'number' || !(floor < Infinity))
    throw invalid('thresholds', 'floor', floor, 'a number, or -Infinity')
  return {
    learner: M.combinator(() => (sample: Sample<M.Real>) => greatest(sample, (x) => x, floor))(),
    predict: M.combinator(() => (h: M.Real) => upTo(h))(),
    points: M.symbolic
  }
}

/** An interval `[lo, hi]` labels the points in it positive. The learner gives the tightest. The VC dimension is 2. */
export const intervals = (): HypothesisClass<M.Real, boolean, Span, number> => ({
  learner: M.combinator(() => (sample: Sample<M.Real>) => tightest(sample, (x) => x))(),
  predict: M.combinator(() => (span: Span) => within(checkedSpan('intervals', span)))(),
  points: M.symbolic
})

/**
 * A rectangle is one interval for each coordinate. The learner gives the tightest. The VC dimension is twice the
 * number of coordinates.
 */
export const rectangles = (
  coordinates: number = 2
): HypothesisClass<ReadonlyArray<M.Real>, boolean, ReadonlyArray<Span>, ReadonlyArray<number>> => {
  const length = wholeNumber('rectangles', 'coordinates', coordinates, 1, 1000)
  const checked = <A extends { readonly length: number }>(name: string, parts: A): A => {
    if (parts.length === length) return parts
    throw invalid('rectangles', name, parts, `an array of length ${length}, the number of coordinates`)
  }
  return {
    learner: (sample) => Array.from({ length }, (_, axis) => tightest(sample, (point) => point[axis])),
    predict: (sides) => {
      for (const side of checked('a rectangle', sides)) checkedSpan('rectangles', side)
      return (point) => checked('a point', point).every((x, axis) => isInside(x, sides[axis]))
    },
    points: M.symbolicArray
  }
}
