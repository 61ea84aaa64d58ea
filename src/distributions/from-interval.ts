import { invalid } from '../errors/checks.js'
import type { Measure } from '../measure/measure.js'
import type { Scalar } from '../numeric/rational.js'
import { logRatio } from '../numeric/special/logs.js'
import { inverseNormalTail } from '../numeric/special/normal.js'
import { logNormal } from './continuous/log-normal.js'
import { normal } from './continuous/normal.js'
import { end, probability } from './core/parameters.js'

/** Options of `fromInterval`. */
export interface IntervalOptions {
  /** By default 'logNormal' if the interval is above 0, and otherwise 'normal'. */
  readonly family?: 'logNormal' | 'normal'
  /** The probability of the interval, 0.9 by default. The rest is split evenly between the tails. */
  readonly mass?: Scalar
}

const FAMILIES: ReadonlyArray<unknown> = ['logNormal', 'normal']

/**
 * The law of an estimate such as "90% sure it is between `low` and `high`".
 * @example
 * assert.equal(M.law(M.fromInterval(2, 50)).quantile(0.95).toFixed(6), '50.000000')
 */
export const fromInterval = (low: Scalar, high: Scalar, options: IntervalOptions = {}): Measure<number> => {
  const lo = end('fromInterval', 'low', low)
  const hi = end('fromInterval', 'high', high)
  const { family = lo > 0 ? 'logNormal' : 'normal', mass = 0.9 } = options
  if (hi <= lo) throw invalid('fromInterval', 'high', high, `above low, which is ${String(low)}`)
  if (!FAMILIES.includes(family)) throw invalid('fromInterval', 'family', family, "'logNormal' or 'normal'")
  const z = inverseNormalTail((1 - probability('fromInterval', 'mass', mass)) / 2)
  if (!(z > 0 && z < Infinity)) throw invalid('fromInterval', 'mass', mass, 'above 0 and below 1')
  if (family === 'normal') return normal(lo / 2 + hi / 2, (hi / 2 - lo / 2) / z)
  if (lo <= 0)
    throw invalid('fromInterval', 'low', low, "above 0 for a logNormal; or pass { family: 'normal' }")
  return logNormal((Math.log(lo) + Math.log(hi)) / 2, logRatio(hi, lo) / (2 * z))
}
