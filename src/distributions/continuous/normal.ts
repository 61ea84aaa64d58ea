import type { ClosedFamily, Family, LikelihoodForm } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { LOG_ROOT_TWO_PI } from '../../numeric/special/logs.js'
import { inverseNormalTail, logNormalTail, normalTail } from '../../numeric/special/normal.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Continuous } from '../core/continuous.js'
import { finite, width } from '../core/parameters.js'
import { drawNormal } from '../draws/normal.js'

export class Normal extends Continuous {
  private readonly mu: number
  private readonly sd: number

  constructor(mean: number, sd: number) {
    super()
    this.mu = finite('normal', 'mean', mean)
    this.sd = width('normal', 'sd', sd)
  }

  get name(): string {
    return 'normal'
  }

  get params(): ReadonlyArray<number> {
    return [this.mu, this.sd]
  }

  get shape(): ClosedFamily {
    return { family: 'normal', location: this.mu, scale: this.sd }
  }

  override draw(rng: Rng): number {
    return this.mu + this.sd * drawNormal(rng)
  }

  logDensity(x: number): number {
    const z = (x - this.mu) / this.sd
    return -0.5 * z * z - Math.log(this.sd) - LOG_ROOT_TWO_PI
  }

  decay(): Decay {
    return exponentialDecay(Math.SQRT2 * this.sd, 2)
  }

  posterior(likelihood: LikelihoodForm): Normal | undefined {
    if (likelihood.kind !== 'reading') return undefined
    const { mu, sd } = this
    const { centre, noise } = likelihood
    // Shares of the joint spread, since the square of either scale could overflow.
    const spread = Math.hypot(sd, noise)
    const mean = mu * (noise / spread) ** 2 + centre * (sd / spread) ** 2
    return new Normal(mean, Math.min(sd, noise) * (Math.max(sd, noise) / spread))
  }

  mean(): number {
    return this.mu
  }

  variance(): number {
    return this.sd * this.sd
  }

  protected override tail(x: number, upper: boolean): number {
    return normalTail((upper ? x - this.mu : this.mu - x) / this.sd)
  }

  protected logTail(x: number, upper: boolean): number {
    return logNormalTail((upper ? x - this.mu : this.mu - x) / this.sd)
  }

  protected invert(p: number, upper: boolean): number {
    return this.mu + (upper ? this.sd : -this.sd) * inverseNormalTail(p)
  }
}

export const normalFamily: Family<number> = {
  name: 'normal',
  make: (params) => new Normal(params[0], params[1]),
  location: 0,
  normalMeans: () => 1,
  likelihoodForm: ({ place, params: [, sd], count, total }) =>
    place === 0 ? { kind: 'reading', centre: total / count, noise: sd / Math.sqrt(count) } : undefined,
  formula: {
    margins: (_, [, sd]) => [sd],
    logDensity: (f, x: Real, [mean, sd]) =>
      f.sub(f.mul(-0.5, f.square(f.div(f.sub(x, mean), sd))), f.add(f.log(sd), LOG_ROOT_TWO_PI)),
    logTail: (f, x, [mean, sd], upper) => f.logNormalTail(f.div(upper ? f.sub(x, mean) : f.sub(mean, x), sd))
  }
}

/**
 * The normal law with this mean and standard deviation.
 * @example
 * assert.equal(M.law(M.normal(100, 15)).quantile(0.975).toFixed(1), '129.4')
 */
export const normal = (mean: Real, sd: Real): Measure<number> =>
  isUnknown(mean) || isUnknown(sd)
    ? dependent(normalFamily, [mean, sd])
    : primitive(new Normal(mean, sd), normalFamily)
