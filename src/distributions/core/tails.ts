// Pieces that the formulas of several families share.
import type { Algebra, Special } from '../../measure/algebra.js'
import type { Real } from '../../measure/unknown.js'
import { digamma, logBeta, logGammaRatio } from '../../numeric/special/gamma.js'
import { logBetaTail } from '../../numeric/special/incomplete-beta.js'
import { logGammaTail } from '../../numeric/special/incomplete-gamma.js'
import { logBetaTerm, logGammaDensity } from '../../numeric/special/terms.js'
import { isPositive, isProbability } from './parameters.js'

/** The last input of a tail is 1 for the upper one, and 0 for the lower. */
const GAMMA_TAIL: Special = {
  value: ([a, x, upper]) => (isPositive(a) && x >= 0 ? logGammaTail(a, x, upper === 1) : NaN),
  slope: ([a, x, upper], log, place) =>
    place === 1 ? (1 - 2 * upper) * Math.exp(logGammaDensity(a, x) - log) : undefined
}

const BETA_TAIL: Special = {
  value: ([a, b, x, upper]) =>
    isPositive(a) && isPositive(b) && isProbability(x) ? logBetaTail(a, b, x, 1 - x, upper === 1) : NaN,
  slope: ([a, b, x, upper], log, place) =>
    place === 2 ? ((1 - 2 * upper) * Math.exp(logBetaTerm(a, b, x, 1 - x) - log)) / (x * (1 - x)) : undefined
}

const RISING: Special = {
  value: ([x, steps]) => (isPositive(x) ? logGammaRatio(x, steps) : NaN),
  slope: ([x, steps]) =>
    x > 1e6 ? Math.log1p(steps / x) + steps / (2 * x * (x + steps)) : digamma(x + steps) - digamma(x)
}

/** A log tail of the gamma law of rate 1. */
export const gammaTail = (f: Algebra, shape: Real, x: Real, upper: boolean): Real =>
  f.special(GAMMA_TAIL, [shape, x, Number(upper)])

export const betaTail = (f: Algebra, a: Real, b: Real, x: Real, upper: boolean): Real =>
  f.special(BETA_TAIL, [a, b, x, Number(upper)])

/** log Γ(x + steps) − log Γ(x), which keeps its digits for a huge x. */
export const logRising = (f: Algebra, x: Real, steps: number): Real =>
  steps === 0 ? 0 : f.special(RISING, [x, steps])

export const logBetaOf = (f: Algebra, a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number'
    ? logBeta(a, b)
    : f.sub(f.add(f.logGamma(a), f.logGamma(b)), f.logGamma(f.add(a, b)))

export const logChoose = (n: number, k: number): number => -Math.log(n + 1) - logBeta(k + 1, n - k + 1)

/** The outcomes from 0 to `most`, each with its log mass. */
export const upTo = (most: number, logMass: (x: number) => Real): Array<readonly [number, Real]> =>
  Array.from({ length: most + 1 }, (_, x) => [x, logMass(x)])
