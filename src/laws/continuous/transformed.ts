import type { Shape } from '../../measure/distribution.js'
import type { Weight } from '../../numeric/weight.js'
import type { Tail } from '../../numeric/cube/sample.js'
import { Density } from './density.js'
import { apply, inverseSlope, invert, isIncreasing, type Monotone } from './monotone.js'
import { type Point, roughly } from './point.js'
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

  override get shape(): Shape | undefined {
    const { map } = this
    const { shape } = this.base
    if (map.kind !== 'affine' || !shape || shape.family === 'uniform') return undefined
    const [scale, shift] = [map.scale.value, map.shift.value]
    if (shape.family === 'gamma')
      return scale > 0 && shift === 0 ? { ...shape, rate: shape.rate / scale } : undefined
    return { ...shape, location: shape.location * scale + shift, scale: shape.scale * Math.abs(scale) }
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

  override kinks(): ReadonlyArray<number> {
    return this.base.kinks().map((x) => this.image(x))
  }

  override mean(): Point | undefined {
    const mean = this.map.kind === 'affine' ? this.base.mean() : undefined
    return mean && apply(this.map, mean)
  }

  override variance(): number | undefined {
    if (this.map.kind !== 'affine') return undefined
    const variance = this.base.variance()
    return variance === undefined ? undefined : variance * this.map.scale.value ** 2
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
