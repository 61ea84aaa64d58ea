import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { digamma } from '../../numeric/special/gamma.js'
import { over } from '../../numeric/special/logs.js'
import { logGammaDensity } from '../../numeric/special/terms.js'
import { dependent, isUnknown, outsideSupport, primitive } from '../core/build.js'
import { isPositive, positive } from '../core/parameters.js'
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
  gradient(x, params, out) {
    const shape = params[0] / 2
    if (!isPositive(shape)) return NaN
    if (!(x >= 0)) return outsideSupport(out, 1)
    out[0] = over(shape - 1, x) - 0.5
    out[1] = (Math.log(x / 2) - digamma(shape)) / 2
    return logGammaDensity(shape, x / 2) - Math.LN2
  }
}

/** The law of a sum of `df` squared standard normals. `df` need not be whole. */
export const chiSquared = (df: Real): Measure<number> =>
  isUnknown(df) ? dependent(family, [df]) : primitive(new ChiSquared(df), family)
