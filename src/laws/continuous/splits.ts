import { Weight } from '../../numeric/weight.js'
import { binomialMass, binomialMasses } from '../discrete/binomial.js'
import type { Effort } from '../discrete/effort.js'
import type { Density } from './density.js'
import { OrderStatistic, type RankAmongDraws, type Stretch } from './order-statistic.js'
import type { Point } from './point.js'

const MAX_TERMS = 400_000

/** A draw as an order statistic of draws that have the law `inside` between two points. */
export interface Ranked {
  readonly order: RankAmongDraws
  readonly stretch: Stretch
  readonly inside: Density
}

/** A law between two points as an order statistic, where it is one. A single draw is its own. */
export const asRanked = (law: Density, lo: Point, hi: Point): Ranked => {
  if (!(law instanceof OrderStatistic))
    return {
      order: { count: 1, rank: 1 },
      stretch: { below: Weight.ZERO, within: Weight.ONE, above: Weight.ZERO },
      inside: law
    }
  const { order, inside, stretch } = law
  const part = (mass: Weight): Weight => stretch.within.mul(mass)
  const [below, above] = [
    stretch.below.add(part(inside.tail(lo, false))),
    stretch.above.add(part(inside.tail(hi, true)))
  ]
  return { order, inside, stretch: { below, within: part(inside.mass(lo, hi)), above } }
}

/**
 * `splits[m][j]` is the probability that just j of m fresh draws from a stretch fall below the statistic, given
 * that it lies there. Every order of the draws in the stretch is equally likely, so this is a sum over how many
 * of the statistic's own draws are there, on each side of it. Nothing if that sum is too long.
 */
export const splitsBy = (
  { order: { count, rank }, stretch }: Ranked,
  most: number,
  effort: Effort
): Weight[][] | undefined => {
  const terms = rank * (count - rank + 1) * (most + 1)
  if (terms + most ** 2 > MAX_TERMS) return undefined
  effort.spend(20 * (terms + most ** 2))
  const { below, within, above } = stretch
  const exact = below.exact && within.exact && above.exact
  const fraction = (top: number, bottom: number): Weight =>
    Weight.of(top, exact).div(Weight.of(bottom, exact))
  const inStretch = (draws: number, outside: Weight): Weight[] =>
    binomialMasses(draws, { yes: within.div(within.add(outside)), no: outside.div(within.add(outside)) })
  const [lower, upper] = [inStretch(rank - 1, below), inStretch(count - rank, above)]
  const half = { yes: fraction(1, 2), no: fraction(1, 2) }
  /** The integral of u^p (1 − u)^q over [0, 1]. */
  const integral = (p: number, q: number): Weight =>
    half.yes
      .pow(p + q)
      .div(binomialMass(p + q, p, half))
      .mul(fraction(1, p + q + 1))
  let row = new Array<Weight>(most + 1).fill(Weight.ZERO)
  lower.forEach((left, p) =>
    upper.forEach((right, q) => {
      let term = left
        .mul(right)
        .mul(integral(p, q + most))
        .reduced()
      for (let j = 0; j <= most && !term.isZero; j++) {
        if (exact) effort.spendOnDigits(30 * term.cost)
        row[j] = row[j].add(term)
        if (j < most) term = term.mul(fraction((most - j) * (p + j + 1), (j + 1) * (q + most - j))).reduced()
      }
    })
  )
  const total = Weight.sum(row)
  row = row.map((weight) => weight.div(total).reduced())
  const splits = [row]
  // Leaving one of the m draws out at random gives the split of m − 1.
  for (let m = most; m > 0; m--) {
    const longer = row
    row = longer.slice(1).map((next, j) =>
      longer[j]
        .mul(fraction(m - j, m))
        .add(next.mul(fraction(j + 1, m)))
        .reduced()
    )
    splits.push(row)
  }
  return splits.reverse()
}
