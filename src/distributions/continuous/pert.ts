import { invalid } from '../../errors/checks.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import type { Rational, Scalar } from '../../numeric/rational.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Continuous } from '../core/continuous.js'
import { end, isPositive } from '../core/parameters.js'
import { logBetaOf } from '../core/tails.js'
import { Beta } from './beta.js'

/** The mode counts this many times as much as either end towards the mean. */
const MODE_WEIGHT = 4

class Pert extends Continuous {
  readonly params: readonly [lo: number, mode: number, hi: number]
  private readonly width: number
  /** The laws of the distances from `lo` and from `hi`, as shares of the width. Each is precise near its own end. */
  private readonly fromLo: Beta
  private readonly fromHi: Beta

  constructor(lo: Scalar, mode: Scalar, hi: Scalar) {
    super()
    const [left, peak, right] = (this.params = [
      end('pert', 'lo', lo),
      end('pert', 'mode', mode),
      end('pert', 'hi', hi)
    ])
    this.width = right - left
    if (!isPositive(this.width))
      throw invalid('pert', 'hi', hi, `above lo, which is ${String(lo)}, by a finite width`)
    if (peak < left || peak > right) throw invalid('pert', 'mode', mode, `in [${String(lo)}, ${String(hi)}]`)
    const a = 1 + MODE_WEIGHT * ((peak - left) / this.width)
    const b = 1 + MODE_WEIGHT * ((right - peak) / this.width)
    this.fromLo = new Beta(a, b)
    this.fromHi = new Beta(b, a)
  }

  get name(): string {
    return 'pert'
  }

  override get lo(): number {
    return this.params[0]
  }

  override get hi(): number {
    return this.params[2]
  }

  override draw(rng: Rng): number {
    return Math.min(this.lo + this.width * this.fromLo.draw(rng), this.hi)
  }

  logDensity(x: number): number {
    const [law, distance] =
      x - this.lo < this.hi - x ? [this.fromLo, x - this.lo] : [this.fromHi, this.hi - x]
    return law.logDensity(distance / this.width) - Math.log(this.width)
  }

  decay(upper: boolean): Decay {
    return powerLaw(this.fromLo.params[Number(upper)])
  }

  mean(): number {
    return this.lo + this.width * this.fromLo.mean()
  }

  variance(): number {
    return this.width ** 2 * this.fromLo.variance()
  }

  protected logTail(x: number, upper: boolean): number {
    return upper
      ? this.fromHi.logCdf((this.hi - x) / this.width)
      : this.fromLo.logCdf((x - this.lo) / this.width)
  }

  protected invert(p: number, upper: boolean): number {
    return upper
      ? this.hi - this.width * this.fromHi.quantile(p)
      : this.lo + this.width * this.fromLo.quantile(p)
  }
}

const family: Family<number> = {
  name: 'pert',
  make: (params) => new Pert(params[0], params[1], params[2]),
  ends: { lo: 0, hi: 2 },
  formula: {
    margins: (f, [lo, mode, hi]) => [f.sub(mode, lo), f.sub(hi, mode)],
    logDensity(f, x: Real, [lo, mode, hi]) {
      const width = f.sub(hi, lo)
      const share = (from: Real, to: Real): Real => f.div(f.sub(to, from), width)
      const [rise, fall] = [f.mul(MODE_WEIGHT, share(lo, mode)), f.mul(MODE_WEIGHT, share(mode, hi))]
      const height = f.add(f.timesLog(rise, share(lo, x)), f.timesLog(fall, share(x, hi)))
      return f.sub(height, f.add(logBetaOf(f, f.add(rise, 1), f.add(fall, 1)), f.log(width)))
    }
  }
}

/**
 * A beta law between `lo` and `hi` that peaks at `mode`, for an estimate given as least, likeliest and most. Its mean
 * is (lo + 4 mode + hi) / 6.
 */
export const pert = (lo: Real | Rational, mode: Real | Rational, hi: Real | Rational): Measure<number> => {
  if (!isUnknown(lo) && !isUnknown(mode) && !isUnknown(hi)) return primitive(new Pert(lo, mode, hi), family)
  for (const [name, x] of Object.entries({ lo, mode, hi })) if (!isUnknown(x)) end('pert', name, x)
  return dependent(family, [lo, mode, hi], null)
}
