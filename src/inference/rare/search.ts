// Finds runs that meet a rare event, by drawing from laws that are wider, narrower or shifted.
import { drawNormal } from '../../distributions/draws/normal.js'
import type { Point, PointRuns } from './runs.js'

const SPREADS = [1, 1.5, 2, 3, 0.7, 0.4, 0.15, 0.03]
const SHIFTS = [0.5, 1, 2, 4]
/** Chains are slow to come in from so far out, so these are tried only if the others have found few points. */
const LAST_SPREADS = [5, 10]
const FEW_POINTS = 8

/** Later choices of a run are left to chance. */
const MAX_DIMENSIONS = 1000

/** Groups of points that meet the event, one for each law that found any. All are of one length. */
export const findHits = (runs: PointRuns, usualLength: number, tries: number, wanted: number): Point[][] => {
  const laws = [
    ...SPREADS.map((spread) => [0, spread]),
    ...SHIFTS.flatMap((shift) => [
      [shift, 1],
      [-shift, 1]
    ]),
    ...LAST_SPREADS.map((spread) => [0, spread])
  ]
  const groups: Point[][] = []
  // A run that meets the event may make more choices than a usual one.
  const point = new Float64Array(Math.min(2 * usualLength, MAX_DIMENSIONS))
  let dimensions = 1
  for (const [mean, spread] of laws) {
    if (LAST_SPREADS.includes(spread) && groups.flat().length > FEW_POINTS) break
    const hits: Point[] = []
    for (let count = 0; count < tries / laws.length && hits.length < wanted; count++) {
      for (let i = 0; i < point.length; i++) point[i] = mean + spread * drawNormal(runs.noise)
      if (runs.logShareAt(point) === -Infinity) continue
      hits.push(point.slice())
      dimensions = Math.max(dimensions, runs.used)
    }
    if (hits.length > 0) groups.push(hits)
  }
  return groups.map((hits) => hits.map((hit) => hit.subarray(0, dimensions)))
}
