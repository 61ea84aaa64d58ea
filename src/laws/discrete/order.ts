import type { Support } from '../../measure/distribution.js'
import { MAX_EXACT_BITS, Weight } from '../../numeric/weight.js'
import { type RankAmongDraws, rankMass, type Stretch } from '../continuous/order-statistic.js'
import { atLeast, binomialMass } from './binomial.js'
import { type Effort, spendOnPowers } from './effort.js'

/** Each weight with the totals before and after it. */
export const stretchesOf = (weights: ReadonlyArray<Weight>): Stretch[] => {
  const after = new Array<Weight>(weights.length)
  for (let i = weights.length - 1, total = Weight.ZERO; i >= 0; total = total.add(weights[i--]))
    after[i] = total
  let below = Weight.ZERO
  return weights.map((within, i) => {
    const stretch = { below, within, above: after[i] }
    below = below.add(within)
    return stretch
  })
}

/** The same law, with its values ascending or descending. */
export const sorted = (
  { values, weights }: Support<number>,
  descending: boolean = false
): Support<number> => {
  const order = [...values.keys()].sort((i, j) => (values[i] < values[j] === descending ? 1 : -1))
  return { values: order.map((i) => values[i]), weights: order.map((i) => weights[i]) }
}

const spendOnTails = (effort: Effort, tails: number, count: number, terms: number, sample: Weight): void => {
  const bits = count * sample.bits
  effort.spend(10 * tails)
  if (!sample.exact || bits > MAX_EXACT_BITS) return
  spendOnPowers(effort, 2 * tails, bits)
  effort.spendOnDigits((tails * terms * bits) / 2048)
}

/** The law of an order statistic of draws from a law whose weights share one denominator. */
export const rankLaw = (one: Support<number>, order: RankAmongDraws, effort: Effort): Support<number> => {
  const { values, weights } = sorted(one)
  const { count, rank } = order
  spendOnTails(effort, values.length, count, Math.min(rank, count - rank), weights[0])
  let reached = Weight.ZERO
  const masses = stretchesOf(weights).map((stretch) => {
    // In fractions each cdf serves two values, and the difference loses nothing.
    const before = reached
    if (before.exact)
      reached = atLeast(count, rank, { yes: stretch.below.add(stretch.within), no: stretch.above })
    return reached.exact && stretch.within.exact ? reached.sub(before) : rankMass(order, stretch)
  })
  return { values, weights: masses }
}

/** The law of the `kept` most extreme of `count` draws, most extreme first. */
export const extremesLaw = (
  one: Support<number>,
  count: number,
  kept: number,
  highest: boolean,
  effort: Effort
): Support<ReadonlyArray<number>> => {
  if (kept === 0) return { values: [[]], weights: [Weight.ONE] }
  const { values, weights } = sorted(one, highest)
  let size = 1
  for (let i = 1; i < values.length && size < Infinity; i++) size *= (kept + i) / i
  effort.reserve(size, `the ${kept} most extreme of ${count} draws`, 400 + 8 * kept)
  spendOnTails(effort, size, count, kept, weights[0])
  const stretches = stretchesOf(weights)
  const law = { values: [] as number[][], weights: [] as Weight[] }
  // `prefix` holds the values more extreme than `values[from]`; `weight` counts their places among the draws.
  const extend = (from: number, prefix: ReadonlyArray<number>, weight: Weight): void => {
    const left = count - prefix.length
    const needed = kept - prefix.length
    const open = stretches[from].within.add(stretches[from].above)
    for (let i = from; i < values.length; i++) {
      const { within, above } = stretches[i]
      const rest = within.add(above)
      const skipped = i === from ? weight : weight.mul(rest.div(open).pow(left))
      const odds = { yes: within.div(rest), no: above.div(rest) }
      const copies = (times: number): number[] => prefix.concat(new Array<number>(times).fill(values[i]))
      law.values.push(copies(needed))
      law.weights.push(skipped.mul(atLeast(left, needed, odds)))
      for (let times = 1; times < needed && i + 1 < values.length; times++)
        extend(i + 1, copies(times), skipped.mul(binomialMass(left, times, odds)))
    }
  }
  extend(0, [], Weight.ONE)
  if (!law.weights.every((weight) => weight.exact) || count * weights[0].bits > MAX_EXACT_BITS) return law
  // Every weight is a whole multiple of one path's, so all fit one denominator again.
  const path = weights[0].pow(count)
  return { values: law.values, weights: law.weights.map((weight) => weight.over(path)) }
}
