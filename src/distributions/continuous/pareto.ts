import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { logComplement, logRatio } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Continuous, keepPositive } from '../core/continuous.js'
import { positive } from '../core/parameters.js'

class Pareto extends Continuous {
  private readonly scale: number
  readonly tailIndex: number

  constructor(scale: number, shape: number) {
    super()
    this.scale = positive('pareto', 'scale', scale)
    this.tailIndex = positive('pareto', 'shape', shape)
  }

  get name(): string {
    return 'pareto'
  }

  get params(): ReadonlyArray<number> {
    return [this.scale, this.tailIndex]
  }

  override get lo(): number {
    return this.scale
  }

  override draw(rng: Rng): number {
    return keepPositive(this.invert(rng.unit(), true))
  }

  logDensity(x: number): number {
    return x >= this.scale ? logRatio(this.tailIndex, x) + this.logTail(x, true) : -Infinity
  }

  decay(upper: boolean): Decay {
    return powerLaw(upper ? this.tailIndex : 1)
  }

  mean(): number {
    const shape = this.tailIndex
    return shape > 1 ? this.scale * (shape / (shape - 1)) : Infinity
  }

  variance(): number {
    const shape = this.tailIndex
    return shape > 2 ? (this.scale / (shape - 1)) ** 2 * (shape / (shape - 2)) : Infinity
  }

  protected logTail(x: number, upper: boolean): number {
    const logUpper = -this.tailIndex * logRatio(x, this.scale)
    return upper ? logUpper : logComplement(logUpper)
  }

  protected invert(p: number, upper: boolean): number {
    const logFactor = -(upper ? Math.log(p) : Math.log1p(-p)) / this.tailIndex
    // The factor can overflow where its product with a small scale does not.
    return logFactor < 700 ? this.scale * Math.exp(logFactor) : Math.exp(logFactor + Math.log(this.scale))
  }
}

const family: Family<number> = {
  name: 'pareto',
  make: (params) => new Pareto(params[0], params[1]),
  ends: { lo: 0 },
  formula: {
    margins: (_, params) => params,
    logDensity: (f, x: Real, [scale, shape]) =>
      f.sub(f.add(f.log(shape), f.timesLog(shape, scale)), f.timesLog(f.add(shape, 1), x)),
    logTail(f, x, [scale, shape], upper) {
      const logSf = x > 0 ? f.mul(shape, f.min(f.sub(f.log(scale), Math.log(x)), 0)) : 0
      return upper ? logSf : f.logComplement(logSf)
    }
  }
}

/** The power law that starts at `scale`, and exceeds x with probability (scale / x)^shape. */
export const pareto = (scale: Real, shape: Real): Measure<number> =>
  isUnknown(scale) || isUnknown(shape)
    ? dependent(family, [scale, shape])
    : primitive(new Pareto(scale, shape), family)
