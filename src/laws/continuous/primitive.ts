import type { ClosedFamily, ContinuousDistribution } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { NodeOf } from '../../measure/node.js'
import { type Decay } from '../../numeric/decay.js'
import type { Estimate } from '../../numeric/quadrature.js'
import { LOG_ROOT_TWO_PI } from '../../numeric/special/logs.js'
import { Weight } from '../../numeric/weight.js'
import type { Tail } from '../../numeric/cube/sample.js'
import { atLeast, binomialMass, fewerThan, type Odds } from '../discrete/binomial.js'
import { tailWeight } from '../tail.js'
import { Density, MAX_DEGREE } from './density.js'
import { minus, negated, ONE, over, type Point, pointAt, roughly, weightOf, ZERO } from './point.js'
import { Polynomial } from './polynomial.js'
import { UniformSum } from './uniform-sum.js'

/** A density that is infinite at a point outweighs every finite one there. */
export const LOG_OF_INFINITE_DENSITY = 1e15

/** The moments of a normal law in a smaller part of it, or of a higher order, would cancel. */
const LEAST_NORMAL_MASS = 0.1
const MAX_NORMAL_DEGREE = 8

class Primitive extends Density {
  constructor(
    private readonly distribution: ContinuousDistribution,
    exact: boolean
  ) {
    super(
      pointAt(distribution.lo, exact),
      pointAt(distribution.hi, exact),
      [],
      distribution.numerics?.cdfError()
    )
    const { truncation, numerics } = distribution
    // The name and parameters of a user's law do not tell it from another.
    if (numerics) return
    if (!truncation) this.origin = distribution
    else if (truncation.set.intervals.length === 1 && truncation.base.shape?.family !== 'uniform')
      this.origin = truncation.base
  }

  override get closedFamily(): ClosedFamily | undefined {
    return this.distribution.shape
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    return tailWeight(this.distribution, x.value, upper)
  }

  protected densityInside(x: Point): Weight {
    return Weight.fromLog(Math.min(LOG_OF_INFINITE_DENSITY, this.distribution.logDensity(x.value)))
  }

  override quantile({ upper, mass }: Tail): number {
    return upper ? this.distribution.upperQuantile(mass) : this.distribution.quantile(mass)
  }

  decay(upper: boolean): Decay | undefined {
    return this.distribution.decay?.(upper)
  }

  override kinks(): ReadonlyArray<number> {
    const intervals = this.distribution.truncation?.set.intervals ?? []
    return intervals.flatMap(({ lo, hi }) => [pointAt(lo).value, pointAt(hi).value])
  }

  override mean(): Point | undefined {
    return this.distribution.numerics ? undefined : roughly(this.distribution.mean() ?? NaN)
  }

  override expectation(f: Polynomial): Point | undefined {
    return this.expectationWithin(f, this.lo, this.hi) ?? super.expectation(f)
  }

  /** Each moment of a standard normal between two points follows from the one two below it. */
  override expectationWithin(f: Polynomial, from: Point, to: Point): Point | undefined {
    const { shape } = this.distribution
    if (shape?.family !== 'normal' || f.degree > MAX_NORMAL_DEGREE) return undefined
    const mass = this.mass(from, to).toNumber()
    if (mass < LEAST_NORMAL_MASS) return undefined
    const standard = f.of(Polynomial.line(roughly(shape.scale), roughly(shape.location)))
    const edge = ({ value }: Point, power: number): number => {
      const z = (value - shape.location) / shape.scale
      return Math.abs(z) < 40 ? (z ** power * Math.exp(-(z * z) / 2 - LOG_ROOT_TWO_PI)) / mass : 0
    }
    const moments = [1]
    for (let k = 1; k <= standard.degree; k++)
      moments.push((k > 1 ? (k - 1) * moments[k - 2] : 0) + edge(from, k - 1) - edge(to, k - 1))
    const mean = moments.reduce((sum, moment, k) => sum + moment * standard.coefficient(k).value, 0)
    return Number.isFinite(mean) ? roughly(mean) : undefined
  }

  override estimatedMean(): Estimate | undefined {
    const { numerics, truncation } = this.distribution
    return numerics && !truncation
      ? { value: this.distribution.mean() ?? NaN, error: numerics.meanError() }
      : undefined
  }

  override variance(): number | undefined {
    const { numerics, truncation } = this.distribution
    return numerics && truncation ? undefined : (this.distribution.variance() ?? NaN)
  }
}

/** With more trials than this, fractions would make each update slow. */
const MAX_EXACT_TRIALS = 2000

/**
 * A density proportional to x^successes (1 − x)^failures, for whole numbers. It is that of an order statistic of
 * uniform draws, and so has fractions for its tails.
 */
class WholePowers extends Primitive {
  private readonly draws: number
  private expanded: Polynomial | undefined = undefined

  constructor(
    distribution: ContinuousDistribution,
    private readonly successes: number,
    private readonly failures: number
  ) {
    super(distribution, true)
    this.draws = successes + failures + 1
    this.isRational = true
  }

  protected override tailInside(x: Point, upper: boolean): Weight {
    const tail = x.exact && (upper ? fewerThan : atLeast)(this.draws, this.successes + 1, oddsAt(x))
    return tail?.exact ? tail : super.tailInside(x, upper)
  }

  protected override densityInside(x: Point): Weight {
    const mass = x.exact && binomialMass(this.draws - 1, this.successes, oddsAt(x))
    return mass?.exact ? mass.mul(Weight.of(this.draws)) : super.densityInside(x)
  }

  override polynomial(): Polynomial | undefined {
    if (this.draws > MAX_DEGREE) return undefined
    const rest = (): Polynomial => Polynomial.line(negated(ONE), ONE).pow(this.failures)
    return (this.expanded ??= Polynomial.power(this.successes)
      .times(rest())
      .integralFrom(ZERO)
      .withUnitAt(ONE)
      .derivative())
  }

  override mean(): Point {
    return over(pointAt(this.successes + 1), pointAt(this.draws + 1))
  }
}

const oddsAt = (x: Point): Odds => ({ yes: weightOf(x), no: weightOf(minus(ONE, x)) })

const lawOfPowers = (distribution: ContinuousDistribution): Density | undefined => {
  const { successes = NaN, failures = NaN } = distribution.powers ?? {}
  const areWhole = [successes, failures].every((power) => Number.isInteger(power) && power >= 0)
  return areWhole && successes + failures <= MAX_EXACT_TRIALS
    ? new WholePowers(distribution, successes, failures)
    : undefined
}

/** The law of a continuous primitive. A moment that does not exist is NaN, for the caller to refuse. */
export const densityOf = (distribution: ContinuousDistribution, exact: boolean = true): Density =>
  distribution.shape?.family === 'uniform'
    ? UniformSum.between(pointAt(distribution.shape.lo, exact), pointAt(distribution.shape.hi, exact))
    : ((exact ? lawOfPowers(distribution) : undefined) ?? new Primitive(distribution, exact))

/** The law of a measure that is a continuous primitive. */
export const lawOfPrimitive = (m: Measure<number>): Density =>
  densityOf((m.node as NodeOf<'primitive'>).distribution as ContinuousDistribution)
