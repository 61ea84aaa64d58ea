import { invalid } from '../../errors/checks.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { logGammaTail } from '../../numeric/special/incomplete-gamma.js'
import { over } from '../../numeric/special/logs.js'
import { logPoissonTerm } from '../../numeric/special/terms.js'
import { dependent, isUnknown, outsideSupport, primitive } from '../core/build.js'
import { Integer } from '../core/integer.js'
import { isCount } from '../core/parameters.js'
import { drawPoisson } from '../draws/poisson.js'

const isRate = (rate: number): boolean => Number.isFinite(rate) && rate >= 0

class Poisson extends Integer {
  constructor(private readonly rate: number) {
    super()
    if (!isRate(rate)) throw invalid('poisson', 'rate', rate, 'a finite number of at least 0')
  }

  get name(): string {
    return 'poisson'
  }

  get params(): ReadonlyArray<number> {
    return [this.rate]
  }

  get lo(): number {
    return 0
  }

  get hi(): number {
    return this.rate === 0 ? 0 : Infinity
  }

  draw(rng: Rng): number {
    return drawPoisson(rng, this.rate)
  }

  mean(): number {
    return this.rate
  }

  variance(): number {
    return this.rate
  }

  logMass(k: number): number {
    return logPoissonTerm(k, this.rate)
  }

  protected logTailAt(k: number, upper: boolean): number {
    return logGammaTail(k + 1, this.rate, !upper)
  }

  protected fractions(): undefined {
    return undefined
  }
}

const family: Family<number> = {
  name: 'poisson',
  make: (params) => new Poisson(params[0]),
  likelihoodForm: ({ count, total }) => ({ kind: 'arrivals', events: total, exposure: count }),
  gradient(x, params, out) {
    const rate = params[0]
    if (!isRate(rate)) return NaN
    if (!isCount(x)) return outsideSupport(out, 1)
    out[0] = 0
    out[1] = over(x, rate) - 1
    return logPoissonTerm(x, rate)
  }
}

/** The number of independent events in a period where `rate` of them are expected. */
export const poisson = (rate: Real): Measure<number> =>
  isUnknown(rate) ? dependent(family, [rate]) : primitive(new Poisson(rate), family)
