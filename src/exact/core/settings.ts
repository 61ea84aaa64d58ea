import type { Weight } from '../../numeric/weight.js'
import type { Sharing } from './guard.js'

/** The sizes at which the core changes course. `plan.ts` gives them, each with its reason. */
export interface CoreLimits {
  readonly bytesPerUnit: number
  readonly heldEntriesPerUnit: number
  readonly shareForDigits: number
  readonly longestWholeSupport: number
  readonly workWorthKeeping: number
  readonly manyStates: number
  readonly growingSteps: number
  readonly waitingTasks: number
  readonly waitingGenerators: number
  readonly yieldsOnOnePath: number
  readonly nestedLevels: number
}

/** How one pass over a program is made. They never change during it. */
export interface Settings {
  /** The public function that was called, for messages. */
  readonly operation: string
  /** The caller's budget, which also bounds the size of a table. */
  readonly budget: number
  /** Whether weights start as fractions. */
  readonly exact: boolean
  /** Whether fractions are kept however slow they are. */
  readonly insistsOnFractions: boolean
  /** Whether a density weighs as a mass does, so that no path outranks another. */
  readonly multipliesDensities: boolean
  /** The log of the mass left out of each tail of an infinite support. */
  readonly logTail: number
  /** Recursion through more random choices than this needs pruning. */
  readonly maxDepth: number
  /** With pruning: the log of the weight below which a deep path is left out. */
  readonly logFloor: number | undefined
  /** Whether `iterate` leaves out its negligible states. */
  readonly dropsRareStates: boolean
  readonly sharing: Sharing
  readonly limits: CoreLimits
  /** Told how well each observation fits, and how far it lies outside the support of its law. */
  readonly onObservation: ((likelihood: Weight, distance: number) => void) | undefined
}
