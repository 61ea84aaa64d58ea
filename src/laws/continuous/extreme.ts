import { type Decay, jointly, slower } from '../../numeric/decay.js'
import type { Weight } from '../../numeric/weight.js'
import { corners } from './blend.js'
import { Density, MAX_DEGREE } from './density.js'
import { comparePoints, greater, lesser, type Point } from './point.js'
import type { Polynomial } from './polynomial.js'

const MAX_POLYNOMIAL_DEPTH = 8

/** The greater, or the lesser, of two independent draws. */
export class Extreme extends Density {
  private readonly areTwins: boolean

  constructor(
    private readonly a: Density,
    private readonly b: Density,
    private readonly highest: boolean
  ) {
    const pick = highest ? greater : lesser
    const areTwins = a.isSameAs(b)
    super(pick(a.lo, b.lo), pick(a.hi, b.hi), areTwins ? [a] : [a, b], a.error + b.error)
    this.areTwins = areTwins
  }

  override isSameAs(other: Density): boolean {
    if (!(other instanceof Extreme) || other.highest !== this.highest) return false
    return (
      this === other ||
      (this.a.isSameAs(other.a) && ((this.areTwins && other.areTwins) || this.b.isSameAs(other.b)))
    )
  }

  /** What `ask` says of each draw. It asks once if they have one law, or a knockout would cost 2 to its depth. */
  private ofBoth<T>(ask: (law: Density) => T): readonly [T, T] {
    const first = ask(this.a)
    return [first, this.areTwins ? first : ask(this.b)]
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    const [first, second] = this.ofBoth((law) => law.tail(x, upper))
    // Both draws must be in the near tail, and either may be in the far one.
    return upper === this.highest ? first.add(second).sub(first.mul(second)) : first.mul(second)
  }

  protected densityInside(x: Point): Weight {
    const densities = this.ofBoth((law) => law.density(x))
    const nearTails = this.ofBoth((law) => law.tail(x, !this.highest))
    return densities[0].mul(nearTails[1]).add(densities[1].mul(nearTails[0]))
  }

  override polynomial(): Polynomial | undefined {
    const { a, b, highest } = this
    const haveSameEnds = comparePoints(a.lo, b.lo) === 0 && comparePoints(a.hi, b.hi) === 0
    if (!haveSameEnds || this.depth > MAX_POLYNOMIAL_DEPTH) return undefined
    const [first, second] = this.ofBoth((law) => law.polynomial()?.integralFrom(law.end(!highest)))
    if (!first || !second || first.degree + second.degree > MAX_DEGREE) return undefined
    const slope = first.times(second).derivative()
    return highest ? slope : slope.negated()
  }

  decay(upper: boolean): Decay | undefined {
    const decays = this.ofBoth((law) => law.decay(upper))
    const reaching = decays.filter((_, i) => [this.a, this.b][i].end(upper).value === this.end(upper).value)
    return reaching.reduce(upper === this.highest ? slower : jointly)
  }

  override kinks(): ReadonlyArray<number> {
    return [...new Set(this.ofBoth(corners).flat())].filter((x) => x > this.lo.value && x < this.hi.value)
  }
}
