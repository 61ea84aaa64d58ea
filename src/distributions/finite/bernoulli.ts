import type { Family, FiniteDistribution, Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import type { Rational, Scalar } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { probability } from '../core/parameters.js'

const BOTH: ReadonlyArray<boolean> = [false, true]

class Bernoulli implements FiniteDistribution<boolean> {
  private readonly p: number
  private fractions: Support<boolean> | undefined = undefined

  constructor(private readonly given: Scalar) {
    this.p = probability('bernoulli', 'p', given)
  }

  get kind(): 'finite' {
    return 'finite'
  }

  get name(): string {
    return 'bernoulli'
  }

  get params(): ReadonlyArray<number> {
    return [this.p]
  }

  get size(): number {
    return 2
  }

  draw(rng: Rng): boolean {
    return rng.unit() < this.p
  }

  logDensity(x: unknown): number {
    if (typeof this.given !== 'number') return this.mass(x, true).log()
    return x === true ? Math.log(this.p) : x === false ? Math.log1p(-this.p) : -Infinity
  }

  mass(x: unknown, exact: boolean): Weight {
    if (typeof x !== 'boolean') return Weight.ZERO
    if (!exact && typeof this.given === 'number') return Weight.float(x ? this.p : 1 - this.p)
    const success = Weight.of(this.given)
    const mass = x ? success : Weight.ONE.sub(success)
    return exact ? mass : mass.toFloat()
  }

  support(exact: boolean): Support<boolean> {
    return exact ? (this.fractions ??= this.list(true)) : this.list(false)
  }

  private list(exact: boolean): Support<boolean> {
    const success = this.mass(true, exact)
    const failure = success.exact ? Weight.ONE.sub(success) : this.mass(false, exact)
    if (success.isZero) return { values: [false], weights: [failure] }
    if (failure.isZero) return { values: [true], weights: [success] }
    return { values: BOTH, weights: [failure, success] }
  }
}

const family: Family<boolean> = {
  name: 'bernoulli',
  make: (params) => new Bernoulli(params[0]),
  likelihoodForm: ({ count, total }) => ({ kind: 'trials', successes: total, failures: count - total }),
  formula: {
    margins: (f, [p]) => [p, f.sub(1, p)],
    logDensity: (f, x, [p]) => (typeof x === 'boolean' ? f.log(x ? p : f.sub(1, p)) : -Infinity),
    options: (f, [p]) => BOTH.map((x) => [x, f.log(x ? p : f.sub(1, p))])
  }
}

/**
 * `true` with probability `p`, and otherwise `false`.
 * @example
 * assert.equal(String(M.probability(M.bernoulli(1 / 3), (heads) => !heads).rational), '2/3')
 */
export const bernoulli = (p: Real | Rational): Measure<boolean> =>
  isUnknown(p) ? dependent(family, [p]) : primitive<boolean>(new Bernoulli(p), family)
