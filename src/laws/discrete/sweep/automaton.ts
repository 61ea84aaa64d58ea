import { OutcomeMap } from '../../../measure/outcome.js'
import type { Effort } from '../effort.js'
import type { Sight, Tracker } from './trackers.js'

const STEP = 'the states of a fold of a vector'
const TRANSITION_COST = 6

const hashOf = (list: ReadonlyArray<number>): number => {
  let hash = list.length
  for (const x of list) {
    const bits = (x | 0) === x ? x : Math.sin(x) * 2 ** 30
    hash = Math.imul(hash ^ (hash >>> 15) ^ bits, 0x9e3779b1)
  }
  return hash >>> 3
}

const areEqual = (a: ReadonlyArray<number>, b: ReadonlyArray<number>): boolean =>
  a.length === b.length && a.every((x, i) => x === b[i])

/** One step of an automaton. */
export interface Move {
  next(state: number, copies: number): number
  isSettled(state: number): boolean
}

/** A tracker whose states are numbered from 0, so that a step works out each of its transitions once. */
export class Automaton {
  private readonly states: unknown[] = []
  private readonly answers: unknown[] = []
  private readonly numbers: OutcomeMap<number> = new OutcomeMap(false)
  private readonly byHash: Map<number, number> = new Map()
  private bytes: number = 0

  constructor(
    private readonly tracker: Tracker,
    private readonly effort: Effort
  ) {
    this.numberOf(tracker.start)
  }

  move(sight: Sight): Move {
    const step = this.tracker.step(sight)
    const settled = this.tracker.settled?.(sight)
    const { mostCopies = Infinity } = this.tracker
    const known: Array<Map<number, number> | undefined> = []
    return {
      next: (state, brought) => {
        const copies = Math.min(brought, mostCopies)
        const byState = (known[copies] ??= new Map<number, number>())
        let next = byState.get(state)
        if (next === undefined) byState.set(state, (next = this.numberOf(step(this.states[state], copies))))
        return next
      },
      isSettled: (state) => settled?.(this.states[state]) === true
    }
  }

  answer(state: number): unknown {
    return (this.answers[state] ??= this.tracker.finish(this.states[state]))
  }

  private numberOf(state: unknown): number {
    const size = typeof state === 'string' || Array.isArray(state) ? state.length : 0
    this.effort.spend(typeof state === 'number' ? 1 : TRANSITION_COST + size / 2)
    if (this.tracker.isOpaque || !Array.isArray(state))
      return this.numbers.obtain(state, () => this.added(state, size))
    // A text as the key of a list of numbers would take most of the time.
    const list = state as number[]
    for (let hash = hashOf(list); ; hash++) {
      const known = this.byHash.get(hash)
      if (known === undefined) this.byHash.set(hash, this.states.length)
      if (known === undefined) return this.added(list, size)
      if (areEqual(this.states[known] as number[], list)) return known
    }
  }

  private added(state: unknown, size: number): number {
    const count = this.states.push(state)
    this.bytes += (typeof state === 'object' ? 600 : 100) + 16 * size
    if (count % 1024 === 0) this.effort.reserve(count, STEP, this.bytes / count)
    return count - 1
  }
}
