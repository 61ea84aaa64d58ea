import { invalid } from '../../errors/checks.js'
import type { Measure } from '../../measure/measure.js'
import type { Rng } from '../../numeric/random.js'
import { logOf } from '../../numeric/special/logs.js'
import { Weight } from '../../numeric/weight.js'
import { primitive } from '../core/build.js'
import { Integer } from '../core/integer.js'
import { drawIndex } from '../draws/integer.js'

const SAFE_RULE = 'a whole number between -2^53 and 2^53'

class UniformInt extends Integer {
  constructor(
    readonly lo: number,
    readonly hi: number
  ) {
    super()
  }

  get name(): string {
    return 'uniformInt'
  }

  get params(): ReadonlyArray<number> {
    return [this.lo, this.hi]
  }

  private get count(): number {
    return this.hi - this.lo + 1
  }

  draw(rng: Rng): number {
    return this.lo + drawIndex(rng, this.hi - this.lo + 1)
  }

  mean(): number {
    return this.lo / 2 + this.hi / 2
  }

  variance(): number {
    return ((this.count - 1) * (this.count + 1)) / 12
  }

  override masses(from: number, to: number, exact: boolean): ReadonlyArray<Weight> {
    const mass = exact ? Weight.fraction(1n, BigInt(this.count)) : Weight.float(1 / this.count)
    return new Array<Weight>(Math.max(0, to - from + 1)).fill(mass)
  }

  override exactMass(from: number, to: number): Weight {
    const inside = Math.min(Math.floor(to), this.hi) - Math.max(Math.ceil(from), this.lo) + 1
    return inside > 0 ? Weight.fraction(BigInt(inside), BigInt(this.count)) : Weight.ZERO
  }

  protected fractions(): undefined {
    return undefined
  }

  logMass(): number {
    return -Math.log(this.count)
  }

  protected override tail(x: number, upper: boolean): number {
    return (upper ? this.hi - Math.floor(x) : Math.floor(x) - this.lo + 1) / this.count
  }

  protected logTailAt(k: number, upper: boolean): number {
    return logOf(this.tail(k, upper), this.tail(k, !upper))
  }

  // Both tails are correctly rounded here, so a level needs no tolerance.
  protected override pointAt(p: number, upper: boolean): number {
    const holds = (k: number): boolean => (upper ? this.sf(k) <= p : this.cdf(k) >= p)
    let k = this.clamp(upper ? this.hi - Math.floor(p * this.count) : this.lo + Math.floor(p * this.count))
    while (!holds(k)) k++
    while (k > this.lo && holds(k - 1)) k--
    return k
  }
}

/**
 * A whole number from `lo` to `hi`, both included, each equally likely. There may be up to 2^53 of them.
 * @example
 * assert.equal(String(M.probability(M.uniformInt(1, 6), (face) => face > 4).rational), '1/3')
 */
export const uniformInt = (lo: number, hi: number): Measure<number> => {
  if (!Number.isSafeInteger(lo)) throw invalid('uniformInt', 'lo', lo, SAFE_RULE)
  if (!Number.isSafeInteger(hi)) throw invalid('uniformInt', 'hi', hi, SAFE_RULE)
  if (hi < lo || hi - lo > Number.MAX_SAFE_INTEGER)
    throw invalid('uniformInt', 'hi', hi, `at least lo, which is ${lo}, and less than 2^53 above it`)
  return primitive(new UniformInt(lo + 0, hi + 0))
}
