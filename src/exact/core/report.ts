import type { GiryError, Obstacle } from '../../errors/giry-error.js'
import type { SourceFile } from '../../measure/compiled.js'
import type { Node } from '../../measure/node.js'

const REWRITES: ReadonlyArray<readonly [Node['kind'], string]> = [
  ['iid', 'for many independent draws, vec.iid with a fold (vec.sum, vec.max, vec.count)'],
  ['iterate', 'for a fixed number of steps, iterate'],
  ['loop', 'for steps until something happens, loop'],
  ['step', 'for a network, Do with a final map to the fields you need']
]
const COMPILE = "Start the file with 'use giry', so that equal states of its generators merge. "
/** A smaller table is not what made a program slow. */
const NOTABLE_TABLE = 1000

const countOf = (entries: number): string =>
  entries < 1e9 ? String(Math.round(entries)) : entries < Infinity ? entries.toPrecision(2) : 'over 1e308'

/** What came of the marks that the compiler left on a program. */
export interface CompiledReport {
  /** Whether any was met. */
  isUsed: boolean
  /** One of the program's compiled files. It is known whenever `isUsed` is set. */
  file?: SourceFile
  /** Whether a generator was met that has none, and so had to be replayed. */
  wouldGain: boolean
  /** What could not be followed, each as a sentence that starts in lower case. */
  readonly obstacles: Set<string>
  /** Says which locals make the most states. */
  describeStates?: () => string | undefined
}

/** A note on an answer, from one of the `obstacles`. */
export const notFollowed = (obstacle: string): string => `Compiled code could not be followed: ${obstacle}`

/** What the passes over one program did, for `explain` and for messages. It is kept even if they all fail. */
export class Report {
  readonly techniques: Set<string> = new Set()
  /**
   * The constructs that the program is known to use, which no message should then advise. The sampler's
   * `meetsWeight` also reads them, to learn whether the program has weights.
   */
  readonly constructs: Set<Node['kind']> = new Set()
  /** Whether a total was met, whose moments may be known where its table is cut short. */
  hasTotals: boolean = false
  readonly compiled: CompiledReport = { isUsed: false, wouldGain: false, obstacles: new Set() }
  /** Whether `explain` will read it, so that slower details are worth gathering. */
  isExplaining: boolean = false
  /** Whether the program has left a normal draw undecided. */
  hasNormals: boolean = false
  /** Whether it has replaced two uniform values by one. */
  hasUniformPairs: boolean = false
  /** Whether it has replaced two continuous values by their maximum or minimum. */
  hasExtremes: boolean = false
  /** Whether a compiled generator was replayed because it had not branched for a long time. */
  hasLonePaths: boolean = false
  largestTable: number = 0
  /** What made the largest table. */
  costlyStep: string | undefined = undefined
  /** A solver's account of why the program is too large, which is better than the general one. */
  diagnosis: GiryError | undefined = undefined

  noteTable(entries: number, step: string): void {
    if (entries <= this.largestTable) return
    this.largestTable = entries
    this.costlyStep = step
  }

  /** The obstacle that a table would be too large. */
  tooManyOutcomes(entries: number, step: string): Obstacle {
    this.noteTable(entries, step)
    return this.tooCostly(`has too many outcomes to list: ${step} reaches ${countOf(entries)}`, step)
  }

  /** The obstacle that the program does `what`, which is too much. `named` is a step that `what` mentions. */
  tooCostly(what: string, named?: string): Obstacle {
    const { largestTable, costlyStep } = this
    const isNotable = costlyStep !== undefined && costlyStep !== named && largestTable > NOTABLE_TABLE
    const hint = isNotable
      ? ` Its largest table is ${costlyStep}, of about ${countOf(largestTable)} entries.`
      : ''
    const unused = REWRITES.filter(([kind]) => !this.constructs.has(kind)).map(([, advice]) => advice)
    const compiling = this.compiled.wouldGain ? COMPILE : ''
    return {
      code: 'budget-exceeded',
      reason: `the program ${what}.${hint}`,
      rewrite: `${compiling}Keep less from step to step${unused.length > 0 ? `, or use: ${unused.join('; ')}` : ''}.`,
      otherwise: 'Or use sample, or raise budget.'
    }
  }
}
