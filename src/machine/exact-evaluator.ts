import type { Support } from '../measure/distribution.js'
import type { Node } from '../measure/node.js'
import type { Weight } from '../numeric/weight.js'

/** All that sampling and inference ask of exact evaluation. `exact/evaluator.ts` implements it. */
export interface ExactEvaluator {
  /** The mass or density that a program gives a value. */
  likelihood(node: Node, value: unknown): Weight
  /** The normalised outcomes of a program, by any exact or numeric means. It throws if it finds none. */
  support(node: Node): Support<unknown>
  /** The same, if they are found without quadrature, which can miss a narrow event. */
  sureSupport(node: Node): Support<unknown> | undefined
  /** Whether a short evaluation meets a weight. It takes every path of a small program, however rare. */
  meetsWeight(node: Node): boolean
}
