import type { Kind } from './kinds.js'
import type { Pool } from './pool.js'
import { sequence, type Ways } from './ways.js'

/** Kinds that are swept together, since their weights are equal and no fold can tell which is which. */
export interface Run extends Kind {
  readonly size: number
}

/** What one kind of a run offers to a group that has `left` elements still to place. */
export interface Supply<T> {
  /** The most that one kind can take. */
  readonly most: number
  /** The most that all the later runs can take. */
  readonly room: number
  /** The ways for it to take just `copies` of them. */
  readonly taking: (left: number, copies: number) => T
  /** The ways for the later runs to take all of them. */
  readonly leaving: (left: number) => T
}

/** For each run, what it offers to one group. */
export const suppliesOf = <T>(
  ways: Ways<T>,
  choose: (n: number, k: number) => T,
  pool: Pool,
  runs: ReadonlyArray<Run>,
  group: number
): Array<Supply<T>> => {
  const powersOf = (base: T): ((count: number) => T) =>
    sequence(ways.one, (before) => ways.times(before, base))
  let [cardsAfter, weightAfter] = [0, ways.scaled(ways.one, 0, 1)]
  const supplyOf = ({ weights, size }: Run): Supply<T> => {
    if (pool.kind === 'deck') {
      const [most, room] = [weights[group].toNumber(), cardsAfter]
      cardsAfter += size * most
      return {
        most,
        room,
        taking: (_, copies) => choose(most, copies),
        leaving: (left) => choose(room, left)
      }
    }
    const [weight, after] = [ways.of(weights[group]), weightAfter]
    weightAfter = ways.add(after, ways.scaled(weight, size, 1))
    const power = powersOf(weight)
    return {
      most: ways.isZero(weight) ? 0 : Infinity,
      room: ways.isZero(after) ? 0 : Infinity,
      taking: ways.areEqual(weight, ways.one)
        ? choose
        : (left, copies) => ways.times(choose(left, copies), power(copies)),
      leaving: powersOf(after)
    }
  }
  return runs.toReversed().map(supplyOf).reverse()
}
