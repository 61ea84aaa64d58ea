import { invalid } from '../errors/checks.js'
import type { ContinuousDistribution, Distribution } from '../measure/distribution.js'
import { Weight } from '../numeric/weight.js'
import { blend } from './continuous/blend.js'
import type { Density } from './continuous/density.js'
import { pointAt } from './continuous/point.js'
import { densityOf, LOG_OF_INFINITE_DENSITY } from './continuous/primitive.js'
import { restricted } from './continuous/restricted.js'
import type { Effort } from './discrete/effort.js'

/** Whether paths with fewer densities outrank the rest, or densities are multiplied in as if they were masses. */
export type DensityRule = 'fewest' | 'multiply'

export const checkedDensityRule = (operation: string, rule: unknown = 'fewest'): DensityRule => {
  if (rule === 'fewest' || rule === 'multiply') return rule
  throw invalid(operation, 'densities', rule, "'fewest' or 'multiply'")
}

export const UNEVEN_OBSERVATIONS =
  'Runs made different numbers of observations, and those with more densities were given weight 0. Observe ' +
  "the same data on every path, or pass densities: 'multiply' to multiply densities as WebPPL does."

/** How many densities an observation of this distribution multiplies in. */
export const densitiesOf = (distribution: Distribution): number => {
  if (distribution.kind !== 'vector') return distribution.kind === 'continuous' ? 1 : 0
  const { domain, length } = distribution
  return domain === 'correlation' ? (length * (length - 1)) / 2 : length - (domain === 'simplex' ? 1 : 0)
}

/** The log mass or density at any value, even one of another type. */
export const logDensityAt = (distribution: Distribution, value: unknown): number => {
  switch (distribution.kind) {
    case 'finite':
      return distribution.logDensity(value)
    case 'vector':
      return Array.isArray(value) &&
        value.length === distribution.length &&
        (distribution.domain === 'correlation' || value.every((x) => typeof x === 'number'))
        ? distribution.logDensity(value as number[])
        : -Infinity
    case 'integer':
    case 'continuous':
      return typeof value === 'number' ? distribution.logDensity(value) : -Infinity
  }
}

const isFlat = ({ shape, truncation }: ContinuousDistribution): boolean =>
  (truncation?.base.shape ?? shape)?.family === 'uniform'

/** The law of a continuous primitive. With `exact`, a truncated uniform is uniform pieces, and so stays rational. */
export const lawOfDraw = (distribution: ContinuousDistribution, exact: boolean): Density => {
  const { truncation } = distribution
  if (!exact || !truncation || !isFlat(distribution)) return densityOf(distribution, exact)
  const whole = densityOf(truncation.base)
  const pieces = truncation.set.intervals.flatMap(({ lo, hi }) => {
    const weight = whole.mass(pointAt(lo), pointAt(hi))
    return weight.compare(Weight.ZERO) > 0
      ? [{ law: restricted(whole, pointAt(lo), pointAt(hi)), weight }]
      : []
  })
  return blend(pieces).law
}

const cappedLog = (distribution: Distribution, value: unknown): number =>
  Math.min(LOG_OF_INFINITE_DENSITY, logDensityAt(distribution, value))

/** The mass or density at any value, as a weight. With `exact` it is a fraction wherever one exists. */
export const likelihoodOf = (distribution: Distribution, value: unknown, exact: boolean): Weight => {
  if (distribution.kind === 'finite') return distribution.mass(value, exact)
  if (distribution.kind === 'integer') {
    const isInside =
      Number.isInteger(value) && (value as number) >= distribution.lo && (value as number) <= distribution.hi
    return isInside ? distribution.masses(value as number, value as number, exact)[0] : Weight.ZERO
  }
  if (distribution.kind === 'continuous' && typeof value !== 'number') return Weight.ZERO
  if (distribution.kind === 'continuous' && exact && isFlat(distribution))
    return lawOfDraw(distribution, true)
      .density(pointAt(value as number))
      .withDensities(1)
  return Weight.fromLog(cappedLog(distribution, value), densitiesOf(distribution))
}

/** The product of the likelihoods of some values. Long fractions are paid for as they grow. */
export const productOver = (
  values: ReadonlyArray<unknown>,
  likelihood: (value: unknown) => Weight,
  effort: Effort
): Weight => {
  effort.spend(values.length)
  let product = Weight.ONE
  for (let i = 0; i < values.length && !product.isZero; i++) {
    product = product.mul(likelihood(values[i]))
    if (product.cost > 2) effort.spendOnDigits(product.cost)
  }
  return product
}

/** The likelihood of independent observations of one primitive. */
export const likelihoodOfAll = (
  distribution: Distribution,
  values: ReadonlyArray<unknown>,
  exact: boolean,
  effort: Effort
): Weight => {
  if (values.length === 1) return likelihoodOf(distribution, values[0], exact)
  if (values.length === 0 || distribution.kind !== 'continuous' || (exact && isFlat(distribution)))
    return productOver(values, (value) => likelihoodOf(distribution, value, exact), effort)
  // Adding logs makes one weight instead of one for each value.
  let log = 0
  for (const value of values) log += cappedLog(distribution, value)
  effort.spend(1 + values.length / 3)
  return Weight.fromLog(log, values.length)
}
