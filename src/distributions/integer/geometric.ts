import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import type { Rational, Scalar } from '../../numeric/rational.js'
import { logComplement, logOf } from '../../numeric/special/logs.js'
import { Weight } from '../../numeric/weight.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { NegativeBinomial } from './negative-binomial.js'

class Geometric extends NegativeBinomial {
  constructor(p: Scalar) {
    super('geometric', 1, p)
  }

  override get params(): ReadonlyArray<number> {
    return [this.p]
  }

  override draw(rng: Rng): number {
    return Math.floor(Math.min(Math.log(rng.unit()) / logOf(this.q, this.p), Number.MAX_VALUE))
  }

  override logMass(k: number): number {
    return logOf(this.p, this.q) + (k === 0 ? 0 : k * logOf(this.q, this.p))
  }

  override exactMass(from: number, to: number): Weight | undefined {
    const first = Math.max(Math.ceil(from), 0)
    if (first > to || first === Infinity) return Weight.ZERO
    const q = Weight.ONE.sub(Weight.of(this.given))
    const mass = q.pow(first).sub(to === Infinity ? Weight.ZERO : q.pow(Math.floor(to) + 1))
    return mass.exact ? mass : undefined
  }

  protected override logTailAt(k: number, upper: boolean): number {
    const logUpper = (k + 1) * logOf(this.q, this.p)
    return upper ? logUpper : logComplement(logUpper)
  }
}

const family: Family<number> = {
  name: 'geometric',
  make: (params) => new Geometric(params[0]),
  likelihoodForm: ({ count, total }) => ({ kind: 'trials', successes: count, failures: total }),
  formula: {
    margins: (f, [p]) => [p, f.sub(1, p)],
    logDensity: (f, x: number, [p]) => f.add(f.log(p), f.timesLog(x, f.sub(1, p))),
    logTail(f, x, [p], upper) {
      const logSf = f.timesLog(x + 1, f.sub(1, p))
      return upper ? logSf : f.logComplement(logSf)
    }
  }
}

/** The number of failures before the first success, in trials with probability `p`. It starts at 0. */
export const geometric = (p: Real | Rational): Measure<number> =>
  isUnknown(p) ? dependent(family, [p]) : primitive(new Geometric(p), family)
