import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { logGamma, logGammaRatio } from '../../numeric/special/gamma.js'
import { logComplement, logRatio, timesLog, TINY } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive, Positive } from '../core/continuous.js'
import { isPositive, positive } from '../core/parameters.js'

const ZETA_2 = 1.6449340668482264
const ZETA_3 = 1.2020569031595942
const ZETA_4 = 1.0823232337111381

const logDensityAt = (x: number, shape: number, scale: number): number => {
  if (x === 0) return timesLog(shape - 1, 0) - Math.log(scale)
  if (!isPositive(x)) return -Infinity
  const logZ = logRatio(x, scale)
  return logRatio(shape, scale) + (shape - 1) * logZ - Math.exp(shape * logZ)
}

class Weibull extends Positive {
  private readonly power: number
  private readonly scale: number

  constructor(shape: number, scale: number) {
    super()
    this.power = positive('weibull', 'shape', shape)
    this.scale = positive('weibull', 'scale', scale)
  }

  get name(): string {
    return 'weibull'
  }

  get params(): ReadonlyArray<number> {
    return [this.power, this.scale]
  }

  override draw(rng: Rng): number {
    return keepPositive(this.invert(rng.unit(), true))
  }

  logDensity(x: number): number {
    return logDensityAt(x, this.power, this.scale)
  }

  decay(upper: boolean): Decay {
    return upper ? exponentialDecay(this.scale, this.power) : powerLaw(this.power)
  }

  mean(): number {
    return this.scale * Math.exp(logGamma(1 + 1 / this.power))
  }

  variance(): number {
    const h = 1 / this.power
    // log(E X² / (E X)²), whose two terms cancel for a large shape.
    const excess =
      h < 1e-4
        ? h * h * (ZETA_2 - h * (2 * ZETA_3 - 3.5 * ZETA_4 * h))
        : logGammaRatio(1 + h, h) - logGammaRatio(1, h)
    return this.mean() ** 2 * Math.expm1(excess)
  }

  protected logTail(x: number, upper: boolean): number {
    const logHazard = this.power * logRatio(x, this.scale)
    const hazard = Math.exp(logHazard)
    return upper ? -hazard : hazard < TINY ? logHazard : logComplement(-hazard)
  }

  protected invert(p: number, upper: boolean): number {
    return this.scale * Math.exp(Math.log(upper ? -Math.log(p) : -Math.log1p(-p)) / this.power)
  }
}

const family: Family<number> = {
  name: 'weibull',
  make: (params) => new Weibull(params[0], params[1]),
  formula: {
    margins: (_, params) => params,
    logDensity(f, x: Real, [shape, scale]) {
      const logZ = f.sub(f.log(x), f.log(scale))
      const power = shape === 1 ? 0 : f.mul(f.sub(shape, 1), logZ)
      return f.sub(f.add(f.log(shape), power), f.add(f.log(scale), f.exp(f.mul(shape, logZ))))
    },
    logTail(f, x, [shape, scale], upper) {
      const logSf = f.neg(f.exp(f.mul(shape, f.sub(Math.log(x), f.log(scale)))))
      return upper ? logSf : f.logComplement(logSf)
    }
  }
}

/** The lifetime that outlasts x with probability exp(−(x / scale)^shape). */
export const weibull = (shape: Real, scale: Real): Measure<number> =>
  isUnknown(shape) || isUnknown(scale)
    ? dependent(family, [shape, scale])
    : primitive(new Weibull(shape, scale), family)
