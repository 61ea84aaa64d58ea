import { show } from '../errors/show.js'
import { binomial, law } from '../index.js'
import type { Bin, Tally } from './samples-bins.js'

/** Probabilities are widened by this share, for the rounding in them. */
const ROUNDING = 1e-9

/** The log probability of a count at least as far out as the bin's, in its direction. */
const logChance = ({ lower, upper, hits }: Bin, n: number): number => {
  const most = upper * (1 + ROUNDING)
  const least = lower * (1 - ROUNDING)
  const isHigh = hits > n * most
  if (!isHigh && hits >= n * least) return 0
  const counts = law(binomial(n, isHigh ? most : least), { weights: 'float' })
  // A tail too small for a double is mostly its first term.
  return Math.max(Math.log(isHigh ? counts.sf(hits - 1) : counts.cdf(hits)), counts.logMass(hits))
}

const figure = (x: number): number => Number(x.toPrecision(6))

/**
 * Throws unless `n` draws fit the tally's law. Each side of each bin is an exact binomial test, and they
 * share `falseAlarm` evenly, so by the union bound a right sampler fails at most that often.
 */
export const checkDraws = (draw: () => unknown, tally: Tally, n: number, falseAlarm: number): void => {
  for (let i = 1; i <= n; i++) {
    const outcome = draw()
    if (!tally.add(outcome))
      throw new Error(`assertSamplesFrom: draw ${i} was ${show(outcome)}, which is outside the support.`)
  }
  const families = tally.bins()
  const limit = Math.log(falseAlarm / (2 * families.reduce((count, bins) => count + bins.length, 0)))
  for (const bins of families) {
    const chances = bins.map((bin) => logChance(bin, n))
    const worst = chances.reduce((at, chance, i) => (chance < chances[at] ? i : at), 0)
    if (!(chances[worst] < limit)) continue
    const { label, hits, lower, upper } = bins[worst]
    const expected = (lower + upper) / 2
    throw new Error(
      `assertSamplesFrom: ${label()} came up too ${hits > n * expected ? 'often' : 'rarely'}: ${hits} times in ${n} ` +
        `draws, where its probability of ${figure(expected)} gives about ${figure(n * expected)}. ` +
        `A right sampler fails this check with probability at most ${falseAlarm}.`
    )
  }
}
