import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, exponentialDecay } from '../../numeric/decay.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { scaledFormula, Symmetric } from '../core/location-scale.js'

const logDensityAt = (z: number): number => -Math.abs(z) - Math.LN2

class Laplace extends Symmetric {
  decay(): Decay {
    return exponentialDecay(this.scale)
  }

  mean(): number {
    return this.loc
  }

  variance(): number {
    return 2 * this.scale * this.scale
  }

  protected standardLogDensity(z: number): number {
    return logDensityAt(z)
  }

  protected logBeyond(z: number): number {
    return -z - Math.LN2
  }

  protected pointBeyond(p: number): number {
    return -Math.log(2 * p)
  }
}

const family: Family<number> = {
  name: 'laplace',
  make: (params) => new Laplace('laplace', params[0], params[1]),
  location: 0,
  formula: /* @__PURE__ */ scaledFormula(
    (f, z) => f.sub(-Math.LN2, f.abs(z)),
    (f, z, upper) => {
      const out = upper ? z : f.neg(z)
      return f.sub(f.log1p(f.mul(-0.5, f.exp(f.min(out, 0)))), f.max(out, 0))
    }
  )
}

/** The double exponential law, with density proportional to exp(−|x − loc| / scale). */
export const laplace = (loc: Real, scale: Real): Measure<number> =>
  isUnknown(loc) || isUnknown(scale)
    ? dependent(family, [loc, scale])
    : primitive(new Laplace('laplace', loc, scale), family)
