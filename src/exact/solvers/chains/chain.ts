import type { Weight } from '../../../numeric/weight.js'
import type { Ledger } from '../../core/ledger.js'
import type { World } from '../../core/world.js'

/**
 * Where one step from a state leads. A successor may be reported many times, and the weights may sum to anything.
 * `amount` is read only if the chain `isTotal`.
 */
export interface Successors<S> {
  next(state: S, weight: Weight, amount?: number): void
  /** Equal results merge by structure, unless they have a `world`: the cells that the result holds. */
  stop(result: unknown, weight: Weight, amount?: number, world?: World): void
  /** What a draw of this step met besides outcomes. `weight` is that of reaching the draw within the step. */
  met(ledger: Ledger, weight?: Weight): void
}

/** A Markov chain that is known by its steps. Its states hold nothing undecided, and are never looked into. */
export interface Chain<S> {
  /** For messages, as in "the states of loop". */
  readonly name: string
  readonly initial: S
  /** Whether its outcome is the sum of the amounts on the way, in place of the result that it stops with. */
  readonly isTotal?: boolean
  /** Whether it is known to have finitely many states and no cycle, so that it is never cut short. */
  readonly isFinite?: boolean
  /** Whether it is known to have infinitely many states, so that neither fractions nor a search for its end are of use. */
  readonly isEndless?: boolean
  /** Equal only for states with the same future. It is asked once for each report, at once. */
  keyOf(state: S): string | number
  /** About how much memory a state holds while it waits, if that is not in proportion to its key. */
  bytesIn?(state: S): number
  /**
   * Reports one step, or returns false to decline the whole chain. States come in any order, and one may come
   * again. It pays for its own work with `pass.spend`.
   */
  expand(state: S, out: Successors<S>): boolean
}
