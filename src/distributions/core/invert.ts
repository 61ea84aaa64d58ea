import type { Univariate } from '../../measure/distribution.js'
import { solveIncreasing } from '../../numeric/roots.js'

const NEWTON_STEPS = 16

/** A Newton step from a log tail this near its target lands on the last digits. */
const NEAR = 1e-9

/**
 * The x in (0, `limit`) where a tail has mass `p`. It takes Newton's steps on the log tail against log x,
 * which is close to a straight line, and falls back on a bracketing search.
 */
export const invertTail = (
  law: Univariate,
  p: number,
  upper: boolean,
  guess: number,
  limit: number = Infinity
): number => {
  const logP = Math.log(p)
  const excess = (x: number): number => (upper ? logP - law.logSf(x) : law.logCdf(x) - logP)
  let below = 0
  let above = limit
  let x = Math.min(Math.max(guess, Number.MIN_VALUE), Number.MAX_VALUE)
  for (let steps = 0; steps < NEWTON_STEPS && below < x && x < above; steps++) {
    const miss = excess(x)
    if (miss < 0) below = x
    else above = x
    const logTail = upper ? logP - miss : logP + miss
    const next = x + x * Math.expm1(-miss * Math.exp(logTail - law.logDensity(x) - Math.log(x)))
    if (Math.abs(miss) < NEAR && next >= below && next <= above) return next
    x = next
  }
  return solveIncreasing(excess, below, above)
}
