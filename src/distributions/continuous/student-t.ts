import type { Special } from '../../measure/algebra.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import { digamma, logBeta, logGammaRatio } from '../../numeric/special/gamma.js'
import { logBetaTail } from '../../numeric/special/incomplete-beta.js'
import { inverseNormalTail } from '../../numeric/special/normal.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive } from '../core/continuous.js'
import { invertTail } from '../core/invert.js'
import { Symmetric } from '../core/location-scale.js'
import { isPositive, positive } from '../core/parameters.js'
import { drawGamma, drawLogGamma } from '../draws/gamma.js'
import { drawNormal } from '../draws/normal.js'

/** Past this, z² / df is used through its logarithm, before it overflows. */
const HUGE = 1e200

/** log(1 + z² / df). */
const logSpread = (z: number, df: number): number => {
  const ratio = (z / df) * z
  return ratio < HUGE ? Math.log1p(ratio) : 2 * Math.log(Math.abs(z)) - Math.log(df)
}

const logPeak = (df: number): number => logGammaRatio(df / 2, 0.5) - 0.5 * Math.log(df * Math.PI)

class StudentT extends Symmetric {
  private readonly df: number
  private peak: number | undefined = undefined

  constructor(df: number, loc: number, scale: number) {
    super('studentT', loc, scale)
    this.df = positive('studentT', 'df', df)
  }

  override get params(): ReadonlyArray<number> {
    return [this.df, this.loc, this.scale]
  }

  get tailIndex(): number {
    return this.df
  }

  override draw(rng: Rng): number {
    const shape = this.df / 2
    const stretch =
      shape >= 1
        ? Math.sqrt(shape / drawGamma(rng, shape))
        : Math.exp((Math.log(shape) - drawLogGamma(rng, shape)) / 2)
    const x = this.loc + this.scale * drawNormal(rng) * keepPositive(stretch)
    return Math.max(-Number.MAX_VALUE, Math.min(x, Number.MAX_VALUE))
  }

  decay(): Decay {
    return powerLaw(this.df)
  }

  mean(): number | undefined {
    return this.df > 1 ? this.loc : undefined
  }

  variance(): number | undefined {
    const { df, scale } = this
    return df > 2 ? scale * scale * (df / (df - 2)) : df > 1 ? Infinity : undefined
  }

  protected standardLogDensity(z: number): number {
    return (this.peak ??= logPeak(this.df)) - ((this.df + 1) / 2) * logSpread(z, this.df)
  }

  protected logBeyond(z: number): number {
    const { df } = this
    const ratio = (z / df) * z
    if (ratio > HUGE) return -(df / 2) * logSpread(z, df) - Math.log(df) - logBeta(df / 2, 0.5)
    return logBetaTail(df / 2, 0.5, 1 / (1 + ratio), ratio / (1 + ratio), false) - Math.LN2
  }

  protected pointBeyond(p: number): number {
    const { df } = this
    const z = inverseNormalTail(p)
    return invertTail(
      new StudentT(df, 0, 1),
      p,
      true,
      Math.sqrt(df * Math.expm1(Math.min((z * z) / df, 600)))
    )
  }
}

const PEAK: Special = {
  value: ([df]) => (isPositive(df) ? logPeak(df) : NaN),
  slope: ([df]) => (df > 1e4 ? 0.25 / (df * df) : (digamma((df + 1) / 2) - digamma(df / 2) - 1 / df) / 2)
}

const UPPER_TAIL: Special = {
  value: ([df, z]) => (isPositive(df) && !Number.isNaN(z) ? new StudentT(df, 0, 1).logSf(z) : NaN),
  slope: ([df, z], log, place) =>
    place === 1 ? -Math.exp(logPeak(df) - ((df + 1) / 2) * logSpread(z, df) - log) : undefined
}

const family: Family<number> = {
  name: 'studentT',
  make: (params) => new StudentT(params[0], params[1], params[2]),
  location: 1,
  formula: {
    margins: (_, [df, , scale]) => [df, scale],
    logDensity(f, x: Real, [df, loc, scale]) {
      const spread = f.log1p(f.div(f.square(f.div(f.sub(x, loc), scale)), df))
      return f.sub(f.special(PEAK, [df]), f.add(f.mul(f.mul(f.add(df, 1), 0.5), spread), f.log(scale)))
    },
    logTail: (f, x, [df, loc, scale], upper) =>
      f.special(UPPER_TAIL, [df, f.div(upper ? f.sub(x, loc) : f.sub(loc, x), scale)])
  }
}

/** Student's t law with `df` degrees of freedom, shifted by `loc` and stretched by `scale`. */
export const studentT = (df: Real, loc: Real, scale: Real): Measure<number> =>
  isUnknown(df) || isUnknown(loc) || isUnknown(scale)
    ? dependent(family, [df, loc, scale])
    : primitive(new StudentT(df, loc, scale), family)
