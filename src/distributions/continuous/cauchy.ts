import type { ClosedFamily, Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { scaledFormula, Symmetric } from '../core/location-scale.js'

const logDensityAt = (z: number): number =>
  -Math.log(Math.PI) - (Math.abs(z) < 1e100 ? Math.log1p(z * z) : 2 * Math.log(Math.abs(z)))

export class Cauchy extends Symmetric {
  get shape(): ClosedFamily {
    return { family: 'cauchy', location: this.loc, scale: this.scale }
  }

  get tailIndex(): number {
    return 1
  }

  decay(): Decay {
    return powerLaw(1)
  }

  mean(): undefined {
    return undefined
  }

  variance(): undefined {
    return undefined
  }

  protected override tail(x: number, upper: boolean): number {
    return Math.atan2(this.scale, upper ? x - this.loc : this.loc - x) / Math.PI
  }

  protected standardLogDensity(z: number): number {
    return logDensityAt(z)
  }

  protected logBeyond(z: number): number {
    return Math.log(Math.atan2(1, z) / Math.PI)
  }

  protected pointBeyond(p: number): number {
    return p < 0.25 ? 1 / Math.tan(Math.PI * p) : Math.tan(Math.PI * (0.5 - p))
  }
}

export const cauchyFamily: Family<number> = {
  name: 'cauchy',
  make: (params) => new Cauchy('cauchy', params[0], params[1]),
  location: 0,
  formula: /* @__PURE__ */ scaledFormula(
    (f, z) => f.sub(-Math.log(Math.PI), f.log1p(f.square(z))),
    (f, z, upper) => f.log(f.add(0.5, f.div(f.atan(z), upper ? -Math.PI : Math.PI)))
  )
}

/** The Cauchy law with median `loc` and quartiles at loc ± scale. It has no mean. */
export const cauchy = (loc: Real, scale: Real): Measure<number> =>
  isUnknown(loc) || isUnknown(scale)
    ? dependent(cauchyFamily, [loc, scale])
    : primitive(new Cauchy('cauchy', loc, scale), cauchyFamily)
