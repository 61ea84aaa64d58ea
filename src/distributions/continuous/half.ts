import type { Formula } from '../../measure/algebra.js'
import type { ContinuousDistribution, Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { ico } from '../../sets/index.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive } from '../core/continuous.js'
import { width } from '../core/parameters.js'
import { TruncatedContinuous } from '../truncate/continuous.js'
import { cauchyFamily } from './cauchy.js'
import { normalFamily } from './normal.js'

/** A family of laws that are symmetric about their first parameter, and what is needed of its positive half. */
interface Whole {
  readonly name: string
  readonly parameter: string
  readonly family: Family<number>
  /** Of the half, at scale 1. */
  readonly mean: number
  readonly variance: number | undefined
}

class Half extends TruncatedContinuous {
  private readonly law: ContinuousDistribution

  constructor(
    private readonly whole: Whole,
    private readonly scale: number
  ) {
    const law = whole.family.make([0, width(whole.name, whole.parameter, scale)]) as ContinuousDistribution
    super(law, ico(0, Infinity), [{ from: 0, to: Infinity }], whole.family)
    this.law = law
  }

  override get name(): string {
    return this.whole.name
  }

  override get params(): ReadonlyArray<number> {
    return [this.scale]
  }

  override draw(rng: Rng): number {
    return keepPositive(Math.abs(this.law.draw(rng)))
  }

  override logDensity(x: number): number {
    return x >= 0 ? this.law.logDensity(x) + Math.LN2 : -Infinity
  }

  override mean(): number {
    return this.whole.mean * this.scale
  }

  override variance(): number | undefined {
    return this.whole.variance === undefined ? undefined : this.whole.variance * this.scale ** 2
  }
}

const familyOf = (whole: Whole): Family<number> => {
  const formula = whole.family.formula as Required<Formula>
  return {
    name: whole.name,
    make: (params) => new Half(whole, params[0]),
    formula: {
      margins: (_, params) => params,
      logDensity: (f, x, [scale]) => f.add(formula.logDensity(f, x, [0, scale]), Math.LN2),
      logTail(f, x, [scale], upper) {
        const logSf = f.add(formula.logTail(f, x, [0, scale], true), Math.LN2)
        return upper ? logSf : f.logComplement(logSf)
      }
    }
  }
}

const memberOf = (family: Family<number>, scale: Real): Measure<number> =>
  isUnknown(scale) ? dependent(family, [scale]) : primitive(family.make([scale]), family)

const halfNormals = /* @__PURE__ */ (() =>
  familyOf({
    name: 'halfNormal',
    parameter: 'sd',
    family: normalFamily,
    mean: Math.sqrt(2 / Math.PI),
    variance: 1 - 2 / Math.PI
  }))()

const halfCauchys = /* @__PURE__ */ familyOf({
  name: 'halfCauchy',
  parameter: 'scale',
  family: cauchyFamily,
  mean: Infinity,
  variance: undefined
})

/** The size of a draw from `normal(0, sd)`: a prior for a scale. */
export const halfNormal = (sd: Real): Measure<number> => memberOf(halfNormals, sd)

/** The size of a draw from `cauchy(0, scale)`, whose median is `scale`: a prior for a scale that may be far larger. */
export const halfCauchy = (scale: Real): Measure<number> => memberOf(halfCauchys, scale)
