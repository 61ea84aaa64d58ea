import { FLAT } from '../../distributions/continuous/uniform.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import { type Rational, ratio, toRational } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import type { Tail } from '../../numeric/cube/sample.js'
import { Density, MAX_DEGREE } from './density.js'
import { minus, negated, ONE, over, plus, type Point, pointAt, times, weightOf, ZERO } from './point.js'
import { pointOf, Polynomial } from './polynomial.js'

const MAX_TERMS = 100
const MAX_CORNERS = 256

/** A corner of the box of draws: its distance from the lowest one, and its sign by inclusion and exclusion. */
type Corner = readonly [offset: Rational, count: bigint]

const exactly = (point: Point): Rational => point.exact ?? toRational(point.value)

const cornersOf = (widths: ReadonlyArray<Point>): ReadonlyArray<Corner> | undefined => {
  const corners = new Map<string, Corner>([['0', [ratio(0), 1n]]])
  for (const width of widths) {
    for (const [offset, count] of [...corners.values()]) {
      const moved = offset.add(exactly(width))
      corners.set(String(moved), [moved, (corners.get(String(moved))?.[1] ?? 0n) - count])
    }
    if (corners.size > MAX_CORNERS) return undefined
  }
  return [...corners.values()]
}

/** The sum of independent uniform draws. Its cdf is a piecewise polynomial, and so rational. */
export class UniformSum extends Density {
  private constructor(
    lo: Point,
    hi: Point,
    readonly widths: ReadonlyArray<Point>,
    private readonly corners: ReadonlyArray<Corner>
  ) {
    super(lo, hi)
    if (widths.length === 1) this.origin = FLAT
    this.cost = 1 + corners.length
    this.isRational = [lo, ...widths].every((point) => point.exact)
  }

  /** One uniform draw. */
  static between(lo: Point, hi: Point): UniformSum {
    return new UniformSum(lo, hi, [minus(hi, lo)], [])
  }

  /** The sum of the two, unless its formula would be too long. */
  plus(other: UniformSum): UniformSum | undefined {
    const widths = [...this.widths, ...other.widths]
    const corners = widths.length <= MAX_TERMS ? cornersOf(widths) : undefined
    return corners && new UniformSum(plus(this.lo, other.lo), plus(this.hi, other.hi), widths, corners)
  }

  /** The law of scale × X + shift. It is symmetric, so a negative scale only swaps the ends. */
  affine(scale: Point, shift: Point): UniformSum {
    const size = scale.value < 0 ? negated(scale) : scale
    const ends = [this.lo, this.hi].map((end) => plus(times(end, scale), shift))
    const [lo, hi] = scale.value < 0 ? ends.reverse() : ends
    const corners = this.corners.map(([offset, count]): Corner => [offset.mul(exactly(size)), count])
    return new UniformSum(
      lo,
      hi,
      this.widths.map((width) => times(width, size)),
      corners
    )
  }

  // The alternating sum cancels badly, so it is taken in fractions even for a float answer.
  private spline(distance: Point, degree: number): Weight {
    const reach = Weight.of(exactly(distance))
    let total = Weight.ZERO
    for (const [offset, count] of this.corners) {
      const excess = reach.sub(Weight.of(offset))
      if (excess.sign > 0) total = total.add(excess.pow(degree).mul(Weight.fraction(count, 1n)))
    }
    for (const width of this.widths) total = total.div(Weight.of(exactly(width)))
    for (let factor = 2; factor <= degree; factor++) total = total.div(Weight.of(factor))
    return distance.exact && this.isRational ? total : total.toFloat()
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    const distance = upper ? minus(this.hi, x) : minus(x, this.lo)
    const count = this.widths.length
    return count === 1 ? weightOf(over(distance, this.widths[0])) : this.spline(distance, count)
  }

  protected densityInside(x: Point): Weight {
    const count = this.widths.length
    return count === 1 ? Weight.ONE.div(weightOf(this.widths[0])) : this.spline(minus(x, this.lo), count - 1)
  }

  override polynomial(): Polynomial | undefined {
    return this.widths.length === 1 ? Polynomial.power(0).over(this.widths[0]) : undefined
  }

  /** The mean of f(x + U) is a difference of its antiderivative, which is again a polynomial of x. */
  override expectation(f: Polynomial): Point | undefined {
    if (f.degree * this.widths.length > MAX_DEGREE) return undefined
    const averaged = this.widths.reduce((g, width) => {
      const integral = g.integralFrom(ZERO)
      return integral.of(Polynomial.line(ONE, width)).minus(integral).over(width)
    }, f)
    return pointOf(averaged.at(this.lo))
  }

  override quantile(tail: Tail): number {
    if (this.widths.length > 1) return super.quantile(tail)
    const distance = tail.mass * this.widths[0].value
    return tail.upper ? this.hi.value - distance : this.lo.value + distance
  }

  decay(): Decay {
    return powerLaw(this.widths.length)
  }

  override kinks(): ReadonlyArray<number> {
    return this.widths.length > 6 ? [] : this.corners.map(([offset]) => this.lo.value + offset.toNumber())
  }

  override mean(): Point {
    return over(plus(this.lo, this.hi), pointAt(2))
  }

  override variance(): number {
    return this.widths.reduce((sum, width) => sum + width.value ** 2 / 12, 0)
  }
}
