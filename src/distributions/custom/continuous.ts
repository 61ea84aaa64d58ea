import type { Numerics } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'
import { toNumber } from '../../numeric/rational.js'
import { solveIncreasing } from '../../numeric/roots.js'
import type { Interval } from '../../sets/borel.js'
import { Continuous } from '../core/continuous.js'
import { realAxis } from './axis.js'
import { checkedLogDensity, CUSTOM, type LineDefinition, strayDraw } from './definition.js'
import { KeptSurvey } from './kept-survey.js'
import { Survey } from './survey.js'

const NEWTON_STEPS = 12
/** A step from a log tail this near its target lands on the last digits. */
const NEAR = 1e-9

/** A user's law with a density on an interval. */
export class CustomContinuous extends Continuous {
  private readonly surveyed: KeptSurvey = new KeptSurvey(
    this,
    () => new Survey(this.definition, this, realAxis(this.lo, this.hi))
  )

  constructor(
    private readonly definition: LineDefinition,
    private readonly interval: Interval
  ) {
    super()
  }

  get name(): string {
    return CUSTOM
  }

  get params(): ReadonlyArray<unknown> {
    return [this.definition.name]
  }

  override get lo(): number {
    return toNumber(this.interval.lo)
  }

  override get hi(): number {
    return toNumber(this.interval.hi)
  }

  get numerics(): Numerics {
    return {
      cdfError: () => (this.definition.cdf ? 0 : this.survey.error),
      meanError: () => this.survey.mean().error
    }
  }

  /** Drawing and observing need none, so a model that builds the law in each run does not pay for one. */
  private get survey(): Survey {
    return this.surveyed.get()
  }

  quantileSteps(): number {
    return this.surveyed.quantileSteps
  }

  /** A right formula may round to an open end, so that is no fault in a draw. */
  override draw(rng: Rng): number {
    const x = this.definition.draw(() => rng.unit())
    if (Number.isFinite(x) && x >= this.lo && x <= this.hi) return x
    throw strayDraw(this.definition.name, x)
  }

  logDensity(x: number): number {
    const { loClosed, hiClosed } = this.interval
    const isInside = (loClosed ? x >= this.lo : x > this.lo) && (hiClosed ? x <= this.hi : x < this.hi)
    if (!isInside || !Number.isFinite(x)) return -Infinity
    return checkedLogDensity(this.definition.name, x, this.definition.logDensity(x))
  }

  mean(): number {
    return this.survey.mean().value
  }

  variance(): number {
    return this.survey.variance()
  }

  protected logTail(x: number, upper: boolean): number {
    return this.survey.logTail(x, upper)
  }

  protected invert(p: number, upper: boolean): number {
    let [from, to] = this.survey.bracket(p, upper)
    const [logP, sign] = [Math.log(p), upper ? -1 : 1]
    const excess = (x: number): number => sign * (this.logTail(x, upper) - logP)
    // Each tail is an integral and its slope is not, so Newton's steps come first.
    let x = to - from < Infinity ? from / 2 + to / 2 : upper ? from : to
    for (let steps = 0; steps < NEWTON_STEPS && Number.isFinite(x) && x >= from && x <= to; steps++) {
      const miss = excess(x)
      if (miss < 0) from = x
      else to = x
      const step = -miss * Math.exp(logP + sign * miss - this.logDensity(x))
      // Towards an end at 0 a tail spans hundreds of decades, so there the step is on the log of x.
      x = this.lo === 0 && !upper ? x * Math.exp(step / x) : x + step
      if (Math.abs(miss) < NEAR && x >= from && x <= to) return x
    }
    return solveIncreasing(excess, from, to)
  }
}
