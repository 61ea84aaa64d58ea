// L-BFGS: a quasi-Newton ascent that remembers its last few steps.
import type { LogDensity } from '../../density/log-density.js'
import { addMultiple, dot } from '../../numeric/rows.js'

const MEMORY = 20
const MAX_TRIES = 60
/** Wolfe's conditions: a step must keep this share of the promised rise, and leave at most that share of the slope. */
const LEAST_RISE = 1e-4
const MOST_SLOPE = 0.9
/** It ends after this many negligible steps in a row. One may only mean that the curvature is not known yet. */
const QUIET_STEPS = 3

/** A point, with the height and the gradient there. */
export interface Foothold {
  readonly point: Float64Array
  readonly height: number
  readonly gradient: Float64Array
}

export interface Ascent {
  readonly top: Foothold
  /** Whether it stopped for want of a better point, and not at its limit of steps. */
  readonly hasEnded: boolean
}

/** A past step, and how far the gradient fell along it. */
interface Stride {
  readonly move: Float64Array
  readonly fall: Float64Array
  readonly curvature: number
}

/** The height is -Infinity wherever it or its gradient is not finite. */
export const footholdAt = (hill: LogDensity, point: Float64Array): Foothold => {
  const gradient = new Float64Array(point.length)
  const height = hill.evaluate(point, gradient)
  return { point, gradient, height: Number.isFinite(height + dot(gradient, gradient)) ? height : -Infinity }
}

/** The gradient times the inverse of the curvature that the strides show. */
const directionFrom = ({ gradient }: Foothold, strides: ReadonlyArray<Stride>): Float64Array => {
  const last = strides.at(-1)
  if (!last) return gradient.map((slope) => slope / Math.sqrt(dot(gradient, gradient)))
  const direction = gradient.slice()
  const parts = strides.map(() => 0)
  for (let i = strides.length - 1; i >= 0; i--) {
    parts[i] = dot(strides[i].move, direction) / strides[i].curvature
    addMultiple(direction, -parts[i], strides[i].fall)
  }
  const scale = last.curvature / dot(last.fall, last.fall)
  for (let i = 0; i < direction.length; i++) direction[i] *= scale
  strides.forEach(({ move, fall, curvature }, i) =>
    addMultiple(direction, parts[i] - dot(fall, direction) / curvature, move)
  )
  return direction
}

/** A higher point along a direction, if there is one. It doubles the step while the slope holds, and then bisects. */
export const stepUp = (hill: LogDensity, from: Foothold, direction: Float64Array): Foothold | undefined => {
  const slope = dot(from.gradient, direction)
  let best: Foothold | undefined
  for (let [tries, step, short, long] = [0, 1, 0, Infinity]; tries < MAX_TRIES; tries++) {
    // No rise that small could be told from rounding.
    if (!(step * slope > Number.EPSILON * Math.abs(from.height))) break
    const next = footholdAt(
      hill,
      from.point.map((x, i) => x + step * direction[i])
    )
    if (next.height > from.height && next.height >= from.height + LEAST_RISE * step * slope) {
      if (!best || next.height > best.height) best = next
      if (dot(next.gradient, direction) <= MOST_SLOPE * slope) break
      short = step
    } else long = step
    step = long === Infinity ? 4 * step : short === 0 ? step / 4 : (short + long) / 2
  }
  return best
}

/** Climbs from a point of finite height until a step gains less than `tolerance`. */
export const climb = (hill: LogDensity, start: Foothold, tolerance: number, maxSteps: number): Ascent => {
  let [top, quiet] = [start, 0]
  let strides: Stride[] = []
  for (let step = 0; step < maxSteps; step++) {
    const from = top
    const next = stepUp(hill, from, directionFrom(from, strides))
    if (!next && strides.length === 0) return { top, hasEnded: true }
    quiet = next && next.height - from.height > tolerance ? 0 : quiet + 1
    top = next ?? top
    if (quiet === QUIET_STEPS) return { top, hasEnded: true }
    const move = top.point.map((x, i) => x - from.point[i])
    const fall = top.gradient.map((slope, i) => from.gradient[i] - slope)
    const curvature = dot(move, fall)
    if (!next) strides = []
    else if (curvature > 0) strides = [...strides.slice(1 - MEMORY), { move, fall, curvature }]
  }
  return { top, hasEnded: false }
}
