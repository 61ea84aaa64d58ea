import type { Univariate } from '../measure/distribution.js'
import { Weight } from '../numeric/weight.js'

const SMALLEST_PLAIN_TAIL = 1e-280

/** P(X > x) or P(X ≤ x), also where it is too small for a double. */
export const tailWeight = (distribution: Univariate, x: number, upper: boolean): Weight => {
  const tail = upper ? distribution.sf(x) : distribution.cdf(x)
  if (tail > SMALLEST_PLAIN_TAIL) return Weight.float(tail)
  return Weight.fromLog(upper ? distribution.logSf(x) : distribution.logCdf(x))
}
