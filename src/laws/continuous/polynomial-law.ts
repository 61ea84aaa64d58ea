import { type Decay, powerLaw, raised, slower, stretched } from '../../numeric/decay.js'
import { Weight } from '../../numeric/weight.js'
import { Density, MAX_DEGREE } from './density.js'
import { greater, lesser, type Point, pointKey, roughly } from './point.js'
import { pointOf, Polynomial } from './polynomial.js'

/** A law whose density is one polynomial between two finite ends. */
export class PolynomialLaw extends Density {
  private readonly tails: readonly [below: Polynomial, above: Polynomial]
  private readonly shape: Polynomial

  /** `shape` is proportional to the density. */
  constructor(lo: Point, hi: Point, shape: Polynomial) {
    super(lo, hi)
    const below = shape.integralFrom(lo).withUnitAt(hi)
    this.tails = [below, Polynomial.power(0).minus(below)]
    this.shape = below.derivative()
    this.isRational = below.isExact
    this.cost = 10 + shape.degree
  }

  override get signature(): string {
    return `${pointKey(this.lo)} ${this.shape.key()}`
  }

  override polynomial(): Polynomial {
    return this.shape
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    return this.tails[Number(upper)].at(x)
  }

  protected densityInside(x: Point): Weight {
    const density = this.shape.at(x)
    // An end that was rounded may lie just past a root.
    return density.sign < 0 ? Weight.float(0) : density
  }

  decay(upper: boolean): Decay {
    let order = 1
    for (let rest = this.shape; rest.signAt(this.end(upper)) === 0; rest = rest.derivative()) order++
    return powerLaw(order)
  }
}

const valueAt = (f: Polynomial, x: Point): Point =>
  Number.isFinite(x.value) ? pointOf(f.at(x)) : roughly(f.signAt(x) * Infinity)

/** The law of a polynomial of a draw, which need not be monotone. */
export class PolynomialImage extends Density {
  private readonly slope: Polynomial
  private readonly turns: ReadonlyArray<Point>
  private readonly extremes: ReadonlyArray<Point>

  constructor(
    private readonly base: Density,
    private readonly f: Polynomial
  ) {
    const slope = f.derivative()
    const turns = slope.roots(base.lo, base.hi)
    const extremes = [base.lo, ...turns, base.hi].map((x) => valueAt(f, x))
    super(extremes.reduce(lesser), extremes.reduce(greater), [base], base.error * (2 * turns.length + 1))
    ;[this.slope, this.turns, this.extremes] = [slope, turns, extremes]
    this.isRational = false
    this.cost = (turns.length + 1) * (base.cost + 60 * f.degree)
  }

  protected tailInside(y: Point, upper: boolean): Weight {
    const { base } = this
    const excess = this.f.minus(Polynomial.constant(y))
    const edges = [base.lo, ...excess.roots(base.lo, base.hi, this.turns), base.hi]
    const masses = edges
      .slice(1)
      .map((to, i) =>
        excess.signBetween(edges[i], to) > 0 === upper ? base.mass(edges[i], to) : Weight.ZERO
      )
    return excess.isExact ? Weight.sum(masses) : Weight.sum(masses).toFloat()
  }

  protected densityInside(y: Point): Weight {
    const { base } = this
    const excess = this.f.minus(Polynomial.constant(y))
    const ends = [base.lo, base.hi].filter((end) => excess.signAt(end) === 0)
    const parts = [...excess.roots(base.lo, base.hi, this.turns), ...ends].map((x) => {
      const slope = this.slope.at(x)
      return base
        .density(x)
        .div(slope.isZero ? Weight.float(Number.MIN_VALUE) : slope.sign < 0 ? slope.neg() : slope)
    })
    return Weight.sum(parts)
  }

  override expectation(g: Polynomial): Point | undefined {
    return g.degree * this.f.degree <= MAX_DEGREE ? this.base.expectation(g.of(this.f)) : undefined
  }

  decay(upper: boolean): Decay | undefined {
    const { base, f } = this
    if (Number.isFinite(this.end(upper).value)) return undefined
    const decays = [false, true]
      .filter((side) => valueAt(f, base.end(side)).value === this.end(upper).value)
      .map((side) => (Number.isFinite(base.end(side).value) ? undefined : base.decay(side)))
    return decays.map((decay) => decay && stretched(raised(decay, f.degree), NaN)).reduce(slower)
  }

  override kinks(): ReadonlyArray<number> {
    const images = this.base.kinks().map((x) => valueAt(this.f, roughly(x)))
    return [...this.extremes, ...images]
      .map(({ value }) => value)
      .filter((y) => y > this.lo.value && y < this.hi.value)
  }
}
