import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay, logged } from '../../numeric/decay.js'
import { logComplement, TINY } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { LocationScale, scaledFormula } from '../core/location-scale.js'

const EULER_GAMMA = 0.5772156649015329

const logDensityAt = (z: number): number => -z - Math.exp(-z)

class Gumbel extends LocationScale {
  decay(upper: boolean): Decay {
    return upper ? exponentialDecay(this.scale) : logged(exponentialDecay(1))
  }

  mean(): number {
    return this.loc + EULER_GAMMA * this.scale
  }

  variance(): number {
    return (Math.PI * this.scale) ** 2 / 6
  }

  protected standardLogDensity(z: number): number {
    return logDensityAt(z)
  }

  protected standardLogTail(z: number, upper: boolean): number {
    const hazard = Math.exp(-z)
    return !upper ? -hazard : hazard < TINY ? -z : logComplement(-hazard)
  }

  protected standardPoint(p: number, upper: boolean): number {
    return -Math.log(upper ? -Math.log1p(-p) : -Math.log(p))
  }
}

const family: Family<number> = {
  name: 'gumbel',
  make: (params) => new Gumbel('gumbel', params[0], params[1]),
  location: 0,
  formula: /* @__PURE__ */ scaledFormula(
    (f, z) => f.neg(f.add(z, f.exp(f.neg(z)))),
    (f, z, upper) => {
      const logCdf = f.neg(f.exp(f.neg(z)))
      return upper ? f.logComplement(logCdf) : logCdf
    }
  )
}

/** The law of a maximum of many draws, with cdf exp(−exp(−(x − loc) / scale)). */
export const gumbel = (loc: Real, scale: Real): Measure<number> =>
  isUnknown(loc) || isUnknown(scale)
    ? dependent(family, [loc, scale])
    : primitive(new Gumbel('gumbel', loc, scale), family)
