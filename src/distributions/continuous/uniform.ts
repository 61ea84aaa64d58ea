import { invalid } from '../../errors/checks.js'
import type { ClosedFamily, ContinuousDistribution, Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import type { Rng } from '../../numeric/random.js'
import type { Rational, Scalar } from '../../numeric/rational.js'
import { logOf } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Continuous } from '../core/continuous.js'
import { end, isPositive } from '../core/parameters.js'
import { Beta } from './beta.js'

/** What all uniform laws have in common, whatever their ends. Within [0, 1] a flat density is that of beta(1, 1). */
export const FLAT: Pick<ContinuousDistribution, 'params' | 'posterior'> = {
  params: [],
  posterior: (likelihood) => new Beta(1, 1).posterior(likelihood)
}

class Uniform extends Continuous {
  private readonly left: number
  private readonly right: number

  constructor(
    private readonly givenLo: Scalar,
    private readonly givenHi: Scalar
  ) {
    super()
    this.left = end('uniform', 'lo', givenLo)
    this.right = end('uniform', 'hi', givenHi)
    if (!isPositive(this.right - this.left)) {
      const remedy = this.left === this.right ? '; for a point mass, use dirac' : ''
      throw invalid(
        'uniform',
        'hi',
        givenHi,
        `above lo, which is ${String(givenLo)}, by a finite width${remedy}`
      )
    }
  }

  get name(): string {
    return 'uniform'
  }

  get params(): ReadonlyArray<number> {
    return [this.left, this.right]
  }

  override get lo(): number {
    return this.left
  }

  override get hi(): number {
    return this.right
  }

  get shape(): ClosedFamily {
    return { family: 'uniform', lo: this.givenLo, hi: this.givenHi }
  }

  override draw(rng: Rng): number {
    return this.left + (this.right - this.left) * rng.unit()
  }

  logDensity(x: number): number {
    return x >= this.left && x <= this.right ? 0 - Math.log(this.right - this.left) : -Infinity
  }

  decay(): Decay {
    return powerLaw(1)
  }

  mean(): number {
    return this.left / 2 + this.right / 2
  }

  variance(): number {
    return (this.right - this.left) ** 2 / 12
  }

  protected override tail(x: number, upper: boolean): number {
    return (upper ? this.right - x : x - this.left) / (this.right - this.left)
  }

  protected logTail(x: number, upper: boolean): number {
    return logOf(this.tail(x, upper), this.tail(x, !upper))
  }

  protected invert(p: number, upper: boolean): number {
    const distance = p * (this.right - this.left)
    return upper ? this.right - distance : this.left + distance
  }
}

const family: Family<number> = {
  name: 'uniform',
  make: (params) => new Uniform(params[0], params[1]),
  ends: { lo: 0, hi: 1 },
  formula: {
    margins: (f, [lo, hi]) => [f.sub(hi, lo)],
    logDensity: (f, _, [lo, hi]) => f.neg(f.log(f.sub(hi, lo))),
    logTail: (f, x, [lo, hi], upper) =>
      f.log(f.max(f.min(f.div(upper ? f.sub(hi, x) : f.sub(x, lo), f.sub(hi, lo)), 1), 0))
  }
}

/**
 * The continuous uniform law between `lo` and `hi`. Its probabilities are fractions where the ends are.
 * @example
 * assert.equal(M.law(M.uniform(0, 4)).cdf(1), 0.25)
 */
export const uniform = (lo: Real | Rational, hi: Real | Rational): Measure<number> => {
  if (!isUnknown(lo) && !isUnknown(hi)) return primitive(new Uniform(lo, hi), family)
  if (!isUnknown(lo)) end('uniform', 'lo', lo)
  if (!isUnknown(hi)) end('uniform', 'hi', hi)
  return dependent(family, [lo, hi], null)
}
