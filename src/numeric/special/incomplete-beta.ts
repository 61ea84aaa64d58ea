import { logGammaRatio } from './gamma.js'
import { CENTRE, CONVERGED } from './incomplete-gamma.js'
import { LOG_ROOT_TWO_PI, logComplement, logOf } from './logs.js'
import { normalTail } from './normal.js'
import { deviance, logBetaTerm } from './terms.js'

/** With both shapes past this, the fraction is slow near the mean, and the saddle-point form suffices. */
const ASYMPTOTIC_FROM = 1e9

/** Below this shape the lower tail is so near 1 that the upper one needs the series. */
const SERIES_BELOW = 0.1

const logLowerBySeries = (a: number, b: number, x: number, y: number): number => {
  let sum = 0
  for (let n = 1, term = (1 - b) * x; Math.abs(term) > 1e-18; term *= ((++n - b) * x) / n)
    sum += term / (a + n)
  return a * logOf(x, y) + logGammaRatio(b, a) - logGammaRatio(1, a) + Math.log1p(a * sum)
}

/** DiDonato and Morris's fraction. It takes both x and y, so a huge shape beside a small one loses nothing. */
const fraction = (a: number, b: number, x: number, y: number): number => {
  const gap = a * y - b * x
  let value = (a / (a + 1)) * (gap + 1)
  for (let m = 1, c = value, d = 0, change = 0; Math.abs(change - 1) > CONVERGED; m++) {
    const share = x / (a + (2 * m - 1))
    const part = (b - m) * share * m
    const top = (a + b + (m - 1)) * share * (a + (m - 1)) * part
    const bottom = m + part + ((a + m) / (a + 2 * m + 1)) * (gap + 1 + m * (1 + y))
    d = 1 / (bottom + top * d)
    c = bottom + top / c
    value *= change = c * d
  }
  return value
}

const logLower = (a: number, b: number, x: number, y: number): number =>
  a < SERIES_BELOW
    ? logLowerBySeries(a, b, x, y)
    : Math.min(0, logBetaTerm(a, b, x, y) - Math.log(fraction(a, b, x, y)))

/** Lugannani and Rice's formula, with its correction expanded about the mean. */
const logTailBySaddlePoint = (a: number, b: number, w: number, upper: boolean): number => {
  const n = a + b
  const size = (a / n) * b
  const skew = (b - a) / n / (3 * Math.sqrt(size))
  const slope = (1 - size / n) / (12 * size)
  const correction = Math.exp(-0.5 * w * w - LOG_ROOT_TWO_PI) * (skew - slope * w)
  const above = normalTail(w) - correction
  const below = normalTail(-w) + correction
  return upper ? logOf(above, below) : logOf(below, above)
}

/** The log of the regularised 1 − Iₓ(a, b) if `upper`, and otherwise of Iₓ(a, b). y is 1 − x. */
export const logBetaTail = (a: number, b: number, x: number, y: number, upper: boolean): number => {
  const gap = a * y - b * x
  if (a > ASYMPTOTIC_FROM && b > ASYMPTOTIC_FROM) {
    const distance = Math.sqrt(2 * (deviance(a, (a + b) * x, gap) + deviance(b, (a + b) * y, -gap)))
    if (distance < CENTRE) return logTailBySaddlePoint(a, b, gap > 0 ? -distance : distance, upper)
  }
  const isLeft = gap + y - x > 0
  const near = isLeft ? logLower(a, b, x, y) : logLower(b, a, y, x)
  return isLeft === upper ? logComplement(near) : near
}
