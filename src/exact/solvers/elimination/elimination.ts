import type { Support } from '../../../measure/distribution.js'
import type { Node, StepNode } from '../../../measure/node.js'
import type { Host } from './host.js'
import { contract } from './contract.js'
import { variableOf } from './factor.js'
import { FactorGraph } from './graph.js'
import { type Decline, Meter, type Task } from './meter.js'
import { labelOf, schedule } from './schedule.js'

/** How far an elimination has come. A `support` has weights that are not normalised, and may be empty. */
export type Progress =
  { readonly status: 'solved'; readonly support: Support<unknown> } | { readonly status: 'pending' } | Decline

/** The largest table of an elimination, and the step on whose account it is made, such as "bind 'rain'". */
export interface LargestTable {
  readonly cells: number
  readonly step: string
}

const PENDING: Progress = { status: 'pending' }
const NOTHING: Support<unknown> = { values: [], weights: [] }

/**
 * Solves a `Do` chain by variable elimination, a little at a time: the weights of the outcomes of `last(scope)`.
 * An error of the program is thrown only if plain enumeration would meet it.
 */
export class Elimination {
  /** Known once the order is chosen, or a table has proved too large. */
  largestTable: LargestTable | undefined = undefined
  private readonly meter: Meter
  private readonly task: Task<Support<unknown>>

  constructor(chain: StepNode, last: (scope: unknown) => Node, host: Host) {
    this.meter = new Meter(host)
    this.task = this.solve(chain, last)
  }

  /**
   * Works on for about `allowance` units. It starts no contraction that costs more than all allowances so far.
   * Call it again only while it is pending.
   */
  advance(allowance: number): Progress {
    this.meter.grant(allowance)
    const { done, value } = this.task.next()
    if (done) return { status: 'solved', support: value }
    if (value?.status === 'too-large') this.largestTable = value
    return value ?? PENDING
  }

  private *solve(chain: StepNode, last: (scope: unknown) => Node): Task<Support<unknown>> {
    const graph = new FactorGraph(chain, this.meter)
    const query = variableOf(graph.result)
    const isPossible = yield* graph.tabulate(last)
    const planned = isPossible ? yield* schedule(graph.factorsFor([graph.result]), query, graph) : undefined
    if (planned === undefined) return NOTHING
    const { pruned, largest } = planned
    this.largestTable = { cells: largest.cells, step: labelOf(largest.cause, pruned, graph) }
    if (this.meter.spend(0)) yield
    const weights = yield* contract(planned, this.meter.host.exact, graph)
    const values = pruned
      .survivors(pruned.origins.indexOf(query))
      .map((number) => graph.values[graph.result][number])
    return {
      values: values.filter((_, i) => !weights[i].isZero),
      weights: weights.filter(({ isZero }) => !isZero)
    }
  }
}
