import { wholeNumber } from '../../errors/checks.js'
import type { Algebra } from '../../measure/algebra.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { compareScalars, type Rational, type Scalar } from '../../numeric/rational.js'
import { logBetaTail } from '../../numeric/special/incomplete-beta.js'
import { logBinomialTerm } from '../../numeric/special/terms.js'
import { Weight } from '../../numeric/weight.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { type Fractions, Integer, recur } from '../core/integer.js'
import { complement, probability } from '../core/parameters.js'
import { choose } from '../core/products.js'
import { betaTail, logChoose, upTo } from '../core/tails.js'
import { isWorkable } from '../core/weights.js'
import { drawBinomial } from '../draws/binomial.js'

class Binomial extends Integer {
  private readonly n: number
  private readonly p: number
  private readonly q: number

  constructor(
    n: number,
    private readonly given: Scalar
  ) {
    super()
    this.n = wholeNumber('binomial', 'n', n) + 0
    this.p = probability('binomial', 'p', given)
    this.q = complement(given)
  }

  get name(): string {
    return 'binomial'
  }

  get params(): ReadonlyArray<number> {
    return [this.n, this.p]
  }

  get lo(): number {
    return this.q === 0 && compareScalars(this.given, 1) === 0 ? this.n : 0
  }

  get hi(): number {
    return this.p === 0 && compareScalars(this.given, 0) === 0 ? 0 : this.n
  }

  draw(rng: Rng): number {
    return drawBinomial(rng, this.n, this.p, this.q)
  }

  mean(): number {
    return this.n * this.p
  }

  variance(): number {
    return this.n * this.p * this.q
  }

  logMass(k: number): number {
    return logBinomialTerm(k, this.n - k, this.p, this.q)
  }

  protected logTailAt(k: number, upper: boolean): number {
    return logBetaTail(k + 1, this.n - k, this.p, this.q, !upper)
  }

  protected fractions(from: number, to: number): Fractions | undefined {
    const { exact, numerator: a, denominator, bits } = Weight.of(this.given)
    if (!exact || !isWorkable(bits * this.n, to - from + 1)) return undefined
    const n = BigInt(this.n)
    const b = denominator - a
    const first = choose(this.n, from) * a ** BigInt(from) * b ** (n - BigInt(from))
    return {
      numerators: recur(first, from, to, (term, k) => (term * ((n - k) * a)) / ((k + 1n) * b)),
      denominator: denominator ** n
    }
  }
}

const logMassOf = (f: Algebra, x: number, [n, p]: ReadonlyArray<Real>): Real =>
  x > (n as number)
    ? -Infinity
    : f.sum(logChoose(n as number, x), f.timesLog(x, p), f.timesLog(f.sub(n, x), f.sub(1, p)))

const family: Family<number> = {
  name: 'binomial',
  make: (params) => new Binomial(params[0], params[1]),
  likelihoodForm: ({ place, params: [n], count, total }) =>
    place === 1 ? { kind: 'trials', successes: total, failures: count * n - total } : undefined,
  formula: {
    margins: (f, [, p]) => [p, f.sub(1, p)],
    logDensity: logMassOf,
    logTail: (f, x, [n, p], upper) =>
      x < (n as number) ? betaTail(f, x + 1, f.sub(n, x), p, !upper) : upper ? -Infinity : 0,
    options: (f, params) => upTo(params[0] as number, (x) => logMassOf(f, x, params))
  }
}

/**
 * The number of successes in `n` independent trials, each with probability `p`.
 * @example
 * assert.equal(String(M.probability(M.binomial(4, 0.5), (heads) => heads === 2).rational), '3/8')
 */
export const binomial = (n: number, p: Real | Rational): Measure<number> =>
  isUnknown(p)
    ? dependent(family, [wholeNumber('binomial', 'n', n), p])
    : primitive(new Binomial(n, p), family)
