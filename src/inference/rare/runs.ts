import type { DensityRule } from '../../laws/likelihood.js'
import type { Distribution, Univariate } from '../../measure/distribution.js'
import type { Node, NodeOf } from '../../measure/node.js'
import { drawNormal } from '../../distributions/draws/normal.js'
import type { Rng } from '../../numeric/random.js'
import { normalTail } from '../../numeric/special/normal.js'
import { Forward } from '../../sampling/forward.js'
import { quantileAt, QuantileTables } from './quantiles.js'

/** One standard normal number for each random choice of a run, in order. */
export type Point = Float64Array

/** The place of the coordinate that is furthest from 0. */
export const mostExtreme = (point: Point): number => {
  let place = 0
  for (let i = 1; i < point.length; i++) if (Math.abs(point[i]) > Math.abs(point[place])) place = i
  return place
}

/** What a quantile costs, in steps, and the most that it may. */
const QUANTILE_STEPS = 30
const MAX_QUANTILE_STEPS = 2000

/** A program whose outcome is a number, which is `usual` in nearly every run. */
export interface RareQuestion {
  readonly operation: string
  readonly node: Node
  readonly usual: number
  readonly rule: DensityRule | undefined
  /** The steps that one run may take. */
  readonly budget: number
}

/** A program as a function of a point. Choices past the point's end are drawn plainly. */
export class PointRuns extends Forward {
  /** How many coordinates the last run asked for. */
  used: number = 0
  /** Whether the last run threw. */
  hasFailed: boolean = false
  hasContinuousDraws: boolean = false
  private point: Point = new Float64Array(0)
  private extraSteps: number = 0
  private readonly quantiles: QuantileTables = new QuantileTables()

  constructor(
    private readonly question: RareQuestion,
    readonly noise: Rng
  ) {
    super(question.operation, noise, 'weigh', question.budget, question.rule)
    const unit = (): number => Math.min(Math.max(normalTail(-this.next()), 1e-300), 1 - 2 ** -53)
    this.rng = { unit, int32: () => (unit() * 2 ** 32) | 0 }
  }

  override get steps(): number {
    return super.steps + this.extraSteps
  }

  /** Runs the program, and gives how far its outcome is from the usual one. That is 0 if the run has no weight. */
  excessAt(point: Point): number {
    this.point = point
    this.used = this.extraSteps = 0
    this.hasFailed = false
    try {
      if (this.run(this.question.node)) return (this.value as number) - this.question.usual
    } catch {
      // Far out in a tail, a sound program may overflow. The caller judges whether such runs matter.
      this.hasFailed = true
    }
    this.logWeight = -Infinity
    return 0
  }

  /** The log of the size of what a run adds to the mean. */
  logShareAt(point: Point): number {
    const excess = this.excessAt(point)
    return excess === 0 ? -Infinity : Math.log(Math.abs(excess)) + this.logWeight
  }

  override draw({ distribution, family }: NodeOf<'primitive'>): unknown {
    this.hasDrawn = true
    if (distribution.kind === 'finite') return distribution.draw(this.rng)
    if (distribution.kind !== 'vector') return this.invert(distribution, family !== undefined)
    this.hasContinuousDraws = true
    return distribution.drawFrom?.((part) => this.invert(part, false)) ?? distribution.draw(this.rng)
  }

  private next(): number {
    return this.used++ < this.point.length ? this.point[this.used - 1] : drawNormal(this.noise)
  }

  private invert(law: Univariate & Distribution, isOfFamily: boolean): number {
    if (law.kind === 'continuous') {
      this.hasContinuousDraws = true
      const { shape } = law
      if (shape?.family === 'normal') return shape.location + shape.scale * this.next()
      const table = isOfFamily && !law.numerics ? this.quantiles.tableFor(law, this.used) : undefined
      if (table) return table.at(this.next())
    }
    const steps = law.quantileSteps?.() ?? QUANTILE_STEPS
    if (steps > MAX_QUANTILE_STEPS) return law.draw(this.rng)
    this.extraSteps += steps
    return quantileAt(law, this.next())
  }
}
