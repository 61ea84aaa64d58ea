import { invalid } from '../../errors/checks.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { logGamma } from '../../numeric/special/gamma.js'
import { logGammaTail } from '../../numeric/special/incomplete-gamma.js'
import { logPoissonTerm } from '../../numeric/special/terms.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Integer } from '../core/integer.js'
import { gammaTail } from '../core/tails.js'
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
  formula: {
    margins: (_, params) => params,
    logDensity: (f, x: number, [rate]) => f.sub(f.timesLog(x, rate), f.add(rate, f.logGamma(x + 1))),
    logTail: (f, x, [rate], upper) => gammaTail(f, x + 1, rate, !upper)
  }
}

/** The number of independent events in a period where `rate` of them are expected. */
export const poisson = (rate: Real): Measure<number> =>
  isUnknown(rate) ? dependent(family, [rate]) : primitive(new Poisson(rate), family)

class PoissonLog extends Poisson {
  constructor(private readonly logRate: number) {
    super(rateOf(logRate))
  }

  override get name(): string {
    return 'poissonLog'
  }

  override get params(): ReadonlyArray<number> {
    return [this.logRate]
  }

  override get hi(): number {
    return this.logRate === -Infinity ? 0 : Infinity
  }

  override logMass(k: number): number {
    return this.logRate < -700 ? k * this.logRate - logGamma(k + 1) : super.logMass(k)
  }
}

const rateOf = (logRate: number): number => {
  if (typeof logRate === 'number' && isRate(Math.exp(logRate))) return Math.exp(logRate)
  throw invalid('poissonLog', 'the log rate', logRate, 'a number of at most 709')
}

const logFamily: Family<number> = {
  name: 'poissonLog',
  make: (params) => new PoissonLog(params[0]),
  formula: {
    margins: () => [],
    logDensity: (f, x: number, [log]) => f.sub(f.mul(x, log), f.add(f.exp(log), f.logGamma(x + 1))),
    logTail: (f, x, [log], upper) => gammaTail(f, x + 1, f.exp(log), !upper)
  }
}

/** `poisson` of the rate e to the `logRate`: the log link of a count regression. */
export const poissonLog = (logRate: Real): Measure<number> =>
  isUnknown(logRate) ? dependent(logFamily, [logRate]) : primitive(new PoissonLog(logRate), logFamily)
