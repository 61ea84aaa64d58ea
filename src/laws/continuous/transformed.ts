import type { ClosedFamily } from '../../measure/distribution.js'
import { type Decay } from '../../numeric/decay.js'
import type { Estimate } from '../../numeric/quadrature.js'
import type { Weight } from '../../numeric/weight.js'
import type { Tail } from '../../numeric/cube/sample.js'
import { Density, MAX_DEGREE, type ScaledProduct } from './density.js'
import {
  apply,
  asPolynomial,
  decayUnder,
  inverseSlope,
  invert,
  isIncreasing,
  isSameMap,
  type Monotone
} from './monotone.js'
import { negated, ONE, over, type Point, roughly, ZERO } from './point.js'
import { Polynomial } from './polynomial.js'
import { type Rounding, roundingAt, thresholdOf } from './threshold.js'
import { UniformSum } from './uniform-sum.js'

class Transformed extends Density {
  constructor(
    private readonly base: Density,
    private readonly map: Monotone
  ) {
    const [lo, hi] = isIncreasing(map) ? [base.lo, base.hi] : [base.hi, base.lo]
    super(apply(map, lo), apply(map, hi), [base])
    this.isRational &&=
      map.kind === 'affine' && map.scale.exact !== undefined && map.shift.exact !== undefined
  }

  override get closedFamily(): ClosedFamily | undefined {
    const { map } = this
    const member = this.base.closedFamily
    if (map.kind !== 'affine' || !member || member.family === 'uniform') return undefined
    const [scale, shift] = [map.scale.value, map.shift.value]
    if (member.family === 'gamma')
      return scale > 0 && shift === 0 ? { ...member, rate: member.rate / scale } : undefined
    return { ...member, location: member.location * scale + shift, scale: member.scale * Math.abs(scale) }
  }

  protected tailInside(y: Point, upper: boolean): Weight {
    return this.base.tail(invert(this.map, y), upper === isIncreasing(this.map))
  }

  protected densityInside(y: Point): Weight {
    const x = invert(this.map, y)
    // At the image of 0 both factors are limits, so they are taken at one point beside it.
    const at = y.value === 0 && this.map.kind === 'power' ? roughly(Number.MIN_VALUE) : y
    return this.base.density(at === y ? x : invert(this.map, at)).mul(inverseSlope(this.map, at))
  }

  override quantile({ upper, mass }: Tail): number {
    return this.image(this.base.quantile({ upper: upper === isIncreasing(this.map), mass }))
  }

  decay(upper: boolean): Decay | undefined {
    const side = upper === isIncreasing(this.map)
    const [decay, end] = [this.base.decay(side), this.base.end(side)]
    // An end that is infinite only because it overflowed has no tail.
    const hasOverflowed =
      !Number.isFinite(this.end(upper).value) && Number.isFinite(end.value) && end.value !== 0
    return decay && !hasOverflowed ? decayUnder(this.map, end, decay) : undefined
  }

  override terms(): ReadonlyArray<Density> {
    const { map } = this
    const terms = map.kind === 'affine' ? this.base.terms() : []
    if (map.kind !== 'affine' || terms.length < 2) return [this]
    return terms.map((term, i) => transformed(term, i === 0 ? map : { ...map, shift: ZERO }))
  }

  override asProduct(): ScaledProduct | undefined {
    const { base, map } = this
    if (map.kind === 'exp') {
      const terms = base.terms()
      return terms.length > 1
        ? { factors: terms.map((term) => transformed(term, map)), scale: 1, shift: 0 }
        : undefined
    }
    const inner = base.asProduct?.()
    if (inner && map.kind === 'affine')
      return { ...inner, scale: inner.scale * map.scale.value, shift: this.image(inner.shift) }
    if (!inner || map.kind !== 'power' || inner.shift !== 0) return undefined
    return {
      factors: inner.factors.map((factor) => transformed(factor, map)),
      scale: this.image(inner.scale),
      shift: 0
    }
  }

  override roundingAt(y: Point): Rounding {
    const maps = [this.map]
    let { base } = this
    for (; base instanceof Transformed; base = base.base) maps.unshift(base.map)
    return roundingAt(thresholdOf(maps, y), base, base.lo, base.hi)
  }

  override isSameAs(other: Density): boolean {
    return other instanceof Transformed && isSameMap(this.map, other.map) && this.base.isSameAs(other.base)
  }

  override kinks(): ReadonlyArray<number> {
    return this.base.kinks().map((x) => this.image(x))
  }

  override polynomial(): Polynomial | undefined {
    const { map } = this
    if (map.kind !== 'affine') return undefined
    const inverse = Polynomial.line(over(ONE, map.scale), ZERO).of(Polynomial.line(ONE, negated(map.shift)))
    return this.base
      .polynomial()
      ?.of(inverse)
      .over(map.scale.value < 0 ? negated(map.scale) : map.scale)
  }

  override expectation(f: Polynomial): Point | undefined {
    const inner = asPolynomial(this.map)
    return inner && inner.degree * f.degree <= MAX_DEGREE ? this.base.expectation(f.of(inner)) : undefined
  }

  override mean(): Point | undefined {
    if (this.map.kind !== 'affine') return super.mean()
    const mean = this.base.mean()
    return mean && apply(this.map, mean)
  }

  override estimatedMean(): Estimate | undefined {
    const { map } = this
    if (map.kind !== 'affine') return undefined
    const mean = this.base.estimatedMean?.()
    return mean && { value: this.image(mean.value), error: mean.error * Math.abs(map.scale.value) }
  }

  override variance(): number | undefined {
    if (this.map.kind !== 'affine') return super.variance()
    const variance = this.base.variance()
    return variance === undefined ? undefined : variance * this.map.scale.value * this.map.scale.value
  }

  private image(x: number): number {
    return apply(this.map, roughly(x)).value
  }
}

/** The law of a monotone map of a draw. */
export const transformed = (law: Density, map: Monotone): Density =>
  law instanceof UniformSum && map.kind === 'affine'
    ? law.affine(map.scale, map.shift)
    : new Transformed(law, map)
