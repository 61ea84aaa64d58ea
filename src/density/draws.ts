import { cumulative, pick } from '../machine/choice.js'
import type { Real } from '../measure/unknown.js'
import type { Rng } from '../numeric/random.js'
import { Variable } from './graph/arithmetic.js'
import { Slice } from './graph/interpreter.js'
import { type Builder, builderOf } from './outcome.js'
import type { PlainDensity } from './plain-density.js'
import type { Runs } from './record/recorder.js'
import { type Branch, branchesBefore, choicesBefore, type Link } from './record/trail.js'

/** Gives outcomes of recorded runs at any point where they hold. Finite draws are drawn back, last to first. */
export class Draws {
  private readonly last: Link
  private readonly builders: ReadonlyArray<Builder | undefined>
  private readonly needs: ReadonlyArray<number>
  private readonly slice: Slice

  constructor(private readonly runs: Runs) {
    const { outcomes, sealed, whole, effects } = runs
    const needs = new Set<number>()
    this.last = whole?.link as Link
    this.builders = outcomes.map(({ value }) =>
      effects.isPlain ? undefined : builderOf(value, sealed, needs)
    )
    this.needs = [...needs]
    const branches = this.builders.includes(undefined) ? branchesBefore(this.last) : this.endings
    for (const { logWeight } of branches) if (logWeight instanceof Variable) needs.add(logWeight.node)
    this.slice = new Slice(effects.reals.nodes.graph, needs)
  }

  /** The branches that lead to different outcomes. */
  private get endings(): ReadonlyArray<Branch> {
    return this.runs.outcomes.length > 1 ? (this.last.branches ?? []) : []
  }

  at(point: Float64Array, rng: Rng, plain: PlainDensity): unknown {
    const values = this.slice.forward(point)
    const numberOf = (x: Real): number =>
      x instanceof Variable ? x.shift + x.scale * values[x.node] : (x as number)
    const choose = (branches: ReadonlyArray<Branch>): number => {
      const logs = branches.map(({ logWeight }) => numberOf(logWeight))
      const largest = logs.reduce((a, b) => Math.max(a, b))
      return pick(cumulative(logs.map((log) => Math.exp(log - largest))), rng.unit())
    }
    const ending = this.endings.length > 0 ? choose(this.endings) : 0
    const builder = this.builders[ending]
    // Where a number is NaN, the program's own run has an error to throw.
    if (builder !== undefined && !this.needs.some((node) => Number.isNaN(values[node])))
      return builder(values)
    if (builder === undefined)
      return plain.outcomeAt(point, choicesBefore(this.runs.outcomes[ending].path.link, choose))
    return plain.outcomeAt(
      point,
      choicesBefore(this.runs.outcomes[ending].path.link, () => 0)
    )
  }
}
