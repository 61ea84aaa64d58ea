import { type Estimate, integrate } from '../../numeric/quadrature.js'
import { Weight } from '../../numeric/weight.js'
import { binomialMass } from '../discrete/binomial.js'
import { ascending, Density } from './density.js'
import { meanOf } from './moments.js'
import { apply, invert, type Monotone } from './monotone.js'
import { OrderStatistic, rankMass, type Stretch } from './order-statistic.js'
import { minus, plus, type Point, roughly, ZERO } from './point.js'
import { restricted } from './restricted.js'
import { TooRough } from './tabulated.js'
import { transformed } from './transformed.js'
import { UniformSum } from './uniform-sum.js'

const ERROR = 2e-11

/** Two order statistics of `count` draws, given that both are draws from `law`. */
export interface RankPair {
  readonly count: number
  readonly lowerRank: number
  readonly upperRank: number
  readonly law: Density
  /**
   * The chances that a draw is from `law`, and that it is left out of both statistics. Draws are left out only of a
   * minimum and a maximum.
   */
  readonly kept: Weight
  readonly leftOut: Weight
}

const statistic = (count: number, rank: number, stretch: Stretch, law: Density): OrderStatistic =>
  new OrderStatistic({ count, rank }, stretch, law, rankMass({ count, rank }, stretch))

const fromBelow = ({ kept, leftOut }: RankPair): Stretch => ({
  below: Weight.ZERO,
  within: kept,
  above: leftOut
})
const fromAbove = ({ kept, leftOut }: RankPair): Stretch => ({
  below: leftOut,
  within: kept,
  above: Weight.ZERO
})

/** The probabilities that the two are one draw, and that they are two. They sum to that of what is given. */
export const tiesOf = (pair: RankPair): { readonly tied: Weight; readonly apart: Weight } => {
  const { count, lowerRank, upperRank, kept, leftOut } = pair
  if (lowerRank === upperRank) return { tied: Weight.ONE, apart: Weight.ZERO }
  return {
    tied: binomialMass(count, 1, { yes: kept, no: leftOut }),
    apart: rankMass({ count, rank: upperRank - lowerRank }, fromAbove(pair))
  }
}

/** The law of both, given that they are one draw. */
export const tiedLaw = (pair: RankPair): Density =>
  pair.leftOut.isZero && pair.count > 1
    ? statistic(pair.count, pair.lowerRank, fromBelow(pair), pair.law)
    : pair.law

/** The law of their distance, given that they are two draws, if those are uniform: the gaps are exchangeable. */
export const uniformGap = (pair: RankPair): Density | undefined => {
  const { count, lowerRank, upperRank, law } = pair
  if (!(law instanceof UniformSum) || law.widths.length > 1) return undefined
  return statistic(
    count,
    upperRank - lowerRank,
    fromAbove(pair),
    UniformSum.between(ZERO, minus(law.hi, law.lo))
  )
}

const image = (maps: ReadonlyArray<Monotone>, x: number): number =>
  maps.reduce((point, map) => apply(map, point), roughly(x)).value

/** The sum of a function of each, given that they are two draws. Given the lower, the upper has a closed form. */
export class RankSum extends Density {
  /** The lower's level in `law`, counted from the nearer end, and how much of its mass has the two apart. */
  private readonly level: Density
  private readonly isFromTop: boolean
  private readonly apartShare: number
  private readonly marginals: readonly [Density, Density]

  constructor(
    private readonly pair: RankPair,
    private readonly lowerMaps: ReadonlyArray<Monotone>,
    private readonly upperMaps: ReadonlyArray<Monotone>
  ) {
    const { count, lowerRank, upperRank, law } = pair
    const lower = lowerMaps.reduce(transformed, statistic(count, lowerRank, fromBelow(pair), law))
    const upper = upperMaps.reduce(transformed, statistic(count, upperRank, fromAbove(pair), law))
    // Many draws crowd against a finite end, where doubles are only so dense.
    const ends = [law.lo.value, law.hi.value].filter(Number.isFinite).map(Math.abs)
    const rounding = (count * Number.EPSILON * Math.max(0, ...ends)) / law.spread() / 8
    super(
      plus(lower.lo, upper.lo),
      plus(lower.hi, upper.hi),
      [lower, upper],
      lower.error + upper.error + ERROR + rounding
    )
    const { tied, apart } = tiesOf(pair)
    this.apartShare = apart.div(apart.add(tied)).toNumber()
    this.marginals = [lower, upper]
    this.isFromTop = 2 * lowerRank > count + 1
    const unit = UniformSum.between(roughly(0), roughly(1))
    this.level = statistic(count, this.isFromTop ? count - lowerRank + 1 : lowerRank, fromBelow(pair), unit)
  }

  /** The mean of `f` of the upper's law given the lower, at what is left of `x`. */
  private against(x: number, f: (upper: Density, rest: Point) => Weight): number {
    const { count, lowerRank, upperRank, law, kept, leftOut } = this.pair
    const { level, isFromTop, lowerMaps, upperMaps } = this
    const order = { count: count - lowerRank, rank: upperRank - lowerRank }
    const integrand = (mass: number): number => {
      const lower = law.quantile({ upper: isFromTop, mass })
      const beyond = kept.mul(Weight.float(isFromTop ? mass : 1 - mass))
      const rest = x - image(lowerMaps, lower)
      if (beyond.isZero || !(lower < law.hi.value) || !Number.isFinite(rest)) return 0
      const stretch = {
        below: leftOut.div(leftOut.add(beyond)),
        within: beyond.div(leftOut.add(beyond)),
        above: Weight.ZERO
      }
      const apart = rankMass(order, stretch)
      const upper = new OrderStatistic(order, stretch, restricted(law, roughly(lower), law.hi), apart)
      const value = f(upperMaps.reduce(transformed, upper), roughly(rest))
        .mul(apart)
        .mul(level.density(roughly(mass)))
      return value.toNumber() < Infinity ? value.toNumber() : 0
    }
    const meeting = this.marginals[1].landmarks().map((y) => {
      const lower = lowerMaps.reduceRight((point, map) => invert(map, point), roughly(x - y))
      return law.tail(lower, isFromTop).toNumber()
    })
    const accuracy = { relative: ERROR / 4, absolute: (this.error * this.apartShare) / 50 }
    const { value, error } = integrate(integrand, ascending([...level.landmarks(), ...meeting]), accuracy)
    if (!(error <= this.error * Math.max(this.apartShare, value))) throw new TooRough()
    return value / this.apartShare
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    return Weight.float(
      Math.min(
        1,
        this.against(x.value, (law, rest) => law.tail(rest, upper))
      )
    )
  }

  protected densityInside(x: Point): Weight {
    const unit = Weight.float(this.spread())
    return Weight.float(this.against(x.value, (law, rest) => law.density(rest).mul(unit))).div(unit)
  }

  override spread(): number {
    return Math.hypot(...this.marginals.map((law) => law.spread()))
  }

  decay(): undefined {
    return undefined
  }

  override estimatedMean(): Estimate | undefined {
    const { pair, apartShare } = this
    const total = (laws: ReadonlyArray<Density>): Estimate =>
      laws.map(meanOf).reduce((a, b) => ({
        value: a.value + b.value,
        error: a.error + b.error + 1e-14 * (Math.abs(a.value) + Math.abs(b.value))
      }))
    const whole = total(this.marginals)
    const tied =
      apartShare < 1
        ? total([this.lowerMaps, this.upperMaps].map((maps) => maps.reduce(transformed, pair.law)))
        : { value: 0, error: 0 }
    const value = (whole.value - (1 - apartShare) * tied.value) / apartShare
    return Number.isFinite(value) ? { value, error: (whole.error + tied.error) / apartShare } : undefined
  }
}
