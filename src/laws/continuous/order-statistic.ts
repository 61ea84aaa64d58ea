import { type Decay, repeatedly } from '../../numeric/decay.js'
import { Weight } from '../../numeric/weight.js'
import { atLeast, binomialMass, fewerThan, type Odds } from '../discrete/binomial.js'
import { CANCELLATION, Density } from './density.js'
import { minus, plus, type Point, times } from './point.js'
import { pointOf } from './polynomial.js'

/** The `rank`-th least of `count` independent draws. */
export interface RankAmongDraws {
  readonly count: number
  readonly rank: number
}

/** A stretch of the line, by the probabilities that one draw falls below, within and above it. */
export interface Stretch {
  readonly below: Weight
  readonly within: Weight
  readonly above: Weight
}

/** The odds of a draw being below a point that splits the stretch's own mass into these two shares. */
const oddsAt = ({ below, within, above }: Stretch, lower: Weight, upper: Weight): Odds => ({
  yes: below.add(within.mul(lower)),
  no: above.add(within.mul(upper))
})

/** The rate at which the statistic's cdf grows with the cdf of one draw. */
const slope = ({ count, rank }: RankAmongDraws, odds: Odds): Weight =>
  binomialMass(count - 1, rank - 1, odds).mul(Weight.of(count))

/** The probability that the statistic falls within the stretch. */
export const rankMass = (order: RankAmongDraws, stretch: Stretch): Weight => {
  const { count, rank } = order
  const start = { yes: stretch.below, no: stretch.above.add(stretch.within) }
  const end = { yes: stretch.below.add(stretch.within), no: stretch.above }
  const reached = atLeast(count, rank, end)
  const upper = reached.toNumber() > 0.5
  const outer = upper ? fewerThan(count, rank, start) : reached
  const mass = outer.sub(upper ? fewerThan(count, rank, end) : atLeast(count, rank, start))
  if (mass.exact || outer.isZero || mass.div(outer).toNumber() > CANCELLATION) return mass
  const half = Weight.float(0.5)
  return stretch.within.mul(slope(order, oddsAt(stretch, half, half)))
}

/** The statistic, given that it falls in a stretch with no atoms, where one draw has the law `inside`. */
export class OrderStatistic extends Density {
  /** `total` is the stretch's `rankMass`. */
  constructor(
    readonly order: RankAmongDraws,
    readonly stretch: Stretch,
    readonly inside: Density,
    private readonly total: Weight
  ) {
    super(
      inside.lo,
      inside.hi,
      [inside],
      inside.error === 0 ? 0 : (inside.error * order.count) / total.toNumber()
    )
    this.isRational &&= total.exact
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    const { below, within, above } = this.stretch
    const left = within.mul(this.inside.tail(x, false))
    const right = within.mul(this.inside.tail(x, true))
    const part = upper
      ? { below: below.add(left), within: right, above }
      : { below, within: left, above: above.add(right) }
    return rankMass(this.order, part).div(this.total)
  }

  protected densityInside(x: Point): Weight {
    const odds = oddsAt(this.stretch, this.inside.tail(x, false), this.inside.tail(x, true))
    return slope(this.order, odds).mul(this.stretch.within).mul(this.inside.density(x)).div(this.total)
  }

  /** Where one draw is uniform, the statistic of n draws has the mean of a tail of that of n + 1. */
  override mean(): Point | undefined {
    const { order, stretch, inside, total } = this
    const isFlat = inside.depth === 1 && inside.polynomial()?.degree === 0
    if (!isFlat) return undefined
    const share = Weight.of(order.rank).div(Weight.of(order.count + 1))
    const level = rankMass({ count: order.count + 1, rank: order.rank + 1 }, stretch)
      .mul(share)
      .div(total)
    const along = level.sub(stretch.below).div(stretch.within)
    if (!along.exact && !(stretch.below.isZero || along.mul(stretch.within).toNumber() > 1e-3))
      return undefined
    return plus(inside.lo, times(minus(inside.hi, inside.lo), pointOf(along)))
  }

  decay(upper: boolean): Decay | undefined {
    const { count, rank } = this.order
    // With nothing beyond the stretch, all the draws on that side must be near its end too.
    const isLast = (upper ? this.stretch.above : this.stretch.below).isZero
    return repeatedly(this.inside.decay(upper), isLast ? (upper ? count - rank + 1 : rank) : 1)
  }

  override kinks(): ReadonlyArray<number> {
    return this.inside.kinks()
  }
}
