// Adding up a function over the line or over the whole numbers. A stretch is above `from` and up to `to`.
import { type Estimate, integrate } from '../../numeric/quadrature.js'

type Height = (x: number) => number

/** The numbers that a law lives on. */
export interface Axis {
  /** The support is the stretch between these. */
  readonly from: number
  readonly to: number
  /** The shortest stretch that can hold mass. */
  readonly grain: number
  /** An error of `absolute` is good enough. */
  sum(f: Height, from: number, to: number, absolute?: number): Estimate
  /** The next point of a walk from `x` towards an end, about `step` away. Nothing if doubles are too coarse. */
  next(x: number, step: number, upper: boolean): number | undefined
}

/** Up to this many whole numbers are added one by one. */
export const MAX_TERMS = 16_384

/** Nearer to an end than this share of it, a point has too few digits of its distance from that end. */
const NEAREST_TO_END = 1e-10

const RELATIVE = 1e-11

export const realAxis = (lo: number, hi: number): Axis => ({
  from: lo,
  to: hi,
  grain: 0,
  sum(f, from, to, absolute) {
    // In a stretch that is short for its place, the nodes themselves are rounded.
    const noise = (4 * Number.EPSILON * Math.abs(from)) / (to - from)
    return integrate(f, [from, to], { relative: Math.max(RELATIVE, noise), absolute })
  },
  // A finite end may be a pole, so the distance to it is halved and never crossed.
  next(x, step, upper) {
    const end = upper ? hi : lo
    const distance = Math.abs(end - x)
    if (distance < NEAREST_TO_END * Math.abs(end) || distance < 1e-300) return undefined
    const next = x + (upper ? 1 : -1) * Math.min(step, distance / 2)
    return Number.isFinite(next) ? next : undefined
  }
})

/** The straight line between the values at the whole numbers on either side. */
export const interpolated = (f: Height, x: number): number => {
  const k = Math.floor(x)
  return k === x ? f(k) : (k + 1 - x) * f(k) + (x - k) * f(k + 1)
}

const sumTerms = (f: Height, from: number, to: number, absolute?: number): Estimate => {
  if (to - from > MAX_TERMS) {
    // The area under the straight lines counts each term once, and the two at the ends by half.
    const { value, error } = integrate((x) => interpolated(f, x), [from + 1, to], {
      relative: 10 * RELATIVE,
      absolute
    })
    return { value: value + (f(from + 1) + f(to)) / 2, error: 10 * error }
  }
  let value = 0
  for (let i = 1; i <= to - from; i++) value += f(from + i)
  return { value, error: 0 }
}

export const integerAxis = (lo: number, hi: number): Axis => ({
  from: lo - 1,
  to: hi,
  grain: 1,
  sum: sumTerms,
  next(x, step, upper) {
    const next = upper ? Math.min(x + Math.ceil(step), hi) : Math.max(x - Math.ceil(step), lo - 1)
    return Number.isFinite(next) ? next : undefined
  }
})

/** A walk goes on for this many stretches even if they hold nothing, since a support may have gaps. */
const MIN_STRETCHES = 6
/** Further out than this many doublings, a user's formula for a heavy tail is likely to overflow. */
const MAX_STRETCHES = 200
const NEGLIGIBLE = 1e-17

/** What follows `last`, if each part is to the one before as `last` is to `before`. */
const geometricRest = (before: number, last: number): number =>
  last === 0 ? 0 : last < before * (1 - 1e-9) ? (last * last) / (before - last) : Infinity

/** A sum towards an end, stretch by stretch. */
export interface Walk extends Estimate {
  /** Where each stretch ended, going outwards. */
  readonly points: ReadonlyArray<number>
}

/**
 * The sum of `f`, which is not negative, from `start` to an end, over stretches that double in length. What
 * lies beyond their reach is taken to follow a power law, and is infinite if that does not fall off.
 */
export const walk = (axis: Axis, f: Height, start: number, firstStep: number, upper: boolean): Walk => {
  const points: number[] = []
  const parts: number[] = []
  let [x, value, error] = [start, 0, 0]
  for (let step = firstStep; parts.length < MAX_STRETCHES; step *= 2) {
    if (x === (upper ? axis.to : axis.from)) return { value, error, points }
    const next = axis.next(x, step, upper)
    if (next === undefined) break
    const part = axis.sum(f, Math.min(x, next), Math.max(x, next), (RELATIVE * value) / 100)
    value += part.value
    error += part.error
    parts.push(part.value)
    points.push((x = next))
    if (parts.length >= MIN_STRETCHES && part.value <= NEGLIGIBLE * value) return { value, error, points }
  }
  if (parts.length < 3) {
    const distance = Math.abs((upper ? axis.to : axis.from) - x)
    const rest = distance < Infinity ? distance * f(x) : 0
    return { value: value + rest, error: error + rest, points }
  }
  const [older, before, last] = parts.slice(-3)
  const rest = geometricRest(before, last)
  const drift = Math.abs(geometricRest(older, before) - last - rest)
  return { value: value + rest, error: error + (rest > 0 ? MAX_STRETCHES * drift : 0), points }
}
