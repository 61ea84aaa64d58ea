import type { Support } from '../../../measure/distribution.js'
import type { Node } from '../../../measure/node.js'

/** What variable elimination needs from the exact evaluator, which calls it. */
export interface Host {
  /** Whether weights start as fractions. */
  readonly exact: boolean
  /** Whether the caller asked for fractions by name, so that they are kept however slow they are. */
  readonly insistsOnFractions: boolean
  /**
   * The distinct outcomes of a program, with positive weights that are not normalised.
   *
   * It is 'opaque' if the outcomes are not finitely many plain data, as with a continuous draw, an infinite
   * support, a `Vec` or a function; 'opaque-unweighted' if the program also surely has mass 1; and
   * 'too-costly' once it has used up `allowance` units of work. Errors of the program are thrown on.
   */
  evaluate(node: Node, allowance: number): Support<unknown> | 'opaque' | 'opaque-unweighted' | 'too-costly'
  /** Told of each object that a step is given, in case the step changes it. */
  watch?(value: object): void
  /** Whether no evaluation has met anything that a table alone would not tell a later query. */
  isPlainSoFar?(): boolean
  /** The units of work done so far. One is about a call of a user's function, or 100 ns. */
  work(): number
  /** Counts work done outside `evaluate`. */
  spend(units: number): void
}
