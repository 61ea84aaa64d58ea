import { type GiryError, isRefusal } from '../../errors/giry-error.js'
import type { Node } from '../../measure/node.js'
import { cumulative } from './choice.js'
import { exactSupport } from '../exact/index.js'

/** After this many refusals, each of which may be slow, only a program that needs a table asks for one. */
const MAX_REFUSALS = 2

/** A normalised law, ready for `pick`. */
export interface DrawTable {
  readonly values: ReadonlyArray<unknown>
  readonly totals: ReadonlyArray<number>
}

/** The exact laws of the parts of a program that rejection cannot sample. */
export class Tables {
  /** Why the exact interpreter last refused. */
  refusal: GiryError | undefined = undefined
  private refusals: number = 0
  private found: WeakMap<Node, DrawTable | undefined> | undefined = undefined

  known(node: Node): DrawTable | undefined {
    return this.found?.get(node)
  }

  /** The law of `node`, if the exact interpreter finds it. Impossible evidence is thrown on. */
  solve(node: Node, needed: boolean): DrawTable | undefined {
    const found = (this.found ??= new WeakMap())
    if (found.has(node) || (!needed && this.refusals >= MAX_REFUSALS)) return this.known(node)
    try {
      const { values, weights } = exactSupport(node)
      found.set(node, { values, totals: cumulative(weights.map((weight) => weight.toNumber())) })
    } catch (error) {
      if (!isRefusal(error)) throw error
      this.refusal = error
      this.refusals++
      found.set(node, undefined)
    }
    return this.known(node)
  }
}
