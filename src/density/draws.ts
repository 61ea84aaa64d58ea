import { cumulative, pick } from '../machine/choice.js'
import type { Real } from '../measure/unknown.js'
import type { Rng } from '../numeric/random.js'
import { Variable } from './graph/arithmetic.js'
import { Slice } from './graph/interpreter.js'
import { type Builder, builderOf } from './outcome.js'
import type { PlainDensity } from './plain-density.js'
import type { Runs } from './record/recorder.js'
import { type Branch, branchesBefore, choicesBefore, type Link } from './record/trail.js'

/** Picks a place among some weights. */
export type Choose = (weights: ReadonlyArray<number>) => number

export const byChance =
  (rng: Rng): Choose =>
  (weights) =>
    pick(cumulative(weights), rng.unit())

export const likeliest: Choose = (weights) =>
  weights.reduce((best, weight, i) => (weight > weights[best] ? i : best), 0)

/** Gives outcomes of recorded runs at any point where they hold. Finite draws are drawn back, last to first. */
export class Draws {
  private readonly last: Link
  private readonly builders: ReadonlyArray<Builder | undefined>
  private readonly needs: ReadonlyArray<number>
  private readonly slice: Slice
  /** One that has the weight of every branch. */
  private wholeSlice: Slice | undefined = undefined

  constructor(private readonly runs: Runs) {
    const { outcomes, sealed, whole, effects } = runs
    const needs = new Set<number>()
    this.last = whole?.link as Link
    this.builders = outcomes.map(({ value }) =>
      effects.isPlain ? undefined : builderOf(value, sealed, needs)
    )
    this.needs = [...needs]
    const branches = this.builders.includes(undefined) ? branchesBefore(this.last) : this.endings
    for (const node of weightNodes(branches)) needs.add(node)
    this.slice = new Slice(effects.reals.nodes.graph, needs)
  }

  /** The branches that lead to different outcomes. */
  private get endings(): ReadonlyArray<Branch> {
    return this.runs.outcomes.length > 1 ? (this.last.branches ?? []) : []
  }

  at(point: Float64Array, choose: Choose, plain: PlainDensity): unknown {
    const values = this.slice.forward(point)
    const ending = this.endings.length > 0 ? among(values, choose)(this.endings) : 0
    const builder = this.builders[ending]
    // Where a number is NaN, the program's own run has an error to throw.
    if (builder !== undefined && !this.needs.some((node) => Number.isNaN(values[node])))
      return builder(values)
    const { link } = this.runs.outcomes[ending].path
    return plain.outcomeAt(
      point,
      choicesBefore(link, builder === undefined ? among(values, choose) : () => 0)
    )
  }

  /** Has `plain` make the run that `at` would stand for. `chooseRest` makes the choices that its outcome does not show. */
  runAt(point: Float64Array, choose: Choose, chooseRest: Choose, plain: PlainDensity): void {
    this.wholeSlice ??= new Slice(
      this.runs.effects.reals.nodes.graph,
      new Set(weightNodes(branchesBefore(this.last)))
    )
    const values = this.wholeSlice.forward(point)
    const ending = this.endings.length > 0 ? among(values, choose)(this.endings) : 0
    const { link } = this.runs.outcomes[ending].path
    plain.outcomeAt(
      point,
      choicesBefore(link, among(values, this.builders[ending] === undefined ? choose : chooseRest))
    )
  }
}

const weightNodes = (branches: ReadonlyArray<Branch>): number[] =>
  branches.flatMap(({ logWeight }) => (logWeight instanceof Variable ? logWeight.node : []))

/** Picks a branch by its weight, given the values of the graph's nodes. */
const among =
  (values: Float64Array, choose: Choose) =>
  (branches: ReadonlyArray<Branch>): number => {
    const numberOf = (x: Real): number =>
      x instanceof Variable ? x.shift + x.scale * values[x.node] : (x as number)
    const logs = branches.map(({ logWeight }) => numberOf(logWeight))
    const largest = logs.reduce((a, b) => Math.max(a, b))
    return choose(logs.map((log) => Math.exp(log - largest)))
  }
