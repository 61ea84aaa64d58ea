import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay } from '../../numeric/decay.js'
import { softplus } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { scaledFormula, Symmetric } from '../core/location-scale.js'

const logDensityAt = (z: number): number => -Math.abs(z) - 2 * softplus(-Math.abs(z))

class Logistic extends Symmetric {
  decay(): Decay {
    return exponentialDecay(this.scale)
  }

  mean(): number {
    return this.loc
  }

  variance(): number {
    return (Math.PI * this.scale) ** 2 / 3
  }

  protected standardLogDensity(z: number): number {
    return logDensityAt(z)
  }

  protected logBeyond(z: number): number {
    return -softplus(z)
  }

  protected pointBeyond(p: number): number {
    return p < 0.25 ? Math.log1p(-p) - Math.log(p) : Math.log1p((1 - 2 * p) / p)
  }
}

const family: Family<number> = {
  name: 'logistic',
  make: (params) => new Logistic('logistic', params[0], params[1]),
  location: 0,
  formula: /* @__PURE__ */ scaledFormula(
    (f, z) => f.sub(z, f.mul(2, f.softplus(z))),
    (f, z, upper) => f.neg(f.softplus(upper ? z : f.neg(z)))
  )
}

/** The law whose cdf is 1 / (1 + exp(−(x − loc) / scale)). */
export const logistic = (loc: Real, scale: Real): Measure<number> =>
  isUnknown(loc) || isUnknown(scale)
    ? dependent(family, [loc, scale])
    : primitive(new Logistic('logistic', loc, scale), family)
