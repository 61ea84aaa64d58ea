import { type Decay, powerLaw } from '../../numeric/decay.js'
import type { Weight } from '../../numeric/weight.js'
import type { Tail } from '../../numeric/cube/sample.js'
import { Density } from './density.js'
import { comparePoints, greater, lesser, type Point } from './point.js'
import type { Polynomial } from './polynomial.js'
import { UniformSum } from './uniform-sum.js'

/** Inverting the base law loses the digits of a level that is this small a part of the base's tail. */
const LEAST_SHARE = 1e-6

class Restricted extends Density {
  constructor(
    readonly base: Density,
    lo: Point,
    hi: Point,
    private readonly total: Weight
  ) {
    super(lo, hi, [base], base.error === 0 ? 0 : (2 * base.error) / total.toNumber())
    this.isRational &&= total.exact
    this.origin = base.origin
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    return (upper ? this.base.mass(x, this.hi) : this.base.mass(this.lo, x)).div(this.total)
  }

  protected densityInside(x: Point): Weight {
    return this.base.density(x).div(this.total)
  }

  override polynomial(): Polynomial | undefined {
    return this.base.polynomial()?.integralFrom(this.lo).withUnitAt(this.hi).derivative()
  }

  override expectation(f: Polynomial): Point | undefined {
    return this.base.expectationWithin?.(f, this.lo, this.hi) ?? super.expectation(f)
  }

  decay(upper: boolean): Decay | undefined {
    const end = this.end(upper)
    if (comparePoints(end, this.base.end(upper)) === 0) return this.base.decay(upper)
    // At a kink the density may vanish, or grow without bound.
    const isPlain = !this.base.kinks().includes(end.value) && !this.base.density(end).isZero
    return isPlain ? powerLaw(1) : undefined
  }

  override kinks(): ReadonlyArray<number> {
    return this.base.kinks().filter((x) => x > this.lo.value && x < this.hi.value)
  }

  override quantile(tail: Tail): number {
    const share = tail.mass * this.total.toNumber()
    const mass = this.base.tail(tail.upper ? this.hi : this.lo, tail.upper).toNumber() + share
    if (share < 1e-300 || share < LEAST_SHARE * mass || mass > 1 - LEAST_SHARE) return super.quantile(tail)
    return Math.min(this.hi.value, Math.max(this.lo.value, this.base.quantile({ upper: tail.upper, mass })))
  }
}

/** The law given that it falls between two points, where it has positive mass. */
export const restricted = (law: Density, from: Point, to: Point): Density => {
  if (comparePoints(from, law.lo) <= 0 && comparePoints(to, law.hi) >= 0) return law
  const lo = greater(from, law.lo)
  const hi = lesser(to, law.hi)
  if (law instanceof UniformSum && law.widths.length === 1) return UniformSum.between(lo, hi)
  const base = law instanceof Restricted ? law.base : law
  return new Restricted(base, lo, hi, base.mass(lo, hi).reduced())
}
