// Fits a mixture to weighted points, by expectation and maximisation.
import { cumulative, pick } from '../../machine/choice.js'
import type { Rng } from '../../numeric/random.js'
import { Component, Proposal } from './proposal.js'
import { mostExtreme, type Point } from './runs.js'

export interface Cloud {
  readonly points: ReadonlyArray<Point>
  readonly weights: ArrayLike<number>
}

const ROUNDS = 5
const MAX_COMPONENTS = 128
const MAX_SPIKES = 200
/** A component of fewer effective points is dropped. */
const LEAST_POINTS = 4
/** In many dimensions, the noise of fitted figures adds up. Those within so many errors of a simpler one give way to it. */
const SIGNIFICANT = 2.5
/** More components must raise the mean log density of unseen points by this much. */
const LEAST_GAIN = 0.1
/** The most products that one round of fitting may take. */
const MAX_WORK = 4e7

/** The weighted moments of some points. */
class Moments {
  total: number = 0
  private squaredWeights: number = 0
  private readonly sums: Float64Array
  private readonly squares: Float64Array

  constructor(dimensions: number) {
    this.sums = new Float64Array(dimensions)
    this.squares = new Float64Array(dimensions)
  }

  get size(): number {
    return this.total ** 2 / this.squaredWeights || 0
  }

  add(point: Point, weight: number): void {
    const { sums, squares } = this
    this.total += weight
    this.squaredWeights += weight * weight
    for (let i = 0; i < point.length; i++) {
      sums[i] += weight * point[i]
      squares[i] += weight * point[i] * point[i]
    }
  }

  component(share: number): Component {
    const { total, size } = this
    const means = this.sums.map((sum) => sum / total)
    const variances = this.squares.map(
      (sum, i) => Math.max(sum / total - means[i] ** 2, 1e-12) * (1 + 1 / size)
    )
    const [usualMean, usualVariance] = [means, variances].map((xs) => xs.slice().sort()[xs.length >> 1])
    const noise = SIGNIFICANT / Math.sqrt(size)
    return new Component(
      share,
      means.map((mean, i) =>
        Math.abs(mean - usualMean) < noise * Math.sqrt(variances[i]) ? usualMean : mean
      ),
      variances.map((variance) =>
        Math.abs(Math.log(variance / usualVariance)) < Math.SQRT2 * noise ? usualVariance : variance
      )
    )
  }
}

/** A mixture that fits better than `proposal` does, or that one if the points are too few. */
export const refitted = (proposal: Proposal, { points, weights }: Cloud): Proposal => {
  const moments = proposal.components.map(({ means }) => new Moments(means.length))
  points.forEach((point, i) => {
    proposal.logDensity(point)
    proposal.memberships.forEach((share, k) => share > 1e-3 && moments[k].add(point, share * weights[i]))
  })
  const kept = moments.filter(({ size }) => size >= LEAST_POINTS)
  const total = kept.reduce((sum, each) => sum + each.total, 0)
  return kept.length > 0 ? new Proposal(kept.map((each) => each.component(each.total / total))) : proposal
}

/** Components at points that lie far from each other. */
const seeded = (points: ReadonlyArray<Point>, count: number, rng: Rng): Proposal => {
  const variances = new Float64Array(points[0].length).fill(1)
  const gaps = points.map(() => Infinity)
  const components: Component[] = []
  while (components.length < count) {
    const odds = gaps.map((gap) => Math.min(gap, 1e9) ** 4 + 1e-300)
    const centre = points[pick(cumulative(odds), rng.unit())]
    // Its small coordinates are mostly noise, which would hide the few that tell the parts of an event apart.
    const component = new Component(
      1 / count,
      centre.map((z) => (z * Math.abs(z)) / (1 + Math.abs(z))),
      variances
    )
    components.push(component)
    points.forEach((point, i) => (gaps[i] = Math.min(gaps[i], -component.logDensity(point))))
  }
  return new Proposal(components)
}

/** The mean and the variance of some numbers. */
const spreadOf = (xs: ReadonlyArray<number>): readonly [number, number] => {
  const mean = xs.reduce((sum, x) => sum + x, 0) / xs.length
  return [mean, xs.reduce((sum, x) => sum + (x - mean) ** 2, 0) / xs.length + 1e-3]
}

/**
 * A component for each coordinate that could be the one extreme draw, as in a maximum or a sum with heavy tails. They
 * share their figures, so they need far fewer points than as many free components would.
 */
const spiked = (points: ReadonlyArray<Point>): Proposal => {
  const { length } = points[0]
  const places = points.map(mostExtreme)
  const [usualMean, usualVariance] = spreadOf(
    points.slice(0, 500).flatMap((point, i) => [...point].toSpliced(places[i], 1))
  )
  const extremes = points.map((point, i) => point[places[i]])
  const sides = [1, -1].map((sign) => extremes.filter((z) => sign * z > 0))
  const common = sides.filter((side) => side.length > points.length / 20)
  return new Proposal(
    common.flatMap((side) => {
      const [mean, variance] = spreadOf(side)
      const withAt = (place: number, usual: number, own: number): Float64Array =>
        new Float64Array(length).fill(usual).fill(own, place, place + 1)
      return Array.from(
        { length },
        (_, i) =>
          new Component(
            1 / length / common.length,
            withAt(i, usualMean, mean),
            withAt(i, usualVariance, variance)
          )
      )
    })
  )
}

/** The mixture that best predicts the `unseen` points, which take no other part in it. */
export const fitted = (points: ReadonlyArray<Point>, unseen: ReadonlyArray<Point>, rng: Rng): Proposal => {
  const seen = { points, weights: points.map(() => 1) }
  const { length } = points[0]
  const scoreOf = (proposal: Proposal): number =>
    unseen.reduce((sum, point) => sum + proposal.logDensity(point), 0) / unseen.length
  const most = Math.min(MAX_COMPONENTS, MAX_WORK / (points.length * length))
  let best = length > 1 && length <= MAX_SPIKES ? spiked(points) : undefined
  let [bestScore, bestCount] = [best ? scoreOf(best) : -Infinity, 1]
  for (let count = 1; count === 1 || (count <= most && count <= 8 * bestCount); count *= 2) {
    let proposal = seeded(points, count, rng)
    for (let round = 0; round < ROUNDS; round++) proposal = refitted(proposal, seen)
    const score = scoreOf(proposal)
    if (!best || score > bestScore + (count > 1 ? LEAST_GAIN : -LEAST_GAIN))
      [best, bestScore, bestCount] = [proposal, score, count]
  }
  return best as Proposal
}
