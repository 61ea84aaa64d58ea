import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay, exponentiated } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { LOG_ROOT_TWO_PI } from '../../numeric/special/logs.js'
import { inverseNormalTail, logNormalTail, normalTail } from '../../numeric/special/normal.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive, Positive } from '../core/continuous.js'
import { finite, width } from '../core/parameters.js'
import { drawNormal } from '../draws/normal.js'

class LogNormal extends Positive {
  private readonly mu: number
  private readonly sigma: number

  constructor(mu: number, sigma: number) {
    super()
    this.mu = finite('logNormal', 'mu', mu)
    this.sigma = width('logNormal', 'sigma', sigma)
  }

  get name(): string {
    return 'logNormal'
  }

  get params(): ReadonlyArray<number> {
    return [this.mu, this.sigma]
  }

  override draw(rng: Rng): number {
    return keepPositive(Math.exp(this.mu + this.sigma * drawNormal(rng)))
  }

  logDensity(x: number): number {
    if (!(x > 0)) return -Infinity
    const logX = Math.log(x)
    const z = (logX - this.mu) / this.sigma
    return -0.5 * z * z - logX - Math.log(this.sigma) - LOG_ROOT_TWO_PI
  }

  decay(): Decay {
    return exponentiated(exponentialDecay(Math.SQRT2 * this.sigma, 2))
  }

  mean(): number {
    return Math.exp(this.mu + this.sigma ** 2 / 2)
  }

  variance(): number {
    return Math.exp(2 * (this.mu + this.sigma ** 2)) * -Math.expm1(-(this.sigma ** 2))
  }

  protected override tail(x: number, upper: boolean): number {
    return normalTail((Math.log(x) - this.mu) / (upper ? this.sigma : -this.sigma))
  }

  protected logTail(x: number, upper: boolean): number {
    return logNormalTail((Math.log(x) - this.mu) / (upper ? this.sigma : -this.sigma))
  }

  protected invert(p: number, upper: boolean): number {
    return Math.exp(this.mu + (upper ? this.sigma : -this.sigma) * inverseNormalTail(p))
  }
}

const family: Family<number> = {
  name: 'logNormal',
  make: (params) => new LogNormal(params[0], params[1]),
  formula: {
    margins: (_, [, sigma]) => [sigma],
    logDensity(f, x: Real, [mu, sigma]) {
      if (x === 0) return -Infinity
      const z = f.div(f.sub(f.log(x), mu), sigma)
      return f.sub(f.mul(-0.5, f.square(z)), f.sum(f.log(x), f.log(sigma), LOG_ROOT_TWO_PI))
    },
    logTail: (f, x, [mu, sigma], upper) =>
      f.logNormalTail(f.mul(f.div(f.sub(f.log(x), mu), sigma), upper ? 1 : -1))
  }
}

/** The law of exp(X), where X is `normal(mu, sigma)`. Its median is exp(mu). */
export const logNormal = (mu: Real, sigma: Real): Measure<number> =>
  isUnknown(mu) || isUnknown(sigma)
    ? dependent(family, [mu, sigma])
    : primitive(new LogNormal(mu, sigma), family)
