// Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and localization".
import { inverseNormalTail } from '../../numeric/special/normal.js'
import { autocovariance } from './autocovariance.js'

/** One quantity's draws in each chain. The chains are equally long. */
export type Chains = ReadonlyArray<Float64Array>

/** Shorter chains cannot be diagnosed, and count as one draw each. */
const LEAST_LENGTH = 4
/** A half of a chain needs this many draws for its correlations to be estimated. */
const LEAST_SUMMED_LENGTH = 6

const meanOf = (xs: ArrayLike<number>): number => {
  let sum = 0
  for (let i = 0; i < xs.length; i++) sum += xs[i]
  return sum / xs.length
}

const varianceOf = (xs: ArrayLike<number>): number => {
  const mean = meanOf(xs)
  let sum = 0
  for (let i = 0; i < xs.length; i++) sum += (xs[i] - mean) ** 2
  return sum / (xs.length - 1)
}

const halves = (chains: Chains): Chains =>
  chains.flatMap((chain) => {
    const half = chain.length >> 1
    return [chain.subarray(0, half), chain.subarray(chain.length - half)]
  })

const isConstant = (chains: Chains): boolean =>
  chains.every((chain) => chain.every((x) => x === chains[0][0]))

const sorted = (chains: Chains): Float64Array => {
  const all = new Float64Array(chains.length * chains[0].length)
  chains.forEach((chain, index) => all.set(chain, index * chain.length))
  return all.sort()
}

const interpolated = (ascending: Float64Array, p: number): number => {
  const place = p * (ascending.length - 1)
  const below = ascending[Math.floor(place)]
  return below + (place % 1) * (ascending[Math.ceil(place)] - below)
}

/** Replaces each draw by the normal quantile of its rank. Ties share their mean rank. */
const rankNormalized = (chains: Chains): Chains => {
  const all = sorted(chains)
  const scores = new Float64Array(all.length)
  for (let first = 0, end = 1; first < all.length; first = end++) {
    while (all[end] === all[first]) end++
    const p = ((first + end + 1) / 2 - 3 / 8) / (all.length + 1 / 4)
    scores[first] = p < 0.5 ? -inverseNormalTail(p) : inverseNormalTail(1 - p)
  }
  const scoreOf = (x: number): number => {
    let low = 0
    for (let high = all.length - 1; low < high;) {
      const middle = (low + high) >> 1
      if (all[middle] < x) low = middle + 1
      else high = middle
    }
    return scores[low]
  }
  return chains.map((chain) => chain.map(scoreOf))
}

const scaleReduction = (chains: Chains): number => {
  if (isConstant(chains)) return 1
  const { length } = chains[0]
  return Math.sqrt(varianceOf(chains.map(meanOf)) / meanOf(chains.map(varianceOf)) + (length - 1) / length)
}

/** By Geyer's initial monotone sequence, over chains that are already split. */
const effectiveSize = (chains: Chains): number => {
  const { length } = chains[0]
  const total = length * chains.length
  if (isConstant(chains)) return total
  const means = chains.map(meanOf)
  const covariances = chains.map((chain, index) => autocovariance(chain, means[index]))
  const covariance = (lag: number): number => meanOf(covariances.map((at) => at(lag)))
  const within = (covariance(0) * length) / (length - 1)
  const pooled = covariance(0) + varianceOf(means)
  const correlation = (lag: number): number => 1 - (within - covariance(lag)) / pooled
  let even = 1
  let pair = even + correlation(1)
  let least = Infinity
  // With no pair of correlations to sum, two draws count as one, as in R's posterior.
  if (length < LEAST_SUMMED_LENGTH || pair <= 0) return total / 2
  let time = -1
  for (let lag = 2; lag < length - 2 && pair > 0; lag += 2) {
    least = Math.min(least, pair)
    time += 2 * least
    even = correlation(lag)
    pair = even + correlation(lag + 1)
  }
  time += pair >= 0 ? even : Math.max(even, 0)
  return Number.isNaN(time) ? 1 : total / Math.max(time, 1 / Math.log10(total))
}

/** The rank-normalised split R-hat: the worse of those for location and for spread. */
export const rhat = (chains: Chains): number => {
  if (chains[0].length < LEAST_LENGTH) return Infinity
  const split = halves(chains)
  const median = interpolated(sorted(split), 0.5)
  const folded = split.map((chain) => chain.map((x) => Math.abs(x - median)))
  return Math.max(scaleReduction(rankNormalized(split)), scaleReduction(rankNormalized(folded)))
}

/** The effective sample size of the mean. */
export const meanEss = (chains: Chains): number =>
  chains[0].length < LEAST_LENGTH ? chains.length : effectiveSize(halves(chains))

/** The effective sample size of the ranks. */
export const bulkEss = (chains: Chains): number =>
  chains[0].length < LEAST_LENGTH ? chains.length : effectiveSize(rankNormalized(halves(chains)))

/** The lesser effective sample size of the 5% and 95% quantiles. */
export const tailEss = (chains: Chains): number => {
  const all = sorted(chains)
  const at = (cut: number): number => meanEss(chains.map((chain) => chain.map((x) => (x <= cut ? 1 : 0))))
  return Math.min(at(interpolated(all, 0.05)), at(interpolated(all, 0.95)))
}
