// The log likelihood of each observed value, from one recording. That is far quicker than a plain run at each point.
import type { Observation } from '../machine/journal.js'
import { Variable } from './graph/arithmetic.js'
import { Slice } from './graph/interpreter.js'
import { Model } from './model.js'
import { GraphLikelihood } from './record/likelihood.js'
import { Opaque } from './refusals.js'

/** Writes the log likelihoods at a point. */
export type Pointwise = (point: Float64Array, row: Record<number, number>) => void

export class ObservedModel extends Model {
  readonly keepsObservations: boolean = true

  /** For the observations that pass a test. Nothing unless one recording, made at `first`, holds at every point. */
  pointwise(first: Float64Array, isWanted: (observation: Observation) => boolean): Pointwise | undefined {
    try {
      const { guards, runs } = this.record(first)
      const { reals, observations = [] } = runs.effects
      const count = observations.reduce((sum, { values }) => sum + values.length, 0)
      // Runs that branch make more observations than any one of them does.
      if (guards.length > 0 || count !== runs.whole?.observed) return undefined
      const likelihood = new GraphLikelihood(reals, this.rule)
      const terms = observations
        .filter(isWanted)
        .flatMap(({ source, values }) => values.map((value) => likelihood.ofAll(source, [value])))
      const slice = new Slice(
        reals.nodes.graph,
        terms.flatMap((term) => (term instanceof Variable ? term.node : []))
      )
      return (point, row) => {
        const values = slice.forward(point)
        terms.forEach((term, i) => {
          row[i] = term instanceof Variable ? term.shift + term.scale * values[term.node] : (term as number)
        })
      }
    } catch (error) {
      if (error instanceof Opaque) return undefined
      throw error
    }
  }
}
