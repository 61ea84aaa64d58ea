import type { ContinuousDistribution } from '../../measure/distribution.js'
import { integrate } from '../../numeric/quadrature.js'

/** Tails are followed down to a mass of e to the minus this. A power law is finished by formula sooner. */
const DEEPEST = 665
const DEEPEST_POWER_LAW = 200

/**
 * E |X − centre|^order over one half of the mass. It integrates over the log of the tail mass, where poles
 * of the density and long tails are both smooth.
 */
const halfMoment = (law: ContinuousDistribution, centre: number, order: number, upper: boolean): number => {
  const edge = upper ? law.hi : law.lo
  const index = Number.isFinite(edge) ? undefined : law.tailIndex
  if (index !== undefined && index <= order) return Infinity
  const distance = (p: number): number => Math.abs((upper ? law.upperQuantile(p) : law.quantile(p)) - centre)
  const f = (depth: number): number => (distance(Math.exp(-depth)) * Math.exp(-depth / order)) ** order
  const typical = distance(0.25)
  // Towards a finite end, all that is left is soon too small to matter.
  const enough = 36 + order * Math.log(Math.abs(edge - centre) / typical)
  const deepest =
    index === undefined ? (enough < DEEPEST ? Math.max(enough, 36) : DEEPEST) : DEEPEST_POWER_LAW
  const depths = [Math.LN2]
  for (let depth = 2; depth < deepest; depth *= 2) depths.push(depth)
  const absolute = 16 * Number.EPSILON * Math.abs(centre) * typical ** (order - 1)
  const { value } = integrate(f, [...depths, deepest], { relative: 1e-11, absolute })
  return index === undefined ? value : value + f(deepest) / (1 - order / index)
}

/** The mean and variance of a law on one interval, from its quantiles. A mean that does not exist is NaN. */
export const momentsByQuantile = (law: ContinuousDistribution): readonly [number, number] => {
  const median = law.quantile(0.5)
  const mean = median + (halfMoment(law, median, 1, true) - halfMoment(law, median, 1, false))
  if (!Number.isFinite(mean)) return [mean, Infinity]
  // The mean is within a standard deviation of the median, so this loses at most one bit.
  const square = halfMoment(law, median, 2, true) + halfMoment(law, median, 2, false)
  return [mean, square < Infinity ? Math.max(0, square - (mean - median) ** 2) : Infinity]
}
