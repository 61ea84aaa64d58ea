import type { Weight } from '../../numeric/weight.js'
import { corners } from './blend.js'
import { Density } from './density.js'
import { greater, lesser, type Point } from './point.js'

/** The greater, or the lesser, of two independent draws. */
export class Extreme extends Density {
  constructor(
    private readonly a: Density,
    private readonly b: Density,
    private readonly highest: boolean
  ) {
    const pick = highest ? greater : lesser
    super(pick(a.lo, b.lo), pick(a.hi, b.hi), [a, b])
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    const first = this.a.tail(x, upper)
    const second = this.b.tail(x, upper)
    // Both draws must be in the near tail, and either may be in the far one.
    return upper === this.highest ? first.add(second).sub(first.mul(second)) : first.mul(second)
  }

  protected densityInside(x: Point): Weight {
    const { a, b } = this
    const near = !this.highest
    return a
      .density(x)
      .mul(b.tail(x, near))
      .add(b.density(x).mul(a.tail(x, near)))
  }

  override kinks(): ReadonlyArray<number> {
    return [...new Set([...corners(this.a), ...corners(this.b)])].filter(
      (x) => x > this.lo.value && x < this.hi.value
    )
  }
}
