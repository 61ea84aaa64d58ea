// What a function tends to beyond the last point at which it was seen.
import { around, type Bounds } from './answers.js'
import type { Ring } from './mesh.js'
import { type Sighting, sightingOf } from './peaks.js'
import type { Integrand } from './quadrature.js'

export interface Limit extends Bounds {
  /** Whether it lies above the last sighting, so that its upper end is more than noise. */
  readonly isRising?: boolean
}

/** A change counts as real if it is this many times the noise. */
const SIGNIFICANT = 100
/** Steps that shrink by less than this ratio are taken to have no sum. */
const ENDLESS_RATIO = 0.95
/** A trend that has more than this still to add is not trusted to give an upper bound. */
const SETTLED = 1e-5
const FARTHEST = 1e100

export const rises = (from: Sighting, to: Sighting, times: number = SIGNIFICANT): boolean =>
  from.value > -Infinity && to.value - from.value > times * (from.noise + to.noise)

/**
 * The limit of three sightings that were taken ever nearer to a point or to infinity, in equal ratios.
 * Steps that shrink are summed as a geometric series, and steps that do not show that there is no limit.
 * `reached` is the greatest value that was seen on the way, if that is not the last of the three.
 */
export const limitOf = (
  [far, near, nearest]: ReadonlyArray<Sighting>,
  reached: number = nearest.value
): Limit => {
  const [before, step] = [near.value - far.value, nearest.value - near.value]
  const noise = near.noise + nearest.noise
  const found = around(nearest.value, nearest.noise)
  if (!rises(far, near, 1) || !rises(near, nearest, 1)) return found
  if (step - noise > ENDLESS_RATIO * before && (rises(far, near) || rises(near, nearest)))
    return { ...found, value: Infinity, upper: Infinity, isRising: true }
  const restAfter = (last: number): number =>
    last > ENDLESS_RATIO * before ? Infinity : (last * last) / (before - last)
  const most = restAfter(step + noise)
  if (most === Infinity) return { ...found, ...(rises(far, near) && { upper: Infinity, isRising: true }) }
  const unseen = Math.max(0, nearest.value + most - reached)
  const upper = unseen > SETTLED ? Infinity : found.upper + most + 2 * unseen
  return { ...found, value: found.value + restAfter(step), upper, isRising: true }
}

const isClear = ({ value, noise }: Sighting): boolean =>
  value > -Infinity && noise < 1e-3 * Math.max(1, Math.abs(value))

/**
 * Clear sightings along a tail, each four times as far out as the one before. They end where the function can no
 * longer be computed, which for a formula is far beyond the last ring.
 */
export const alongTail = (
  f: Integrand,
  rings: ReadonlyArray<Ring>,
  seen: ReadonlyArray<Sighting>,
  isFormula: boolean
): Sighting[] => {
  if (rings.length < 2) return []
  const unit = (rings[1].edge - rings[0].edge) / 3
  const origin = rings[0].edge - unit
  const at = (distance: number): Sighting => sightingOf(f, origin + unit * distance)
  let reach = seen.filter(isClear).reduce((most, { x }) => Math.max(most, (x - origin) / unit), 0)
  while (isFormula && reach > 0 && reach < FARTHEST && isClear(at(4 * reach))) reach *= 4
  const path: Sighting[] = []
  for (let distance = reach; distance >= 1 / 4; distance /= 4) path.unshift(at(distance))
  return path.filter(isClear)
}

/** The limit along a tail, judged where its changes were last clear of the noise. It takes three sightings or more. */
export const limitAlong = (path: ReadonlyArray<Sighting>): Limit => {
  const lastChange = (times: number): number =>
    path.findLastIndex((to, i) => i > 0 && (rises(path[i - 1], to, times) || rises(to, path[i - 1], times)))
  const last = lastChange(SIGNIFICANT) > 0 ? lastChange(SIGNIFICANT) : lastChange(2)
  if (last < 0 || !rises(path[last - 1], path[last], 1)) return around(-Infinity)
  if (last === path.length - 1) return { ...limitOf(path.slice(-3)), upper: Infinity, isRising: true }
  const limit = limitOf(path.slice(last - 1, last + 2))
  // The next step was lost in the noise, and so may those after it be.
  return { ...limit, upper: limit.upper + 3 * path[last + 1].noise, isRising: true }
}
