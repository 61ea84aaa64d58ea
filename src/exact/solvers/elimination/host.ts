import type { Support } from '../../../measure/distribution.js'
import type { Node } from '../../../measure/node.js'

/** The sizes at which an elimination gives up, or gives up fractions. */
export interface TableLimits {
  /** The cells of one table of floats or whole numbers. */
  readonly cells: number
  /** The cells of one table that needs a `Weight` for each. */
  readonly wideCells: number
  /** The numbers in the tables of all the steps. */
  readonly footprint: number
  readonly steps: number
  /** The work and the memory of a contraction in fractions. */
  readonly fractionWork: number
  readonly fractionBytes: number
  /** The work of one run of a step, before it must show that its scope is possible. */
  readonly workPerRun: number
}

/** What variable elimination needs from the exact evaluator, which calls it. */
export interface Host {
  readonly limits: TableLimits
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
