import type { ClosedFamily, Family, LikelihoodForm } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { logComplement, TINY } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Positive } from '../core/continuous.js'
import { positive } from '../core/parameters.js'
import { Gamma } from './gamma.js'

class Exponential extends Positive {
  private readonly rate: number

  constructor(rate: number) {
    super()
    this.rate = positive('exponential', 'rate', rate)
  }

  get name(): string {
    return 'exponential'
  }

  get params(): ReadonlyArray<number> {
    return [this.rate]
  }

  get shape(): ClosedFamily {
    return { family: 'gamma', shape: 1, rate: this.rate }
  }

  override draw(rng: Rng): number {
    return -Math.log(rng.unit()) / this.rate
  }

  logDensity(x: number): number {
    return x >= 0 ? Math.log(this.rate) - this.rate * x : -Infinity
  }

  decay(upper: boolean): Decay {
    return upper ? exponentialDecay(1 / this.rate) : powerLaw(1)
  }

  posterior(likelihood: LikelihoodForm): Gamma | undefined {
    return new Gamma(1, this.rate).posterior(likelihood)
  }

  mean(): number {
    return 1 / this.rate
  }

  variance(): number {
    return 1 / (this.rate * this.rate)
  }

  protected override tail(x: number, upper: boolean): number {
    return upper ? Math.exp(-this.rate * x) : -Math.expm1(-this.rate * x)
  }

  protected logTail(x: number, upper: boolean): number {
    const z = this.rate * x
    return upper ? -z : z < TINY ? Math.log(this.rate) + Math.log(x) : logComplement(-z)
  }

  protected invert(p: number, upper: boolean): number {
    return -(upper ? Math.log(p) : Math.log1p(-p)) / this.rate
  }
}

const family: Family<number> = {
  name: 'exponential',
  make: (params) => new Exponential(params[0]),
  likelihoodForm: ({ count, total }) => ({ kind: 'arrivals', events: count, exposure: total }),
  formula: {
    margins: (_, params) => params,
    logDensity: (f, x: Real, [rate]) => f.sub(f.log(rate), f.mul(rate, x)),
    logTail: (f, x, [rate], upper) => (upper ? f.mul(rate, -x) : f.logComplement(f.mul(rate, -x)))
  }
}

/** The wait for an event that comes at `rate` per unit of time. Its mean is 1 / rate. */
export const exponential = (rate: Real): Measure<number> =>
  isUnknown(rate) ? dependent(family, [rate]) : primitive(new Exponential(rate), family)
