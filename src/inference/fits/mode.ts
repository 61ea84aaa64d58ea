import { dot } from '../../numeric/rows.js'
import type { Target } from '../nuts/target.js'
import { type Ascent, climb, type Foothold, footholdAt, stepUp } from './climb.js'
import { MAX_CURVED, type Spread, spreadAt } from './normal-fit.js'

const MAX_STEPS = 5000
/** In log density: a millionth is a thousandth of a standard deviation from the top. */
const TOLERANCE = 1e-10
const NEWTON_STEPS = 10
/** Two ascents that end this far apart in log density, or with such a dip between them, have found different peaks. */
const DISTINCT = 0.01

export interface Mode {
  readonly top: Foothold
  /** Nothing if the top is flat or a cusp, or has too many coordinates. */
  readonly spread: Spread | undefined
  /** Whether the density has levelled off there. */
  readonly isLevel: boolean
  readonly hasRivals: boolean
}

/** A slope that runs to the end of the doubles looks flat there, but has nothing just beyond it. */
const isFlat = (target: Target, { point, gradient }: Foothold): boolean =>
  dot(gradient, gradient) < DISTINCT ** 2 && Number.isFinite(target.valueAt(point.map((x) => 1.01 * x)))

/** Newton's steps, which finish what L-BFGS leaves where the scales differ widely. */
const polished = (target: Target, { top: start, hasEnded }: Ascent): Omit<Mode, 'hasRivals'> => {
  if (start.point.length > MAX_CURVED) return { top: start, spread: undefined, isLevel: hasEnded }
  for (let [top, step] = [start, 0]; ; step++) {
    const spread = spreadAt(target, top.point)
    if (!spread) return { top, spread, isLevel: hasEnded && isFlat(target, top) }
    const standard = spread.transposeTimes(top.gradient)
    const gain = dot(standard, standard) / 2
    const next = step < NEWTON_STEPS ? stepUp(target, top, spread.times(standard)) : undefined
    if (!next || gain < TOLERANCE) return { top: next ?? top, spread, isLevel: gain < DISTINCT }
    top = next
  }
}

/** The highest point that is reached from the target's starts. */
export const findMode = (target: Target): Mode => {
  const ascents = target.starts
    .map((start) => footholdAt(target, start.slice()))
    .map((start) => climb(target, start, TOLERANCE, MAX_STEPS))
    .sort((a, b) => b.top.height - a.top.height)
  const [first, ...others] = ascents
  const mode = polished(target, first)
  const isApart = ({ point, height }: Foothold): boolean =>
    !(target.valueAt(point.map((x, i) => (x + mode.top.point[i]) / 2)) >= height - DISTINCT) ||
    height < mode.top.height - DISTINCT
  const isRival = (other: Ascent): boolean => {
    if (!isApart(other.top)) return false
    const { top, isLevel, spread } = polished(target, other)
    return isLevel && spread !== undefined && isApart(top)
  }
  return { ...mode, hasRivals: others.some(isRival) }
}

export const SEVERAL_MODES =
  "Different starts led to different modes, and this is only the highest that was found. Use 'nuts' or 'smc'."
