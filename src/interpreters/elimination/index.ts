import type { GiryError } from '../../errors/giry-error.js'
import type { Support } from '../../measure/distribution.js'
import type { Node, StepNode } from '../../measure/node.js'
import type { Host } from '../host.js'
import { contract } from './contract.js'
import { variableOf } from './factor.js'
import { FactorGraph } from './graph.js'
import { Declined, Meter, type Task } from './meter.js'
import { labelOf, schedule } from './schedule.js'

/** How far an elimination has come. A `support` has weights that are not normalised, and may be empty. */
export type Progress =
  | { readonly status: 'solved'; readonly support: Support<unknown> }
  | { readonly status: 'pending' }
  | { readonly status: 'inapplicable'; readonly reason: string }
  | { readonly status: 'too-large'; readonly error: GiryError }

/** What an elimination costs. */
export interface Plan {
  /** The fields that the chain binds. */
  readonly variables: number
  /** In cells. */
  readonly largestTable: number
  /** The step on whose account that table is made, such as "bind 'rain'". */
  readonly costlyStep: string
}

const PENDING: Progress = { status: 'pending' }
const NOTHING: Support<unknown> = { values: [], weights: [] }

/**
 * Solves a `Do` chain by variable elimination, a little at a time: the weights of the outcomes of `last(scope)`.
 * An error of the program is thrown only if plain enumeration would meet it.
 */
export class Elimination {
  private readonly meter: Meter
  private readonly task: Task<Support<unknown>>
  private graph: FactorGraph | undefined
  private planned: Plan | undefined
  private ending: (() => Progress) | undefined

  constructor(chain: StepNode, last: (scope: unknown) => Node, host: Host) {
    this.meter = new Meter(host)
    this.task = this.solve(chain, last)
  }

  /** Known once the order is chosen, or a table has proved too large. */
  get plan(): Plan | undefined {
    return this.planned
  }

  /** Works on for about `allowance` units. It starts no contraction that costs more than all allowances so far. */
  advance(allowance: number): Progress {
    this.meter.grant(allowance)
    const hadPlan = this.planned !== undefined
    const progress = this.resume()
    const pausedAtPlan = !hadPlan && this.planned !== undefined
    return pausedAtPlan && !this.meter.spend(0) ? this.resume() : progress
  }

  /** The same as `advance`, but it stops before contracting, and then returns nothing. */
  planOnly(allowance: number): Progress | undefined {
    if (this.planned === undefined && this.ending === undefined) {
      this.meter.grant(allowance)
      this.resume()
    }
    return this.ending?.() ?? (this.planned === undefined ? PENDING : undefined)
  }

  private resume(): Progress {
    if (this.ending !== undefined) return this.ending()
    try {
      const { done, value: support } = this.task.next()
      if (!done) return PENDING
      this.ending = () => ({ status: 'solved', support })
    } catch (error) {
      if (error instanceof Declined && error.table) this.notePlan(error.table.cells, error.table.step)
      this.ending = () => {
        if (error instanceof Declined) return error.progress
        throw error
      }
    }
    return this.ending()
  }

  private notePlan(largestTable: number, costlyStep: string): void {
    this.planned = { variables: this.graph?.fieldCount ?? 0, largestTable, costlyStep }
  }

  private *solve(chain: StepNode, last: (scope: unknown) => Node): Task<Support<unknown>> {
    const graph = (this.graph = new FactorGraph(chain, this.meter))
    const query = variableOf(graph.result)
    const isPossible = yield* graph.tabulate(last)
    const plan = isPossible ? yield* schedule(graph.factorsFor([graph.result]), query, graph) : undefined
    if (plan === undefined) {
      this.notePlan(0, graph.label(graph.values.length - 1))
      return NOTHING
    }
    const { pruned, largest } = plan
    this.notePlan(largest.cells, labelOf(largest.cause, pruned, graph))
    yield
    const weights = yield* contract(plan, this.meter.host.exact, graph)
    const values = pruned
      .survivors(pruned.origins.indexOf(query))
      .map((number) => graph.values[graph.result][number])
    return {
      values: values.filter((_, i) => !weights[i].isZero),
      weights: weights.filter(({ isZero }) => !isZero)
    }
  }
}
