// Densities in Loader's saddle-point form, where large parameters would otherwise cancel.
import { logBeta, logGamma, STIRLING_FROM, stirlingError } from './gamma.js'
import { LOG_ROOT_TWO_PI, logOf, logRatio, timesLog } from './logs.js'

/** x log(x / mean) + mean − x, for positive x. Pass `gap`, which is x − mean, where it is better known. */
export const deviance = (x: number, mean: number, gap: number = x - mean): number => {
  if (mean === Infinity) return Infinity
  const v = gap / 2 / (x / 2 + mean / 2)
  if (!(Math.abs(v) < 0.1)) return x * logRatio(x, mean) - gap
  let sum = gap * v
  let power = 2 * v * x
  for (let odd = 3; odd < 19; odd += 2) sum += (power *= v * v) / odd
  return sum
}

/** log(rateᵏ e^−rate / k!), for any real k above −1. */
export const logPoissonTerm = (k: number, rate: number): number => {
  if (rate === Infinity) return -Infinity
  if (k < STIRLING_FROM) return timesLog(k, rate) - rate - logGamma(k + 1)
  return -stirlingError(k) - deviance(k, rate) - LOG_ROOT_TWO_PI - 0.5 * Math.log(k)
}

/** The log density at z ≥ 0 of the gamma law of rate 1. */
export const logGammaDensity = (shape: number, z: number): number =>
  shape < 1 ? (shape - 1) * Math.log(z) - z - logGamma(shape) : logPoissonTerm(shape - 1, z)

/** log(xᵃ yᵇ / B(a, b)), where y is 1 − x. */
export const logBetaTerm = (a: number, b: number, x: number, y: number): number => {
  if (a < STIRLING_FROM || b < STIRLING_FROM) return a * logOf(x, y) + b * logOf(y, x) - logBeta(a, b)
  const n = a + b
  const gap = a * y - b * x
  const correction = stirlingError(n) - stirlingError(a) - stirlingError(b)
  const exponent = deviance(a, n * x, gap) + deviance(b, n * y, -gap)
  return 0.5 * Math.log((a / n) * b) - LOG_ROOT_TWO_PI + correction - exponent
}

/** The log probability of so many successes and failures, in any order, where q is 1 − p. */
export const logBinomialTerm = (successes: number, failures: number, p: number, q: number): number => {
  if (successes === 0) return failures === 0 ? 0 : failures * logOf(q, p)
  if (failures === 0) return successes * logOf(p, q)
  return logBetaTerm(successes, failures, p, q) + Math.log(1 / successes + 1 / failures)
}
