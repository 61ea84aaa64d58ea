import { isObject } from './containers.js'
import { Measure, nodeOf } from './measure.js'
import { erase, itself } from './monad.js'
import { OutcomeKeys } from './outcome.js'
import { Snapshot } from './snapshot.js'
import { UndecidedArray } from './undecided.js'
import { Unknown } from './unknown.js'
import { Vec } from './vector.js'

/** Past this many measures it starts afresh, so that arguments that never repeat cannot fill memory. */
const MAX_KEPT = 200_000

interface Kept<A> {
  readonly measure: Measure<A>
  /** The measure may close over its arguments, and is of no use once the caller has changed them. */
  readonly args: Snapshot | undefined
}

/** Whether an argument holds an undecided value, which means something else on each path. */
const holdsUndecided = (args: ReadonlyArray<unknown>): boolean => {
  if (!args.some(isObject)) return false
  let isUndecided = false
  const keys = new OutcomeKeys(false)
  keys.onReference = (part) =>
    void (isUndecided ||= part instanceof Unknown || part instanceof Vec || part instanceof UndecidedArray)
  keys.of(args)
  return isUndecided
}

/**
 * A function that gives one measure for equal arguments, which an exact interpreter then solves once. Each draw
 * from it is still a new one. Arguments are equal as outcomes are, and `f` must depend on nothing else.
 * @example
 * const comparisons: (n: number) => M.Measure<number> = M.memo((n: number) =>
 *   M.gen(function* () {
 *     if (n < 2) return 0
 *     const pivot = yield* M.uniformInt(0, n - 1)
 *     return n - 1 + (yield* comparisons(pivot)) + (yield* comparisons(n - 1 - pivot))
 *   })
 * )
 * assert.equal(String(M.expectation(comparisons(4), (count) => count).rational), '29/6')
 */
export const memo = <Args extends ReadonlyArray<unknown>, A>(
  f: (...args: Args) => Measure<A>
): ((...args: Args) => Measure<A>) => {
  erase(f as () => unknown, 'memo')
  const kept = new Map<string, Kept<A>>()
  let keys = new OutcomeKeys(false)
  return (...args) => {
    if (kept.size >= MAX_KEPT) {
      kept.clear()
      keys = new OutcomeKeys(false)
    }
    if (holdsUndecided(args)) return f(...args)
    const key = keys.of(args)
    const known = kept.get(key)
    if (known && !known.args?.changed().length) return known.measure
    // Behind a map, the outcomes of a program are always gathered in a table, which can be kept.
    const measure = new Measure<A>({ kind: 'map', source: nodeOf(f(...args), 'memo'), f: itself })
    kept.set(key, { measure, args: args.some(isObject) ? new Snapshot().record(args) : undefined })
    return measure
  }
}
