import { wholeNumber } from '../../errors/checks.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { bitLength } from '../../numeric/bigint.js'
import type { Rng } from '../../numeric/random.js'
import { logBetaTerm, logBinomialTerm } from '../../numeric/special/terms.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive } from '../core/continuous.js'
import { type Fractions, Integer, recur } from '../core/integer.js'
import { positive } from '../core/parameters.js'
import { choose, rising } from '../core/products.js'
import { logTailBySum, stepsOfWalks, type Terms } from '../core/sums.js'
import { logChoose, logRising } from '../core/tails.js'
import { isWorkable, wholeProportions } from '../core/weights.js'
import { drawBinomial } from '../draws/binomial.js'
import { drawBetaOdds } from '../draws/gamma.js'

// Bayes's rule, which holds at every p. The posterior mean keeps each factor near its peak.
const logMassAt = (k: number, n: number, a: number, b: number): number => {
  const p = keepPositive((k + a) / (n + a + b))
  const q = keepPositive((n - k + b) / (n + a + b))
  return logBinomialTerm(k, n - k, p, q) + logBetaTerm(a, b, p, q) - logBetaTerm(k + a, n - k + b, p, q)
}

class BetaBinomial extends Integer implements Terms {
  readonly hi: number
  private readonly a: number
  private readonly b: number

  constructor(n: number, a: number, b: number) {
    super()
    this.hi = wholeNumber('betaBinomial', 'n', n) + 0
    this.a = positive('betaBinomial', 'a', a)
    this.b = positive('betaBinomial', 'b', b)
  }

  get name(): string {
    return 'betaBinomial'
  }

  get params(): ReadonlyArray<number> {
    return [this.hi, this.a, this.b]
  }

  get lo(): number {
    return 0
  }

  draw(rng: Rng): number {
    const odds = keepPositive(drawBetaOdds(rng, this.a, this.b))
    return drawBinomial(rng, this.hi, odds / (1 + odds), 1 / (1 + odds))
  }

  mean(): number {
    return this.hi * (this.a / (this.a + this.b))
  }

  variance(): number {
    const total = this.a + this.b
    return this.mean() * (this.b / total) * ((total + this.hi) / (total + 1))
  }

  logMass(k: number): number {
    return logMassAt(k, this.hi, this.a, this.b)
  }

  ratio(k: number): number {
    return ((this.hi - k) * (k + this.a)) / ((k + 1) * (this.hi - k - 1 + this.b))
  }

  quantileSteps(): number {
    return stepsOfWalks(this.variance())
  }

  protected logTailAt(k: number, upper: boolean): number {
    return logTailBySum(this, k, upper)
  }

  protected fractions(from: number, to: number): Fractions | undefined {
    const whole = wholeProportions([this.a, this.b, 1])
    if (!whole) return undefined
    const [a, b, step] = whole
    const n = BigInt(this.hi)
    if (!isWorkable(this.hi * bitLength(a + b + n * step), to - from + 1)) return undefined
    const first = choose(this.hi, from) * rising(a, step, from) * rising(b, step, this.hi - from)
    const next = (term: bigint, k: bigint): bigint =>
      (term * ((n - k) * (a + k * step))) / ((k + 1n) * (b + (n - k - 1n) * step))
    return { numerators: recur(first, from, to, next), denominator: rising(a + b, step, this.hi) }
  }
}

const family: Family<number> = {
  name: 'betaBinomial',
  make: (params) => new BetaBinomial(params[0], params[1], params[2]),
  formula: {
    margins: (_, params) => params,
    logDensity(f, x: number, [size, a, b]) {
      const n = size as number
      if (x > n) return -Infinity
      return f.sub(
        f.sum(logChoose(n, x), logRising(f, a, x), logRising(f, b, n - x)),
        logRising(f, f.add(a, b), n)
      )
    }
  }
}

/** The number of successes in `n` trials that share one probability, drawn from `beta(a, b)`. */
export const betaBinomial = (n: number, a: Real, b: Real): Measure<number> =>
  isUnknown(a) || isUnknown(b)
    ? dependent(family, [wholeNumber('betaBinomial', 'n', n), a, b])
    : primitive(new BetaBinomial(n, a, b), family)
