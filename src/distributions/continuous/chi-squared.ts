import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { positive } from '../core/parameters.js'
import { gammaTail } from '../core/tails.js'
import { Gamma } from './gamma.js'

class ChiSquared extends Gamma {
  constructor(df: number) {
    super(positive('chiSquared', 'df', df) / 2, 0.5)
  }

  override get name(): string {
    return 'chiSquared'
  }

  override get params(): ReadonlyArray<number> {
    return [2 * this.alpha]
  }
}

const family: Family<number> = {
  name: 'chiSquared',
  make: (params) => new ChiSquared(params[0]),
  formula: {
    margins: (_, params) => params,
    logDensity(f, x: Real, [df]) {
      const shape = f.mul(df, 0.5)
      return f.sub(
        f.timesLog(f.sub(shape, 1), x),
        f.sum(f.mul(x, 0.5), f.mul(shape, Math.LN2), f.logGamma(shape))
      )
    },
    logTail: (f, x, [df], upper) => gammaTail(f, f.mul(df, 0.5), x / 2, upper)
  }
}

/** The law of a sum of `df` squared standard normals. `df` need not be whole. */
export const chiSquared = (df: Real): Measure<number> =>
  isUnknown(df) ? dependent(family, [df]) : primitive(new ChiSquared(df), family)
