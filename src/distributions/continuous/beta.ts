import type { Family, LikelihoodForm } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { logBeta } from '../../numeric/special/gamma.js'
import { logBetaTail } from '../../numeric/special/incomplete-beta.js'
import { timesLog } from '../../numeric/special/logs.js'
import { inverseNormalTail } from '../../numeric/special/normal.js'
import { logBetaTerm } from '../../numeric/special/terms.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive, Positive } from '../core/continuous.js'
import { invertTail } from '../core/invert.js'
import { positive } from '../core/parameters.js'
import { betaTail, logBetaOf } from '../core/tails.js'
import { drawBetaOdds } from '../draws/gamma.js'

const BELOW_ONE = 0.9999999999999999

const logDensityAt = (x: number, a: number, b: number): number => {
  if (x > 0 && x < 1) return logBetaTerm(a, b, x, 1 - x) - Math.log(x) - Math.log1p(-x)
  return x === 0 || x === 1 ? timesLog(a - 1, x) + timesLog(b - 1, 1 - x) - logBeta(a, b) : -Infinity
}

/** The beta law. */
export class Beta extends Positive {
  private readonly a: number
  private readonly b: number

  constructor(a: number, b: number) {
    super()
    this.a = positive('beta', 'a', a)
    this.b = positive('beta', 'b', b)
  }

  get name(): string {
    return 'beta'
  }

  get params(): ReadonlyArray<number> {
    return [this.a, this.b]
  }

  get powers(): { successes: number; failures: number } {
    return { successes: this.a - 1, failures: this.b - 1 }
  }

  override get hi(): number {
    return 1
  }

  // A draw that would round to an end stays inside, where the density is finite.
  override draw(rng: Rng): number {
    const odds = keepPositive(drawBetaOdds(rng, this.a, this.b))
    return odds < 1 ? odds / (1 + odds) : Math.min(1 - 1 / (1 + odds), BELOW_ONE)
  }

  logDensity(x: number): number {
    return logDensityAt(x, this.a, this.b)
  }

  decay(upper: boolean): Decay {
    return powerLaw(upper ? this.b : this.a)
  }

  posterior(likelihood: LikelihoodForm): Beta | undefined {
    if (likelihood.kind !== 'trials') return undefined
    return new Beta(this.a + likelihood.successes, this.b + likelihood.failures)
  }

  mean(): number {
    return this.a / (this.a + this.b)
  }

  variance(): number {
    const total = this.a + this.b
    return (this.mean() * (this.b / total)) / (total + 1)
  }

  protected logTail(x: number, upper: boolean): number {
    return logBetaTail(this.a, this.b, x, 1 - x, upper)
  }

  // Doubles are dense only near 0, so a point above 1/2 is found in the mirrored law.
  protected invert(p: number, upper: boolean): number {
    const atHalf = this.tail(0.5, upper)
    const isLeft = upper ? p >= atHalf : p <= atHalf
    return isLeft ? this.invertLeft(p, upper) : 1 - new Beta(this.b, this.a).invertLeft(p, !upper)
  }

  private invertLeft(p: number, upper: boolean): number {
    const { a, b } = this
    const byPower = Math.exp(((upper ? Math.log1p(-p) : Math.log(p)) + Math.log(a) + logBeta(a, b)) / a)
    const byNormal = this.mean() + (upper ? 1 : -1) * inverseNormalTail(p) * Math.sqrt(this.variance())
    return invertTail(this, p, upper, Math.min(0.5, a < 1 ? byPower : Math.max(byPower, byNormal)), 1)
  }
}

const family: Family<number> = {
  name: 'beta',
  make: (params) => new Beta(params[0], params[1]),
  formula: {
    margins: (_, params) => params,
    logDensity: (f, x: Real, [a, b]) =>
      f.sub(f.add(f.timesLog(f.sub(a, 1), x), f.timesLog(f.sub(b, 1), f.sub(1, x))), logBetaOf(f, a, b)),
    logTail: (f, x, [a, b], upper) => betaTail(f, a, b, x, upper)
  }
}

/** The beta law on (0, 1), with mean a / (a + b). */
export const beta = (a: Real, b: Real): Measure<number> =>
  isUnknown(a) || isUnknown(b) ? dependent(family, [a, b]) : primitive(new Beta(a, b), family)
