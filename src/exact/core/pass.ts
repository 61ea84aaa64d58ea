import { invalid } from '../../errors/checks.js'
import { type GiryError, isRefusal, type Obstacle, Refusal } from '../../errors/giry-error.js'
import type { Node } from '../../measure/node.js'
import { type Attempt, type DeadEnd, type Failure, Interruption, type Need } from './attempt.js'
import type { Budget } from './budget.js'
import { type Guard, guardFor } from './guard.js'
import type { Level } from './level.js'
import type { Domain, Outcomes, Plugins } from './plugins.js'
import type { Report } from './report.js'
import type { Settings } from './settings.js'

const MAX_REMEMBERED = 64
/** What one entry of a table takes, without the parts of its outcome. */
export const ENTRY_BYTES = 160

/** One evaluation of a program under fixed settings: what all of its levels share. */
export class Pass {
  /** The innermost evaluation under way; absent once the pass is over. */
  top: Level | undefined = undefined
  /** The tables of costly sub-programs that have nothing undecided around them, for their next use. */
  keptTables: WeakMap<Node, Outcomes> | undefined = undefined
  /** Gives the error for running a generator again, once an undecided value holds objects that one may have made. */
  onRebuild: (() => Error) | undefined = undefined
  readonly guard: Guard
  readonly plugins: Plugins
  private births: number = 0
  private workOnDigits: number = 0
  /** It stands until it is handled, even if a user's function catches it. */
  private interruption: Interruption | undefined = undefined
  private remembered: Map<unknown, object> | undefined = undefined

  constructor(
    readonly settings: Settings,
    private allowance: Budget,
    readonly report: Report,
    plugIn: (pass: Pass) => Plugins
  ) {
    this.guard = guardFor(settings.sharing, this)
    this.plugins = plugIn(this)
  }

  /** Whether weights start as fractions. */
  get exact(): boolean {
    return this.settings.exact
  }

  /** The budget that work is now charged to. */
  get budget(): Budget {
    return this.allowance
  }

  /** The `birth` that the next cell will have. */
  get nextBirth(): number {
    return this.births
  }

  /** The `birth` of a new cell. */
  newBirth(): number {
    return this.births++
  }

  /** Runs `compute` on a budget, and returns how it ended. Only errors of the program itself are thrown on. */
  attempt<A>(compute: () => A, budget: Budget = this.allowance): Attempt<A> {
    const outer = this.allowance
    this.allowance = budget
    try {
      const solved = compute()
      if (!this.interruption) return { solved }
    } catch (error) {
      if (!this.interruption && !isRefusal(error)) throw error
      if (!this.interruption) return { declined: error as GiryError }
    } finally {
      this.allowance = outer
    }
    const { cause } = this.interruption
    if ('call' in cause) throw this.interruption
    this.interruption = undefined
    return cause
  }

  get isInterrupted(): boolean {
    return this.interruption !== undefined
  }

  /** The error to throw to leave the running functions. An earlier one that still stands comes first. */
  interrupt(cause: Failure | DeadEnd): GiryError {
    return (this.interruption ??= new Interruption(cause))
  }

  /** Ends an interruption that only ended the path of this call. Any other is thrown on. */
  recoverFromDeadEnd(call: object): true {
    const interruption = this.interruption as Interruption
    if (!('call' in interruption.cause) || interruption.cause.call !== call) throw interruption
    this.interruption = undefined
    return true
  }

  /** The error to throw to have the program evaluated in another way. */
  need(need: Need): GiryError {
    return this.interrupt({ needs: need })
  }

  /** The error to throw where no exact method applies. */
  unsupported(obstacle: Omit<Obstacle, 'code'>): GiryError {
    return this.decline({ code: 'unsupported', ...obstacle })
  }

  /** The error to throw where the program does `what`, which is too much. */
  tooCostly(what: string): GiryError {
    return this.overBudget(this.report.tooCostly(what))
  }

  /** The error to throw where `step` would make a table of too many entries. `rewrite` replaces the general advice. */
  tooManyOutcomes(entries: number, step: string, rewrite?: string): GiryError {
    const obstacle = this.report.tooManyOutcomes(entries, step)
    return this.overBudget(rewrite === undefined ? obstacle : { ...obstacle, rewrite })
  }

  spend(units: number): void {
    if (!this.allowance.spend(units))
      throw this.tooCostly(`needs more than ${this.settings.budget} units of work`)
  }

  /** Counts work that only the length of fractions causes. */
  spendOnDigits(units: number): void {
    const { budget, exact, insistsOnFractions, limits } = this.settings
    if ((this.workOnDigits += units) > budget * limits.shareForDigits && exact && !insistsOnFractions)
      throw this.need({ kind: 'floats' })
    this.spend(units)
  }

  /** Refuses a table before it is built, if it is too large. `bytes` is the size of one entry. */
  reserve(entries: number, step: string, bytes: number = ENTRY_BYTES): void {
    const { budget, limits } = this.settings
    this.report.noteTable(entries, step)
    if (entries * bytes > budget * limits.bytesPerUnit) throw this.tooManyOutcomes(entries, step)
  }

  /** Keeps a few costly results for the rest of the pass, by their source or their content. */
  remember<S extends object>(key: unknown, compute: () => S): S {
    const remembered = (this.remembered ??= new Map<unknown, object>())
    const known = remembered.get(key) as S | undefined
    if (known) return known
    const result = compute()
    if (remembered.size >= MAX_REMEMBERED) remembered.clear()
    remembered.set(key, result)
    return result
  }

  /** The domain that takes a node, if any does. */
  domainFor(node: Node): Domain | undefined {
    for (const domain of this.plugins.domains) if (domain.takes(node)) return domain
    return undefined
  }

  /** A `Real` as a plain number. It runs inside a call. */
  plainNumber(real: unknown): number {
    if (typeof real === 'number') return real
    for (const domain of this.plugins.domains) {
      const number = domain.plainNumber?.(real)
      if (number !== undefined) return number
    }
    throw invalid('R', 'a value', real, 'a number, or a Real of this program')
  }

  private decline(obstacle: Obstacle): GiryError {
    return this.interrupt({ declined: new Refusal(this.settings.operation, obstacle) })
  }

  private overBudget(obstacle: Obstacle): GiryError {
    const { diagnosis } = this.report
    return diagnosis ? this.interrupt({ declined: diagnosis }) : this.decline(obstacle)
  }
}
