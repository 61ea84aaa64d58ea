import { type GiryError, isRefusal } from '../errors/giry-error.js'
import { exactEvaluator } from '../exact/evaluator.js'
import { cumulative } from '../machine/choice.js'
import type { Support } from '../measure/distribution.js'
import type { Node } from '../measure/node.js'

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
      found.set(node, drawTable(exactEvaluator.support(node)))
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
    const support = exactEvaluator.sureSupport(node)
    if (support === undefined) this.failedRescues++
    else (this.found ??= new WeakMap()).set(node, drawTable(support))
    return this.known(node)
  }
}
