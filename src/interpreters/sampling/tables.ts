import { attempt, type GiryError, isRefusal } from '../../errors/giry-error.js'
import { isObject } from '../../measure/containers.js'
import type { Support } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import { cumulative } from '../../machine/choice.js'
import { exactSupport, requestOf, tableOf } from '../exact/index.js'

/** After this many refusals, each of which may be slow, only a program that needs a table asks for one. */
const MAX_REFUSALS = 2

/** A normalised law, ready for `pick`. */
export interface DrawTable {
  readonly values: ReadonlyArray<unknown>
  readonly totals: ReadonlyArray<number>
}

const drawTable = ({ values, weights }: Support<unknown>): DrawTable => ({
  values,
  totals: cumulative(weights.map((weight) => weight.toNumber()))
})

/** The work of a search for weights. */
const SEARCH_BUDGET = 20_000

/** Whether a short exact evaluation meets a weight. It takes every path of a small program, however rare. */
export const meetsWeight = (node: Node): boolean => {
  const request = requestOf('sample', { weights: 'float', budget: SEARCH_BUDGET })
  const table = attempt(() => tableOf(node, request))
  const { constructs } = request.report
  if (constructs.has('observe') || constructs.has('score')) return true
  // Rejection can meet a condition. A table is quicker, but must be sure, and would merge equal objects.
  const isSure = table._tag === 'Right' && table.right.kind !== 'numeric'
  return constructs.has('fail') && isSure && !table.right.support.values.some(isObject)
}

/** The exact laws of the parts of a program that rejection cannot sample. */
export class Tables {
  /** Why the exact interpreter last refused. */
  refusal: GiryError | undefined = undefined
  private refusals: number = 0
  private failedRescues: number = 0
  private found: WeakMap<Node, DrawTable | undefined> | undefined = undefined

  known(node: Node): DrawTable | undefined {
    return this.found?.get(node)
  }

  /** The law of `node`, if the exact interpreter finds it. Impossible evidence is thrown on. */
  solve(node: Node, needed: boolean): DrawTable | undefined {
    const found = (this.found ??= new WeakMap())
    if (found.has(node) || (!needed && this.refusals >= MAX_REFUSALS)) return this.known(node)
    try {
      found.set(node, drawTable(exactSupport(node)))
    } catch (error) {
      if (!isRefusal(error)) throw error
      this.refusal = error
      this.refusals++
      found.set(node, undefined)
    }
    return this.known(node)
  }

  /**
   * The law of `node`, where rejection keeps failing. Only a sure law will do: quadrature can miss a narrow
   * event that rejection would still find.
   */
  rescue(node: Node): DrawTable | undefined {
    if (this.failedRescues >= MAX_REFUSALS) return undefined
    const result = attempt(() => tableOf(node, requestOf('sample', { weights: 'float' })))
    if (result._tag === 'Right' && result.right.kind !== 'numeric' && result.right.unresolved < 1e-9)
      (this.found ??= new WeakMap()).set(node, drawTable(result.right.support))
    else this.failedRescues++
    return this.known(node)
  }
}
