import { invalid } from '../../errors/checks.js'
import type { Algebra } from '../../measure/algebra.js'
import type { Family, FiniteDistribution, Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { sigmoid, softplus } from '../../numeric/special/logs.js'
import { Weight } from '../../numeric/weight.js'
import { dependent, isUnknown, primitive } from '../core/build.js'

const NAME = 'bernoulliLogit'

class BernoulliLogit implements FiniteDistribution<boolean> {
  constructor(private readonly logOdds: number) {
    if (typeof logOdds !== 'number' || Number.isNaN(logOdds))
      throw invalid(NAME, 'the log odds', logOdds, 'a number')
  }

  get kind(): 'finite' {
    return 'finite'
  }

  get name(): string {
    return NAME
  }

  get params(): ReadonlyArray<number> {
    return [this.logOdds]
  }

  get size(): number {
    return 2
  }

  draw(rng: Rng): boolean {
    return rng.unit() < sigmoid(this.logOdds)
  }

  logDensity(x: unknown): number {
    return typeof x === 'boolean' ? -softplus(x ? -this.logOdds : this.logOdds) : -Infinity
  }

  mass(x: unknown): Weight {
    return Weight.fromLog(this.logDensity(x))
  }

  support(): Support<boolean> {
    const values = [false, true].filter((x) => this.logDensity(x) > -Infinity)
    return { values, weights: values.map((x) => this.mass(x)) }
  }
}

const logMassOf = (f: Algebra, x: unknown, [logOdds]: ReadonlyArray<Real>): Real =>
  typeof x === 'boolean' ? f.neg(f.softplus(x ? f.neg(logOdds) : logOdds)) : -Infinity

const family: Family<boolean> = {
  name: NAME,
  make: (params) => new BernoulliLogit(params[0]),
  formula: { margins: () => [], logDensity: logMassOf }
}

/** `true` with probability 1 / (1 + e^−logOdds). Neither outcome's probability rounds to 0. */
export const bernoulliLogit = (logOdds: Real): Measure<boolean> =>
  isUnknown(logOdds) ? dependent(family, [logOdds]) : primitive<boolean>(new BernoulliLogit(logOdds), family)
