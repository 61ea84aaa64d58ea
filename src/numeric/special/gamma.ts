import digammaOf from '@stdlib/math-base-special-digamma'
import gammaln from '@stdlib/math-base-special-gammaln'

/** log Γ(x). */
export const logGamma = (x: number): number => gammaln(x)

/** The derivative of `logGamma`. */
export const digamma = (x: number): number => digammaOf(x)

/** From here on Stirling's series is right to the last digit. */
export const STIRLING_FROM = 15

/** What Stirling's formula leaves out of log Γ(x), for x of at least `STIRLING_FROM`. */
export const stirlingError = (x: number): number => {
  const s = 1 / (x * x)
  return (1 / 12 - (1 / 360 - (1 / 1260 - (1 / 1680 - s / 1188) * s) * s) * s) / x
}

/** log Γ(x + step) − log Γ(x), for a step that is not negative, without the cancellation. */
export const logGammaRatio = (x: number, step: number): number => {
  if (step < 1e-3 * x) {
    // The two-point Gauss rule for the integral of digamma.
    const offset = step / Math.sqrt(12)
    return (step / 2) * (digamma(x + step / 2 - offset) + digamma(x + step / 2 + offset))
  }
  if (x < STIRLING_FROM) return logGamma(x + step) - logGamma(x)
  const correction = stirlingError(x + step) - stirlingError(x)
  return (x - 0.5) * Math.log1p(step / x) + step * (Math.log(x + step) - 1) + correction
}

/** log B(a, b). */
export const logBeta = (a: number, b: number): number =>
  a < b ? logGamma(a) - logGammaRatio(b, a) : logGamma(b) - logGammaRatio(a, b)
