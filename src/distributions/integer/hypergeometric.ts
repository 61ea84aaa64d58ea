import { wholeNumber } from '../../errors/checks.js'
import type { Measure } from '../../measure/measure.js'
import type { Rng } from '../../numeric/random.js'
import { logBinomialTerm } from '../../numeric/special/terms.js'
import { primitive } from '../core/build.js'
import { type Fractions, Integer, recur } from '../core/integer.js'
import { choose, chooseBits } from '../core/products.js'
import { logTailBySum, stepsOfWalks, type Terms } from '../core/sums.js'
import { isWorkable } from '../core/weights.js'
import { drawIndex } from '../draws/integer.js'

/** Up to this many, drawing one by one from the urn is quicker than rejection. */
const URN_UP_TO = 32

class Hypergeometric extends Integer implements Terms {
  private logWays: number | undefined = undefined
  private logPeak: number | undefined = undefined

  constructor(
    private readonly population: number,
    private readonly successes: number,
    private readonly draws: number
  ) {
    super()
  }

  get name(): string {
    return 'hypergeometric'
  }

  get params(): ReadonlyArray<number> {
    return [this.population, this.successes, this.draws]
  }

  get lo(): number {
    return Math.max(0, this.draws - (this.population - this.successes))
  }

  get hi(): number {
    return Math.min(this.draws, this.successes)
  }

  draw(rng: Rng): number {
    if (this.lo === this.hi) return this.lo
    if (this.hi > URN_UP_TO) return this.drawByRatio(rng)
    // The law is the same with the draws and the successes swapped.
    const marked = Math.max(this.draws, this.successes)
    let hits = 0
    for (let i = 0, count = this.hi; i < count; i++)
      if (drawIndex(rng, this.population - i) < marked - hits) hits++
    return hits
  }

  /** Stadlober's ratio of uniforms. */
  private drawByRatio(rng: Rng): number {
    const mode = this.clamp(Math.floor(((this.draws + 1) * (this.successes + 1)) / (this.population + 2)))
    const logPeak = (this.logPeak ??= this.logMass(mode))
    const spread = 1.7155277699214135 * Math.sqrt(this.variance() + 0.5) + 0.8989161620588988
    for (;;) {
      const u = rng.unit()
      const k = mode + Math.floor(this.mean() - mode + 0.5 + (spread * (rng.unit() - 0.5)) / u)
      if (2 * Math.log(u) <= this.logDensity(k) - logPeak) return k
    }
  }

  mean(): number {
    return this.lo === this.hi ? this.lo : (this.draws * this.successes) / this.population
  }

  variance(): number {
    const { population, successes, draws } = this
    if (this.lo === this.hi) return 0
    return (this.mean() * (population - successes) * (population - draws)) / (population * (population - 1))
  }

  // A ratio of binomial masses, which is the same for every p. This p keeps each near its peak.
  logMass(k: number): number {
    const { population, successes, draws } = this
    const p = draws / population
    const q = (population - draws) / population
    const logWays = (this.logWays ??= logBinomialTerm(draws, population - draws, p, q))
    const others = logBinomialTerm(draws - k, population - successes - draws + k, p, q)
    return logBinomialTerm(k, successes - k, p, q) + others - logWays
  }

  ratio(k: number): number {
    const { population, successes, draws } = this
    return ((successes - k) * (draws - k)) / ((k + 1) * (population - successes - draws + k + 1))
  }

  quantileSteps(): number {
    return stepsOfWalks(this.variance())
  }

  protected logTailAt(k: number, upper: boolean): number {
    return logTailBySum(this, k, upper)
  }

  protected fractions(from: number, to: number): Fractions | undefined {
    const { population, hi: taken } = this
    const marked = Math.max(this.draws, this.successes)
    if (!isWorkable(chooseBits(population, taken), to - from + 1)) return undefined
    const [m, t, rest] = [marked, taken, population - marked - taken].map(BigInt)
    const first = choose(marked, from) * choose(population - marked, taken - from)
    return {
      numerators: recur(
        first,
        from,
        to,
        (term, k) => (term * ((m - k) * (t - k))) / ((k + 1n) * (rest + k + 1n))
      ),
      denominator: choose(population, taken)
    }
  }
}

/**
 * The successes among `draws` items taken without replacement from a `population` that holds `successes`.
 * @example
 * assert.equal(String(M.probability(M.hypergeometric(52, 4, 2), (aces) => aces === 2).rational), '1/221')
 */
export const hypergeometric = (population: number, successes: number, draws: number): Measure<number> =>
  primitive(
    new Hypergeometric(
      wholeNumber('hypergeometric', 'population', population),
      wholeNumber('hypergeometric', 'successes', successes, 0, population),
      wholeNumber('hypergeometric', 'draws', draws, 0, population)
    )
  )
