// Tails are computed as logarithms, which truncation needs where they are too small for a double.
import { logGammaRatio } from './gamma.js'
import { LOG_ROOT_TWO_PI, logComplement, logOf } from './logs.js'
import { normalTail } from './normal.js'
import { deviance, logPoissonTerm } from './terms.js'

/** From this shape on, the fractions are slow near the mean, and two terms of Temme's expansion suffice. */
const ASYMPTOTIC_FROM = 1e5

/** Within this many standard deviations of the mean, an asymptotic form is used. */
export const CENTRE = 5

/** A continued fraction has converged when a step changes it by less than this. */
export const CONVERGED = 5e-16

/** log P(a, x) for small a and x. It keeps its digits near 0, so the other tail can be taken from it. */
const logLowerBySeries = (a: number, x: number, logX: number): number => {
  let sum = 0
  for (let n = 1, term = -x; Math.abs(term) > 1e-18; term *= -x / ++n) sum += term / (a + n)
  return a * logX - logGammaRatio(1, a) + Math.log1p(a * sum)
}

/** xᵃ e⁻ˣ / Γ(a + 1) divided by P(a, x), for x below a. */
const lowerFraction = (a: number, x: number): number => {
  let value = (a / (a + 1)) * (a - x + 1)
  for (let m = 1, c = value, d = 0, change = 0; Math.abs(change - 1) > CONVERGED; m++) {
    const share = x / (a + 2 * m - 1)
    const top = (a + m - 1) * share * share * m
    const bottom = m + m * share + ((a + m) / (a + 2 * m + 1)) * (a - x + 1 + 2 * m)
    d = 1 / (bottom + top * d)
    c = bottom + top / c
    value *= change = c * d
  }
  return value / a
}

/** xᵃ e⁻ˣ / Γ(a) divided by Q(a, x), for x of at least a: Legendre's fraction. */
const upperFraction = (a: number, x: number): number => {
  let value = x - a + 1
  for (let m = 1, c = value, d = 0, change = 0; Math.abs(change - 1) > CONVERGED && value < 1e300; m++) {
    const top = m * (a - m)
    const bottom = x - a + 1 + 2 * m
    d = 1 / (bottom + top * d)
    c = bottom + top / c
    value *= change = c * d
  }
  return value
}

const logTailByExpansion = (a: number, x: number, upper: boolean): number => {
  const w = Math.sign(x - a) * Math.sqrt(2 * deviance(a, x))
  const eta = w / Math.sqrt(a)
  const first = -1 / 3 + eta * (1 / 12 + eta * (-2 / 135 + eta * (1 / 864 + eta / 2835)))
  const second = -1 / 540 - eta / 288
  const correction = (Math.exp(-0.5 * w * w - LOG_ROOT_TWO_PI) / Math.sqrt(a)) * (first + second / a)
  const above = normalTail(w) + correction
  const below = normalTail(-w) - correction
  return upper ? logOf(above, below) : logOf(below, above)
}

/** The log of the regularised Q(a, x) if `upper`, and otherwise of P(a, x). Pass `logX` if x may underflow. */
export const logGammaTail = (a: number, x: number, upper: boolean, logX?: number): number => {
  if (x === Infinity) return upper ? -Infinity : 0
  if (a >= ASYMPTOTIC_FROM && Math.abs(x - a) < CENTRE * Math.sqrt(a)) return logTailByExpansion(a, x, upper)
  if (x >= a && x >= 1.5) {
    const logUpper = logPoissonTerm(a, x) + Math.log(a) - Math.log(upperFraction(a, x))
    return upper ? logUpper : logComplement(logUpper)
  }
  const logLower =
    x < 1.5
      ? logLowerBySeries(a, x, logX ?? Math.log(x))
      : logPoissonTerm(a, x) - Math.log(lowerFraction(a, x))
  return upper ? logComplement(logLower) : logLower
}
