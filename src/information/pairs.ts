// Programs made from a program of pairs. Their functions leave continuous draws undecided.
import { invalid } from '../errors/checks.js'
import * as M from '../index.js'

export type Pair = readonly [unknown, unknown]
export type Side = 0 | 1

export const checkedPair = (operation: string, outcome: unknown): Pair => {
  if (Array.isArray(outcome) && outcome.length === 2) return outcome as unknown as Pair
  throw invalid(operation, 'an outcome', outcome, 'a pair [x, y]: map it to one')
}

export class Pairs {
  private readonly undecided: M.Measure<unknown>

  constructor(
    readonly operation: string,
    readonly program: M.Measure<unknown>,
    readonly options: M.ExactOptions
  ) {
    this.undecided = M.symbolicArray(program as M.Measure<ReadonlyArray<M.Real>>)
  }

  map<B>(f: (pair: Pair) => B): M.Measure<B> {
    return M.map(this.onPair(f))(this.undecided)
  }

  side(side: Side): M.Measure<unknown> {
    return this.map((pair) => pair[side])
  }

  /** The other side, given that this one has a value. */
  given(side: Side, value: unknown): M.Measure<unknown> {
    const kept = M.filter(this.onPair((pair) => M.sameOutcome(pair[side], value)))(this.undecided)
    return M.map(this.onPair((pair) => pair[1 - side]))(kept)
  }

  /** s x + t y, of a pair of numbers. */
  combined(s: number, t: number): M.Measure<M.Real> {
    return this.map(([x, y]) => M.R.add(M.R.mul(s, x as M.Real), M.R.mul(t, y as M.Real)))
  }

  private onPair<B>(f: (pair: Pair) => B): (outcome: unknown) => B {
    return M.combinator(() => (outcome: unknown) => f(checkedPair(this.operation, outcome)))()
  }
}
