// The log likelihood of each observed value, from one recording. That is far quicker than a plain run at each point.
import type { Observation } from '../machine/journal.js'
import type { Real } from '../measure/unknown.js'
import { Variable } from './graph/arithmetic.js'
import type { Graph } from './graph/graph.js'
import { Slice } from './graph/interpreter.js'
import { Model } from './model.js'
import { GraphLikelihood } from './record/likelihood.js'
import { Opaque } from './refusals.js'

/** Writes the log likelihoods at a point. */
export type Pointwise = (point: Float64Array, row: Record<number, number>) => void

const reader = (graph: Graph, terms: ReadonlyArray<Real>): Pointwise => {
  const variables = terms.map((term) =>
    term instanceof Variable ? term : { node: 0, scale: 0, shift: term as number }
  )
  // Flat lists are read three times as fast as the objects.
  const nodes = Int32Array.from(variables, ({ node }) => node)
  const scales = Float64Array.from(variables, ({ scale }) => scale)
  const shifts = Float64Array.from(variables, ({ shift }) => shift)
  const slice = new Slice(graph, nodes)
  return (point, row) => {
    const values = slice.forward(point)
    for (let i = 0; i < nodes.length; i++) row[i] = shifts[i] + scales[i] * values[nodes[i]]
  }
}

export class ObservedModel extends Model {
  readonly keepsObservations: boolean = true

  /** For the observations that pass a test. Nothing unless one recording, made at `first`, holds at every point. */
  pointwise(first: Float64Array, isWanted: (observation: Observation) => boolean): Pointwise | undefined {
    try {
      const { guards, runs } = this.record(first)
      const { reals, observations = [] } = runs.effects
      const count = observations.reduce((sum, { values }) => sum + values.length, 0)
      // Runs that branch make more observations than any one of them does.
      if (first.length === 0 || guards.length > 0 || count !== runs.whole?.observed) return undefined
      const likelihood = new GraphLikelihood(reals, this.rule)
      const terms = observations
        .filter(isWanted)
        .flatMap(({ source, values }) => values.map((value) => likelihood.ofAll(source, [value])))
      return reader(reals.nodes.graph, terms)
    } catch (error) {
      if (error instanceof Opaque) return undefined
      throw error
    }
  }
}
