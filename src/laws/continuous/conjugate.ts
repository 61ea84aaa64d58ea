import { beta, gamma, normal } from '../../distributions/index.js'
import type { Density } from './density.js'
import { lawOfPrimitive } from './primitive.js'
import { restricted } from './restricted.js'

/** Observations from one family, all of whose parameters but the one at `place` are known. */
export interface Data {
  readonly family: string
  readonly place: number
  readonly params: ReadonlyArray<number>
  readonly count: number
  /** The sum of the observed values, where true counts as 1. */
  readonly total: number
}

/** The powers of p and of 1 − p in the likelihood, where it has that form. */
const successesAndFailures = ({
  family,
  place,
  params,
  count,
  total
}: Data): readonly [number, number] | undefined => {
  if (family === 'bernoulli') return [total, count - total]
  if (family === 'geometric') return [count, total]
  if (place !== 1) return undefined
  if (family === 'binomial') return [total, count * params[0] - total]
  return family === 'negativeBinomial' ? [count * params[0], total] : undefined
}

const updated = (prior: Density, data: Data): Density | undefined => {
  const { family, place, params, count, total } = data
  const name = prior.origin?.name
  const [first = 1, second = 1] = (prior.origin?.params ?? []) as ReadonlyArray<number | undefined>
  if (name === 'beta' || (name === 'uniform' && prior.lo.value >= 0 && prior.hi.value <= 1)) {
    const powers = successesAndFailures(data)
    return powers && lawOfPrimitive(beta(first + powers[0], second + powers[1]))
  }
  if (name === 'gamma' || name === 'exponential') {
    const [shape, rate] = name === 'gamma' ? [first, second] : [1, first]
    if (family === 'poisson') return lawOfPrimitive(gamma(shape + total, rate + count))
    return family === 'exponential' ? lawOfPrimitive(gamma(shape + count, rate + total)) : undefined
  }
  if (name !== 'normal' || family !== 'normal' || place !== 0) return undefined
  // Shares of the joint spread, since the square of either scale could overflow.
  const noise = params[1] / Math.sqrt(count)
  const spread = Math.hypot(second, noise)
  const mean = first * (noise / spread) ** 2 + (total / count) * (second / spread) ** 2
  return lawOfPrimitive(normal(mean, Math.min(second, noise) * (Math.max(second, noise) / spread)))
}

/** The law of a parameter given possible data, where its prior's family is closed under such data. */
export const conjugatePosterior = (prior: Density, data: Data): Density | undefined => {
  const whole = updated(prior, data)
  return whole && restricted(whole, prior.lo, prior.hi)
}
