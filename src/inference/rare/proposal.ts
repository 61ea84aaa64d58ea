import { drawNormal } from '../../distributions/draws/normal.js'
import { cumulative, pick } from '../../machine/choice.js'
import type { Rng } from '../../numeric/random.js'
import type { Point } from './runs.js'

/** A normal law with independent coordinates, and its share of a mixture. */
export class Component {
  private readonly precisions: Float64Array
  private readonly logScale: number

  constructor(
    readonly share: number,
    readonly means: Float64Array,
    readonly variances: Float64Array
  ) {
    this.precisions = variances.map((variance) => 1 / variance)
    this.logScale = Math.log(share) - variances.reduce((sum, variance) => sum + Math.log(variance), 0) / 2
  }

  /** The log of its share times its density, without the powers of 2π. */
  logDensity(point: Point): number {
    const { means, precisions } = this
    let squares = 0
    for (let i = 0; i < point.length; i++)
      squares += (point[i] - means[i]) * (point[i] - means[i]) * precisions[i]
    return this.logScale - squares / 2
  }
}

/** A mixture of normal laws, from which points are drawn in place of the standard one. */
export class Proposal {
  /** Each component's share of the density at the last point that `logDensity` was asked about. */
  readonly memberships: Float64Array
  private readonly totals: ReadonlyArray<number>

  /** Their shares sum to 1. */
  constructor(readonly components: ReadonlyArray<Component>) {
    this.memberships = new Float64Array(components.length)
    this.totals = cumulative(components.map(({ share }) => share))
  }

  draw(point: Point, rng: Rng): void {
    const { means, variances } = this.components[pick(this.totals, rng.unit())]
    for (let i = 0; i < point.length; i++) point[i] = means[i] + Math.sqrt(variances[i]) * drawNormal(rng)
  }

  logDensity(point: Point): number {
    const { components, memberships } = this
    let [largest, total] = [-Infinity, 0]
    for (let k = 0; k < components.length; k++)
      largest = Math.max(largest, (memberships[k] = components[k].logDensity(point)))
    for (let k = 0; k < components.length; k++) total += memberships[k] = Math.exp(memberships[k] - largest)
    for (let k = 0; k < components.length; k++) memberships[k] /= total
    return largest + Math.log(total)
  }

  /** The log of the weight that makes up for drawing a point from here. */
  logRatio(point: Point): number {
    let squares = 0
    for (let i = 0; i < point.length; i++) squares += point[i] * point[i]
    return -squares / 2 - this.logDensity(point)
  }
}

/** The share of a proposal that is nowhere narrower than the standard law, so that weights have a variance. */
const WIDE_SHARE = 0.5

/** The components, each also in a wide form, with `others` as a share of the whole. */
export const defended = ({ components }: Proposal, others?: Proposal): Proposal => {
  const own = others ? 0.8 : 1
  return new Proposal([
    ...components.flatMap(({ share, means, variances }) => [
      new Component(own * share * (1 - WIDE_SHARE), means, variances),
      new Component(
        own * share * WIDE_SHARE,
        means,
        variances.map((variance) => Math.max(variance, 1))
      )
    ]),
    ...(others?.components ?? []).map(
      ({ share, means, variances }) => new Component((1 - own) * share, means, variances)
    )
  ])
}
