import type { Numerics } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'
import type { Weight } from '../../numeric/weight.js'
import { Integer } from '../core/integer.js'
import { integerAxis, interpolated, MAX_TERMS } from './axis.js'
import { checkedLogMass, CUSTOM, type LineDefinition, strayDraw } from './definition.js'
import { KeptSurvey } from './kept-survey.js'
import { Survey } from './survey.js'

/** A short range whose sums have no more error than this is as good as a formula. */
const ROUNDING = 1e-11

/** A user's law on a range of whole numbers. */
export class CustomInteger extends Integer {
  private readonly surveyed: KeptSurvey = new KeptSurvey(
    this,
    () => new Survey(this.definition, this, integerAxis(this.lo, this.hi))
  )

  constructor(
    private readonly definition: LineDefinition,
    readonly lo: number,
    readonly hi: number
  ) {
    super()
  }

  get name(): string {
    return CUSTOM
  }

  get params(): ReadonlyArray<unknown> {
    return [this.definition.name]
  }

  get numerics(): Numerics {
    const isAddedUp = (): boolean => this.hi - this.lo < MAX_TERMS && this.survey.error <= ROUNDING
    return {
      cdfError: () => (this.definition.cdf || isAddedUp() ? 0 : this.survey.error),
      meanError: () => (isAddedUp() ? 0 : this.survey.mean().error)
    }
  }

  private get survey(): Survey {
    return this.checked()
  }

  private checked(): Survey {
    return this.surveyed.get()
  }

  quantileSteps(): number {
    return this.surveyed.quantileSteps
  }

  draw(rng: Rng): number {
    const k = this.definition.draw(() => rng.unit())
    if (Number.isInteger(k) && k >= this.lo && k <= this.hi) return k + 0
    throw strayDraw(this.definition.name, k)
  }

  /** The user's function is asked only about whole numbers. */
  logMass(k: number): number {
    if (Number.isInteger(k)) return checkedLogMass(this.definition.name, k, this.definition.logDensity(k))
    const level = Math.max(this.logDensity(Math.floor(k)), this.logDensity(Math.ceil(k)))
    if (level === -Infinity) return level
    return level + Math.log(interpolated((whole) => Math.exp(this.logDensity(whole) - level), k))
  }

  override masses(from: number, to: number, exact: boolean): ReadonlyArray<Weight> {
    // Listing the outcomes is the moment to check their total. One observation is not worth that.
    if (from < to) this.checked()
    return super.masses(from, to, exact)
  }

  mean(): number {
    return this.survey.mean().value
  }

  variance(): number {
    return this.survey.variance()
  }

  protected fractions(): undefined {
    return undefined
  }

  protected logTailAt(k: number, upper: boolean): number {
    return this.survey.logTail(k, upper)
  }

  protected override centre(): number {
    return this.survey.centre
  }
}
