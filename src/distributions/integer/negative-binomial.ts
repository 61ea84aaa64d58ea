import { invalid } from '../../errors/checks.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { compareScalars, type Rational, type Scalar } from '../../numeric/rational.js'
import { logBetaTail } from '../../numeric/special/incomplete-beta.js'
import { logOf } from '../../numeric/special/logs.js'
import { logBetaTerm } from '../../numeric/special/terms.js'
import { Weight } from '../../numeric/weight.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { type Fractions, Integer, recur } from '../core/integer.js'
import { complement, isCount, positive, probability } from '../core/parameters.js'
import { choose } from '../core/products.js'
import { betaTail, logRising } from '../core/tails.js'
import { isWorkable } from '../core/weights.js'
import { drawGamma } from '../draws/gamma.js'
import { drawPoisson } from '../draws/poisson.js'

const logMassAt = (k: number, r: number, p: number, q: number): number =>
  k === 0 ? r * logOf(p, q) : logBetaTerm(r, k, p, q) - Math.log(k)

/** The failures before the r-th success. */
export class NegativeBinomial extends Integer {
  private readonly r: number
  protected readonly p: number
  protected readonly q: number

  constructor(
    readonly name: string,
    r: number,
    protected readonly given: Scalar
  ) {
    super()
    this.r = positive(name, 'r', r)
    this.p = typeof given === 'number' ? given : probability(name, 'p', given)
    if (!(this.p > 0 && this.p <= 1)) throw invalid(name, 'p', given, 'in (0, 1]')
    this.q = complement(given)
  }

  get params(): ReadonlyArray<number> {
    return [this.r, this.p]
  }

  get lo(): number {
    return 0
  }

  get hi(): number {
    return this.q === 0 && compareScalars(this.given, 1) === 0 ? 0 : Infinity
  }

  draw(rng: Rng): number {
    return drawPoisson(rng, Math.min((drawGamma(rng, this.r) * this.q) / this.p, Number.MAX_VALUE))
  }

  mean(): number {
    return (this.r * this.q) / this.p
  }

  variance(): number {
    return this.mean() / this.p
  }

  logMass(k: number): number {
    return logMassAt(k, this.r, this.p, this.q)
  }

  protected logTailAt(k: number, upper: boolean): number {
    return logBetaTail(this.r, k + 1, this.p, this.q, upper)
  }

  protected fractions(from: number, to: number): Fractions | undefined {
    const { exact, numerator: a, denominator: d, bits } = Weight.of(this.given)
    if (!exact || !isCount(this.r) || !isWorkable(bits * (this.r + to), to - from + 1)) return undefined
    const r = BigInt(this.r)
    const b = d - a
    const first = choose(from + this.r - 1, from) * a ** r * b ** BigInt(from) * d ** BigInt(to - from)
    return {
      numerators: recur(first, from, to, (term, k) => (term * ((k + r) * b)) / ((k + 1n) * d)),
      denominator: d ** (r + BigInt(to))
    }
  }
}

const family: Family<number> = {
  name: 'negativeBinomial',
  make: (params) => new NegativeBinomial('negativeBinomial', params[0], params[1]),
  likelihoodForm: ({ place, params: [r], count, total }) =>
    place === 1 ? { kind: 'trials', successes: count * r, failures: total } : undefined,
  formula: {
    margins: (f, [r, p]) => [r, p, f.sub(1, p)],
    logDensity: (f, x: number, [r, p]) =>
      f.sub(f.sum(logRising(f, r, x), f.timesLog(r, p), f.timesLog(x, f.sub(1, p))), f.logGamma(x + 1)),
    logTail: (f, x, [r, p], upper) => betaTail(f, r, x + 1, p, upper)
  }
}

/** The number of failures before the `r`-th success, in trials with probability `p`. `r` need not be whole. */
export const negativeBinomial = (r: Real, p: Real | Rational): Measure<number> =>
  isUnknown(r) || isUnknown(p)
    ? dependent(family, [r, p])
    : primitive(new NegativeBinomial('negativeBinomial', r, p), family)
