import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { logGamma } from '../../numeric/special/gamma.js'
import { logGammaTail } from '../../numeric/special/incomplete-gamma.js'
import { logRatio, TINY } from '../../numeric/special/logs.js'
import { logPoissonTerm } from '../../numeric/special/terms.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive, Positive } from '../core/continuous.js'
import { invertTail } from '../core/invert.js'
import { isPositive, positive } from '../core/parameters.js'
import { gammaTail } from '../core/tails.js'
import { drawGamma, drawLogGamma } from '../draws/gamma.js'
import { gammaGuess } from './gamma.js'

const logDensityAt = (x: number, shape: number, scale: number): number => {
  if (!isPositive(x)) return -Infinity
  if (scale / x > TINY) return logPoissonTerm(shape, scale / x) + logRatio(shape, x)
  return shape * logRatio(scale, x) - logGamma(shape) - Math.log(x)
}

class InverseGamma extends Positive {
  private readonly alpha: number
  private readonly scale: number

  constructor(shape: number, scale: number) {
    super()
    this.alpha = positive('inverseGamma', 'shape', shape)
    this.scale = positive('inverseGamma', 'scale', scale)
  }

  get name(): string {
    return 'inverseGamma'
  }

  get params(): ReadonlyArray<number> {
    return [this.alpha, this.scale]
  }

  get tailIndex(): number {
    return this.alpha
  }

  override draw(rng: Rng): number {
    const { alpha, scale } = this
    return keepPositive(
      alpha >= 0.1 ? scale / drawGamma(rng, alpha) : Math.exp(Math.log(scale) - drawLogGamma(rng, alpha))
    )
  }

  logDensity(x: number): number {
    return logDensityAt(x, this.alpha, this.scale)
  }

  decay(upper: boolean): Decay {
    return upper ? powerLaw(this.alpha) : exponentialDecay(1 / this.scale)
  }

  mean(): number {
    return this.alpha > 1 ? this.scale / (this.alpha - 1) : Infinity
  }

  variance(): number {
    return this.alpha > 2 ? this.mean() ** 2 / (this.alpha - 2) : Infinity
  }

  protected logTail(x: number, upper: boolean): number {
    return logGammaTail(this.alpha, this.scale / x, !upper, logRatio(this.scale, x))
  }

  protected invert(p: number, upper: boolean): number {
    return invertTail(this, p, upper, this.scale / gammaGuess(this.alpha, p, !upper))
  }
}

const family: Family<number> = {
  name: 'inverseGamma',
  make: (params) => new InverseGamma(params[0], params[1]),
  formula: {
    margins: (_, params) => params,
    logDensity: (f, x: Real, [shape, scale]) =>
      x === 0
        ? -Infinity
        : f.sub(
            f.timesLog(shape, scale),
            f.sum(f.timesLog(f.add(shape, 1), x), f.div(scale, x), f.logGamma(shape))
          ),
    logTail: (f, x, [shape, scale], upper) => gammaTail(f, shape, f.div(scale, x), !upper)
  }
}

/** The law of 1 / X, where X is `gamma(shape, scale)`. */
export const inverseGamma = (shape: Real, scale: Real): Measure<number> =>
  isUnknown(shape) || isUnknown(scale)
    ? dependent(family, [shape, scale])
    : primitive(new InverseGamma(shape, scale), family)
