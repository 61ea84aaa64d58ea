import type { ClosedFamily, ContinuousDistribution, Univariate } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { NodeOf } from '../../measure/node.js'
import { type Decay } from '../../numeric/decay.js'
import type { Estimate } from '../../numeric/quadrature.js'
import { Weight } from '../../numeric/weight.js'
import type { Tail } from '../../numeric/cube/sample.js'
import { Density } from './density.js'
import { type Point, pointAt, roughly } from './point.js'
import { UniformSum } from './uniform-sum.js'

const SMALLEST_PLAIN_TAIL = 1e-280

/** A density that is infinite at a point outweighs every finite one there. */
export const LOG_OF_INFINITE_DENSITY = 1e15

/** P(X > x) or P(X ≤ x), also where it is too small for a double. */
export const tailWeight = (distribution: Univariate, x: number, upper: boolean): Weight => {
  const tail = upper ? distribution.sf(x) : distribution.cdf(x)
  if (tail > SMALLEST_PLAIN_TAIL) return Weight.float(tail)
  return Weight.fromLog(upper ? distribution.logSf(x) : distribution.logCdf(x))
}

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

/** The law of a continuous primitive. A moment that does not exist is NaN, for the caller to refuse. */
export const densityOf = (distribution: ContinuousDistribution, exact: boolean = true): Density =>
  distribution.shape?.family === 'uniform'
    ? UniformSum.between(pointAt(distribution.shape.lo, exact), pointAt(distribution.shape.hi, exact))
    : new Primitive(distribution, exact)

/** The law of a measure that is a continuous primitive. */
export const lawOfPrimitive = (m: Measure<number>): Density =>
  densityOf((m.node as NodeOf<'primitive'>).distribution as ContinuousDistribution)
