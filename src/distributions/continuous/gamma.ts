import type { ClosedFamily, Family, LikelihoodForm } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { logGamma, logGammaRatio } from '../../numeric/special/gamma.js'
import { logGammaTail } from '../../numeric/special/incomplete-gamma.js'
import { timesLog, TINY } from '../../numeric/special/logs.js'
import { inverseNormalTail } from '../../numeric/special/normal.js'
import { logGammaDensity } from '../../numeric/special/terms.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive, Positive } from '../core/continuous.js'
import { invertTail } from '../core/invert.js'
import { positive } from '../core/parameters.js'
import { gammaTail } from '../core/tails.js'
import { drawGamma, drawLogGamma } from '../draws/gamma.js'

/** Roughly where a tail of the gamma law of rate 1 has mass `p`: Wilson and Hilferty's cube, or the power law at 0. */
export const gammaGuess = (shape: number, p: number, upper: boolean): number => {
  const z = upper ? inverseNormalTail(p) : -inverseNormalTail(p)
  const cube = shape * (1 - 1 / (9 * shape) + z / (3 * Math.sqrt(shape))) ** 3
  const logLower = upper ? Math.log1p(-p) : Math.log(p)
  return Math.max(cube, Math.exp((logLower + logGammaRatio(1, shape)) / shape))
}

const logDensityAt = (x: number, shape: number, rate: number): number => {
  if (!(x >= 0)) return -Infinity
  if (rate * x > TINY) return logGammaDensity(shape, rate * x) + Math.log(rate)
  return shape * Math.log(rate) + timesLog(shape - 1, x) - logGamma(shape)
}

/** The gamma law, with parameters that have been checked. */
export class Gamma extends Positive {
  constructor(
    protected readonly alpha: number,
    private readonly rate: number
  ) {
    super()
  }

  get name(): string {
    return 'gamma'
  }

  get params(): ReadonlyArray<number> {
    return [this.alpha, this.rate]
  }

  get shape(): ClosedFamily {
    return { family: 'gamma', shape: this.alpha, rate: this.rate }
  }

  override draw(rng: Rng): number {
    const { alpha, rate } = this
    return keepPositive(
      alpha >= 0.1 ? drawGamma(rng, alpha) / rate : Math.exp(drawLogGamma(rng, alpha) - Math.log(rate))
    )
  }

  logDensity(x: number): number {
    return logDensityAt(x, this.alpha, this.rate)
  }

  decay(upper: boolean): Decay {
    return upper ? exponentialDecay(1 / this.rate) : powerLaw(this.alpha)
  }

  posterior(likelihood: LikelihoodForm): Gamma | undefined {
    if (likelihood.kind !== 'arrivals') return undefined
    return make(this.alpha + likelihood.events, this.rate + likelihood.exposure)
  }

  mean(): number {
    return this.alpha / this.rate
  }

  variance(): number {
    return this.alpha / this.rate / this.rate
  }

  protected logTail(x: number, upper: boolean): number {
    const z = this.rate * x
    return logGammaTail(this.alpha, z, upper, z < TINY ? Math.log(this.rate) + Math.log(x) : undefined)
  }

  protected invert(p: number, upper: boolean): number {
    return invertTail(this, p, upper, gammaGuess(this.alpha, p, upper) / this.rate)
  }
}

const make = (shape: number, rate: number): Gamma =>
  new Gamma(positive('gamma', 'shape', shape), positive('gamma', 'rate', rate))

const family: Family<number> = {
  name: 'gamma',
  make: (params) => make(params[0], params[1]),
  formula: {
    margins: (_, params) => params,
    logDensity: (f, x: Real, [shape, rate]) =>
      f.sub(
        f.add(f.timesLog(shape, rate), f.timesLog(f.sub(shape, 1), x)),
        f.add(f.mul(rate, x), f.logGamma(shape))
      ),
    logTail: (f, x, [shape, rate], upper) => gammaTail(f, shape, f.mul(rate, x), upper)
  }
}

/** The gamma law with mean shape / rate: for a whole `shape`, the sum of that many `exponential(rate)`. */
export const gamma = (shape: Real, rate: Real): Measure<number> =>
  isUnknown(shape) || isUnknown(rate)
    ? dependent(family, [shape, rate])
    : primitive(make(shape, rate), family)
