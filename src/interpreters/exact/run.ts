import { GiryError } from '../../errors/giry-error.js'
import type { Tail } from '../../numeric/cube/sample.js'

import type { Node } from '../../measure/node.js'
import type { OutcomeKeys } from '../../measure/outcome.js'
import { Weight } from '../../numeric/weight.js'
import type { Level } from './level.js'
import { type Guard, guardFor, type Sharing } from './sharing.js'
import type { ExactReals } from './reals/handler.js'

/** The work that one evaluation may do. A unit is about one call of a user's function. */
export const DEFAULT_BUDGET = 40_000_000

/** A table may take this many bytes for each unit of the budget. */
const BYTES_PER_UNIT = 8

/** How one pass over a program is made. */
export interface Settings {
  /** The public function that was called, for messages. */
  readonly operation: string
  readonly exact: boolean
  readonly insistsOnFractions: boolean
  readonly budget: number
  /** Vectors up to this length are listed, since the program needs more of one than folds can give. */
  readonly listUpTo: number
  /** Whether an operation on two undecided values integrates over one, since the program uses one again. */
  readonly cautious: boolean
  /** Whether even a short `Do` chain is eliminated, in case its continuous draws are never read. */
  readonly eliminatesAll: boolean
  /** Whether `iterate` leaves out its negligible states, since it has too many to keep them all. */
  readonly thins: boolean
  /** How paths share values. Absent until the program has been audited. */
  readonly sharing: Sharing | undefined
  /** The log of the mass left out of each tail of an infinite support. */
  readonly logTail: number
  /** Present once recursion has proved deep: the log of the weight below which paths are left out. */
  readonly logFloor: number | undefined
  /** Recursion through more random choices than this is taken to be endless. */
  readonly maxDepth: number
  /** Present during numeric integration: the levels at which a path's continuous draws are fixed, in turn. */
  readonly point: ReadonlyArray<Tail> | undefined
}

/** Why a pass cannot go on. */
export type Obstacle =
  /** Other settings would do. */
  | { readonly kind: 'settings'; readonly change: Partial<Settings> }
  /** A continuous draw is needed as a number. */
  | { readonly kind: 'integrate'; readonly source: string }
  | { readonly kind: 'deep' }
  /** The program changed a value that its paths share. */
  | { readonly kind: 'mutation' }
  /** An evaluation that must stand alone looked at an undecided value from outside. */
  | { readonly kind: 'sealed' }

/** Ends a pass. It may cross a user's function, which is why it is a `GiryError`. */
export class Restart extends GiryError {
  constructor(readonly obstacle: Obstacle) {
    super('unsupported', 'The interpreter is starting this program again. Do not catch this error.')
  }
}

/** Where the work of a pass went, for `explain` and for messages. */
export interface Notes {
  readonly techniques: Set<string>
  /** What the interval of a numeric answer cannot allow for. */
  readonly caveats: Set<string>
  largestTable: number
  /** What made the largest table. */
  costlyStep: string | undefined
  /** A better account of a budget that runs out than the general one. */
  blame: string | undefined
  /** Chains that elimination failed on at one point of an integration, and need not see at the next. */
  readonly plainChains: WeakSet<Node>
  /** Whether any pass met an `observe` or a `score`. */
  weighted?: true
  /** Whether any pass met a failed condition that asked nothing. */
  conditioned?: true
}

export const emptyNotes = (): Notes => ({
  techniques: new Set(),
  caveats: new Set(),
  largestTable: 0,
  costlyStep: undefined,
  blame: undefined,
  plainChains: new WeakSet()
})

const REMEDY =
  'For many independent draws use vec.iid with a fold (vec.sum, vec.max, vec.count); for a chain of states, ' +
  'iterate or loop; for a network, Do with a final map to the fields you need. Or use sample, or raise budget.'

/** The error that rounding leaves in shares of a float total, where its log is too large to keep nine digits. */
export const roundingOf = (total: Weight): number => {
  const size = total.exact ? 0 : Math.abs(total.log())
  return size < 2e6 ? 0 : size * Number.EPSILON
}

const countOf = (entries: number): string =>
  entries < 1e9 ? String(Math.round(entries)) : entries < Infinity ? entries.toPrecision(2) : 'over 1e308'

/** The state of one pass over a program. */
export class Run {
  work: number = 0
  /** The work at which the pass stops. It is lowered for a trial evaluation. */
  limit: number
  /** The innermost evaluation under way; absent once the pass is over. */
  top: Level | undefined = undefined
  /** An error that must end the pass, even if a user's function catches it. */
  fatal: GiryError | undefined = undefined
  births: number = 0
  serials: number = 0
  keys: OutcomeKeys | undefined = undefined
  reals: ExactReals | undefined = undefined
  /** How many conditions, observations and scores were met. */
  weighings: number = 0
  /** Whether a density or a positive score was met, so that unexplored mass could count for more. */
  gains: boolean = false
  /** Whether any score was met: one that is harmless here may be large further out. */
  scores: boolean = false
  /** How often a continuous draw was fixed at a point of integration, and the most on one path. */
  pins: number = 0
  dimensions: number = 0
  /** One bit for each coordinate whose draw was too far in a tail to tell from the end of its support. */
  saturated: number = 0
  /** What the observations said at this point of integration. */
  readonly clues: { readonly fits: number[]; readonly distances: number[] } = { fits: [], distances: [] }
  /** The greatest error of a numeric law that was asked for a probability. */
  error: number = 0
  /** The weight of the paths that asked one. Evidence met later magnifies the error by this over the total. */
  exposed: Weight = Weight.ZERO
  /** The log of the heaviest path that was left out. */
  heaviestPruned: number = -Infinity
  /** Chains for which elimination is not, or no longer, worth trying. */
  plainChains: WeakSet<Node> | undefined
  /** How often a sealed evaluation reached for an undecided value from outside. */
  breaches: number = 0
  wastedOnElimination: number = 0
  /** Tables that are worth keeping for the pass, by their source or their content. */
  private tables: Map<unknown, object> | undefined = undefined
  private workOnDigits: number = 0
  readonly guard: Guard

  constructor(
    readonly settings: Settings,
    readonly notes: Notes
  ) {
    this.limit = settings.budget
    this.guard = guardFor(
      settings.sharing,
      (units) => this.spend(units),
      () => (this.fatal = new Restart({ kind: 'mutation' }))
    )
    this.plainChains = settings.point && notes.plainChains
  }

  get exact(): boolean {
    return this.settings.exact
  }

  spend(units: number): void {
    if ((this.work += units) > this.limit)
      throw this.overBudget(`needs more than ${this.settings.budget} units of work`)
  }

  /** Counts work that only the length of fractions causes. Where it is too much, floats take over. */
  spendOnDigits(units: number): void {
    const { budget, exact, insistsOnFractions } = this.settings
    if ((this.workOnDigits += units) > budget / 2 && exact && !insistsOnFractions)
      throw this.restart({ kind: 'settings', change: { exact: false } })
    this.spend(units)
  }

  /** Refuses a table before it is built, if it is too large. `bytes` is the size of one entry. */
  reserve(entries: number, step: string, bytes: number = 160): void {
    this.noteTable(entries, step)
    if (entries * bytes > this.settings.budget * BYTES_PER_UNIT) throw this.tooMany(entries, step)
  }

  noteTable(entries: number, step: string): void {
    if (entries <= this.notes.largestTable) return
    this.notes.largestTable = entries
    this.notes.costlyStep = step
  }

  tooMany(entries: number, step: string): GiryError {
    this.noteTable(entries, step)
    return this.overBudget(`has too many outcomes to list: ${step} reaches ${countOf(entries)}`)
  }

  /** The error of a probability once the weights are divided by `total`. */
  errorOver(total: Weight, exposed: Weight = this.exposed): number {
    return this.error === 0 ? 0 : this.error * Math.max(1, exposed.div(total).toNumber())
  }

  overBudget(what: string): GiryError {
    const { blame, largestTable, costlyStep } = this.notes
    const hint =
      costlyStep && largestTable > 1000 && !what.includes(costlyStep)
        ? ` Its largest table is ${costlyStep}, of about ${countOf(largestTable)} entries.`
        : ''
    const message = blame ?? `${this.settings.operation}: the program ${what}.${hint} ${REMEDY}`
    return (this.fatal ??= new GiryError('budget-exceeded', message))
  }

  unsupported(message: string): GiryError {
    return (this.fatal ??= new GiryError('unsupported', `${this.settings.operation}: ${message}`))
  }

  restart(obstacle: Obstacle): GiryError {
    return (this.fatal ??= new Restart(obstacle))
  }

  remember<S extends object>(key: unknown, compute: () => S): S {
    const tables = (this.tables ??= new Map<unknown, object>())
    const known = tables.get(key) as S | undefined
    if (known) return known
    const table = compute()
    if (tables.size >= 64) tables.clear()
    tables.set(key, table)
    return table
  }
}
