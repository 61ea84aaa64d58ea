import type { ClosedFamily, ContinuousDistribution } from '../../measure/distribution.js'
import type { Tail } from '../../numeric/cube/sample.js'
import { type Decay } from '../../numeric/decay.js'
import { type Estimate, integrate } from '../../numeric/quadrature.js'
import { solveIncreasing } from '../../numeric/roots.js'
import { Weight } from '../../numeric/weight.js'
import { comparePoints, negated, ONE, type Point, roughly } from './point.js'
import { pointOf, Polynomial } from './polynomial.js'
import type { Rounding } from './threshold.js'

/** A difference this much smaller than its terms has lost too many digits. */
export const CANCELLATION = 1e-5

/** A density of a higher degree is not written out as a polynomial. */
export const MAX_DEGREE = 200

const LANDMARK_TAILS = [1e-17, 1e-11, 1e-6, 1e-3, 0.03, 0.2]

/** A shifted and scaled product of independent positive draws. */
export interface ScaledProduct {
  readonly factors: ReadonlyArray<Density>
  readonly scale: number
  readonly shift: number
}

/** A probability law on the line with no atoms. */
export abstract class Density {
  /** Its interpolation, once a sum has needed one. */
  tabulated: Density | undefined = undefined
  private knownMean: readonly [Point | undefined] | undefined
  private knownSpread: number | undefined
  private knownLandmarks: ReadonlyArray<number> | undefined
  /** How many laws this one is built from, along its longest chain. */
  readonly depth: number
  /** About how many primitive laws are evaluated for one of its tails. */
  cost: number
  /** An estimate of the absolute error of its cdf: 0 for a closed form. */
  readonly error: number
  /** Whether its cdf is a fraction at every fraction. */
  isRational: boolean
  /** The primitive whose density is proportional to this one's between its ends, if there is one. */
  origin: Pick<ContinuousDistribution, 'params' | 'posterior'> | undefined = undefined

  /** `lo` and `hi` enclose the support. */
  constructor(
    readonly lo: Point,
    readonly hi: Point,
    parts: ReadonlyArray<Density> = [],
    error: number = parts.reduce((sum, part) => sum + part.error, 0)
  ) {
    this.depth = 1 + parts.reduce((most, part) => Math.max(most, part.depth), 0)
    this.cost = Math.max(
      1,
      parts.reduce((sum, part) => sum + part.cost, 0)
    )
    this.error = error
    this.isRational = error === 0 && parts.length > 0 && parts.every((part) => part.isRational)
  }

  /** The mass of one tail at a point strictly inside the ends. */
  protected abstract tailInside(x: Point, upper: boolean): Weight

  /** The density at a point within the ends. */
  protected abstract densityInside(x: Point): Weight

  /** The closed family that it belongs to, if any. */
  get closedFamily(): ClosedFamily | undefined {
    return undefined
  }

  /** Tells apart the laws that evidence can leave one variable with. */
  get signature(): string {
    return this.origin?.params.join() ?? ''
  }

  /** Its density, where that is one polynomial between two finite ends. */
  polynomial(): Polynomial | undefined {
    return undefined
  }

  /** The mean of a polynomial of it, where a formula gives that. */
  expectation(f: Polynomial): Point | undefined {
    const density = f.degree <= MAX_DEGREE ? this.polynomial() : undefined
    return density && pointOf(density.times(f).integralFrom(this.lo).at(this.hi))
  }

  /** The same, given that it lies between two points, where it has a formula of its own for that. */
  expectationWithin?(f: Polynomial, from: Point, to: Point): Point | undefined

  /** The points where the density may jump or bend, apart from the ends. */
  kinks(): ReadonlyArray<number> {
    return []
  }

  /** How its mass thins out towards one end, where that follows from how it was built. */
  abstract decay(upper: boolean): Decay | undefined

  /** What rounding does to its tails at a point, where they go through a map. */
  roundingAt?(x: Point): Rounding

  /** Whether another law is known to be the same as this one. */
  isSameAs(other: Density): boolean {
    const haveSameEnds = comparePoints(this.lo, other.lo) === 0 && comparePoints(this.hi, other.hi) === 0
    return this === other || (haveSameEnds && haveOneOrigin(this, other))
  }

  end(upper: boolean): Point {
    return upper ? this.hi : this.lo
  }

  /** About the distance between its quartiles: the unit in which a density is large or small. */
  spread(): number {
    const quartile = (upper: boolean): number => this.quantile({ upper, mass: 0.25 })
    return (this.knownSpread ??= Math.max(Number.MIN_VALUE, quartile(true) - quartile(false)))
  }

  /** The mean, where a formula gives it. */
  mean(): Point | undefined {
    return (this.knownMean ??= [this.expectation(Polynomial.power(1))])[0]
  }

  /** The mean with its error, where the law has its own way to work that out. */
  estimatedMean?(): Estimate | undefined

  /** Independent laws whose sum this is, where it is a numeric sum. */
  terms(): ReadonlyArray<Density> {
    return [this]
  }

  /** Present where it is `shift` + `scale` × a product of independent positive draws, whose means multiply. */
  asProduct?(): ScaledProduct | undefined

  /** The variance, where a formula gives it. */
  variance(): number | undefined {
    const mean = this.mean()
    return mean && Number.isFinite(mean.value)
      ? this.expectation(Polynomial.line(ONE, negated(mean)).pow(2))?.value
      : undefined
  }

  /** P(X > x) if `upper`, and otherwise P(X < x). */
  tail(x: Point, upper: boolean): Weight {
    if (comparePoints(x, this.lo) <= 0) return upper ? Weight.ONE : Weight.ZERO
    if (comparePoints(x, this.hi) >= 0) return upper ? Weight.ZERO : Weight.ONE
    return this.tailInside(x, upper)
  }

  density(x: Point): Weight {
    const isOutside = comparePoints(x, this.lo) < 0 || comparePoints(x, this.hi) > 0
    return isOutside || !Number.isFinite(x.value) ? Weight.ZERO : this.densityInside(x)
  }

  /** P(from < X < to). */
  mass(from: Point, to: Point): Weight {
    if (comparePoints(from, to) >= 0) return Weight.ZERO
    if (comparePoints(from, this.lo) <= 0) return this.tail(to, false)
    if (comparePoints(to, this.hi) >= 0) return this.tail(from, true)
    const below = this.tail(to, false)
    const upper = below.toNumber() > 0.5
    const outer = upper ? this.tail(from, true) : below
    const mass = outer.sub(upper ? this.tail(to, true) : this.tail(from, false))
    if (mass.exact || outer.isZero || mass.div(outer).toNumber() > CANCELLATION) return mass
    const relative = (x: number): number => this.density(roughly(x)).div(outer).toNumber()
    const inner = this.kinks().filter((x) => x > from.value && x < to.value)
    return outer.mul(Weight.float(integrate(relative, ascending([from.value, ...inner, to.value])).value))
  }

  quantile({ upper, mass }: Tail): number {
    if (mass <= 0) return upper ? this.hi.value : this.lo.value
    const target = Math.log(mass)
    const excess = (x: number): number => (this.tail(roughly(x), upper).log() - target) * (upper ? -1 : 1)
    return solveIncreasing(excess, this.lo.value, this.hi.value)
  }

  /** A point strictly inside the ends, where the density is neither tiny nor infinite. */
  typical(): number {
    const mean = this.mean()?.value
    const point =
      mean !== undefined && Number.isFinite(mean) ? mean : this.quantile({ upper: false, mass: 0.5 })
    return point > this.lo.value && point < this.hi.value ? point : this.lo.value / 2 + this.hi.value / 2
  }

  /** Ascending finite points that span all but 2e-17 of the mass, with a smooth density between them. */
  landmarks(): ReadonlyArray<number> {
    if (this.knownLandmarks) return this.knownLandmarks
    const levels = [false, true].flatMap((upper) => LANDMARK_TAILS.map((mass) => ({ upper, mass })))
    const quantiles = [...levels, { upper: false, mass: 0.5 }].map((level) => this.quantile(level))
    const points = ascending([...quantiles, ...this.kinks(), this.lo.value, this.hi.value])
    return (this.knownLandmarks = points)
  }
}

/** Whether two laws have proportional densities wherever both have one: one class, with equal parameters. */
export const haveOneOrigin = ({ origin: a }: Density, { origin: b }: Density): boolean =>
  a !== undefined && a.constructor === b?.constructor && a.params.every((param, i) => param === b.params[i])

/** The distinct finite points, in order. */
export const ascending = (points: Iterable<number>): number[] =>
  [...new Set(points)].filter(Number.isFinite).sort((a, b) => a - b)
