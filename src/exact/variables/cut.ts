import { isIncreasing } from '../../laws/continuous/monotone.js'
import { comparePoints, type Point } from '../../laws/continuous/point.js'
import { roundingAt, type Threshold, thresholdOf } from '../../laws/continuous/threshold.js'
import { Weight } from '../../numeric/weight.js'
import type { Level } from '../core/level.js'
import { withState } from '../core/world.js'
import { Fixed, Free } from './states.js'
import type { Drawn } from './variable.js'

const CUT_COST = 30
const ROUNDED =
  'Undoing arithmetic on a Real to compare it rounds the threshold, by enough to matter in a tail.'

/** Splits a free variable's interval at a point inside it, each side with its exact mass. */
const split = (level: Level, real: Drawn, { law, lo, hi }: Free, point: Point): boolean =>
  level.decide(() => {
    const { pass } = level
    pass.spend(CUT_COST * Math.max(law.depth, law.cost / 8) * (law.error > 0 ? 100 : 1))
    const masses = [law.mass(lo, point), law.mass(point, hi)]
    const total = masses[0].add(masses[1])
    if (total.isZero) return []
    level.relyOn(law.error)
    return masses.map((mass, side) => {
      // A side that a numeric law calls empty may only be too small for it.
      const share = masses[1 - side].isZero && law.error === 0 ? Weight.ONE : mass.div(total).reduced()
      const state = side === 0 ? new Free(law, lo, point) : new Free(law, point, hi)
      return {
        result: side === 0,
        weight: pass.exact ? share : share.toFloat(),
        world: withState(level.world, real.variable, state)
      }
    })
  })

/** Makes the running path's weight a float, or numeric, where rounding a threshold may have moved mass. */
const allowForRounding = (level: Level, { law, lo, hi }: Free, threshold: Threshold): void => {
  const { movesMass, error } = roundingAt(threshold, law, lo, hi)
  if (!movesMass) return
  level.decide(() => {
    if (error > 0) level.running.ledger.note(ROUNDED)
    level.relyOn(error && error / law.mass(lo, hi).toNumber())
    return [{ result: undefined, weight: Weight.FLOAT_ONE, world: level.world }]
  })
}

/** Whether all of an interval is below a point. Nothing if the point is inside it. */
export const isEvidentlyBelow = ({ lo, hi }: Pick<Free, 'lo' | 'hi'>, point: Point): boolean | undefined =>
  comparePoints(point, lo) <= 0 ? false : comparePoints(point, hi) >= 0 ? true : undefined

/** Negative, zero or positive, as the value is below, at or above the point. Runs inside a call. */
export const cut = (real: Drawn, point: Point): number => {
  const { pass } = real
  const [level, state] = real.find()
  pass.spend(2 + 4 * real.maps.length)
  if (state instanceof Fixed) return comparePoints(real.at(state.at), point)
  const rounded = thresholdOf(real.maps, point)
  const threshold = rounded.point
  if (state instanceof Free && real.maps.length > 0) allowForRounding(level, state, rounded)
  let isBelow: boolean | undefined
  if (!Number.isFinite(threshold.value)) isBelow = threshold.value > 0
  else if (state instanceof Free)
    isBelow = isEvidentlyBelow(state, threshold) ?? split(level, real, state, threshold)
  else if ((isBelow = state.isBelow(threshold)) === undefined) throw pass.need(state.need)
  return real.maps.reduce((side, map) => (isIncreasing(map) ? side : -side), isBelow ? -1 : 1)
}
