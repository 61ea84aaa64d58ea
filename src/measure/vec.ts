import type { Monoid } from 'fp-ts/lib/Monoid.js'
import { invalid, wholeNumber } from '../errors/checks.js'
import { Measure, nodeOf } from './measure.js'
import { map as mapMeasure, sequenceArray } from './monad.js'
import type { Real } from './unknown.js'
import { ArrayVec, asVec, Vec } from './vector.js'

const checked = <A>(operation: string, v: Vec<A>): Vec<A> => {
  if (v instanceof Vec) return v
  throw invalid(`vec.${operation}`, 'the vector', v, 'a Vec: wrap an array in vec.fromArray')
}

/** Lets an operation take its vector first, or last for `pipe`. */
const either =
  (operation: string, run: (v: Vec<never>, argument: never) => unknown) =>
  (first: unknown, second?: unknown): never =>
    (second === undefined
      ? (v: Vec<never>) => run(checked(operation, v), first as never)
      : run(checked(operation, first as Vec<never>), second as never)) as never

/** An operation that tests each element. It takes the vector first, or last for `pipe`. */
export interface Test<B> {
  <A>(predicate: (a: A) => boolean): (v: Vec<A>) => B
  <A>(v: Vec<A>, predicate: (a: A) => boolean): B
}

/** An operation that picks the `k` most extreme elements. It takes the vector first, or last for `pipe`. */
export interface Extremes {
  (k: number): <A extends Real>(v: Vec<A>) => ReadonlyArray<A>
  <A extends Real>(v: Vec<A>, k: number): ReadonlyArray<A>
}

/**
 * `count` independent draws from `m`. Exact interpreters work out only the folds that the program asks for.
 * @example
 * const best = pipe(M.vec.iid(2, M.uniformInt(1, 20)), M.map(M.vec.max))
 * assert.equal(String(M.expectation(best, (x) => x).rational), '553/40')
 */
export const iid = <A>(count: number, m: Measure<A>): Measure<Vec<A>> =>
  new Measure({ kind: 'iid', count: wholeNumber('vec.iid', 'count', count), source: nodeOf(m, 'vec.iid') })

/** Lean's `vec.prob_measure`: index `n` means n + 1 draws. */
export const probMeasure = <A>(n: number, m: Measure<A>): Measure<Vec<A>> =>
  iid(wholeNumber('vec.probMeasure', 'n', n) + 1, m)

/**
 * One independent draw from each measure: a mixed pool. Exact interpreters work out only the folds that the
 * program asks for.
 * @example
 * const pool = M.vec.independent([M.uniformInt(1, 4), M.uniformInt(1, 6), M.uniformInt(1, 8)])
 * assert.equal(String(M.expectation(pool, M.vec.max).rational), '16/3')
 */
export const independent = <A>(measures: ReadonlyArray<Measure<A>>): Measure<Vec<A>> => {
  if (!Array.isArray(measures)) throw invalid('vec.independent', 'the list of measures', measures, 'an array')
  for (const m of measures) nodeOf(m, 'vec.independent')
  return mapMeasure(asVec<A>)(sequenceArray<A>(measures))
}

/** The vector of these elements. */
export const fromArray = <const A>(items: ReadonlyArray<A>): Vec<A> => new ArrayVec(Array.from(items))

/** The elements in order. This makes an exact interpreter list every vector, so prefer a fold. */
export const toArray = <A>(v: Vec<A>): ReadonlyArray<A> =>
  checked('toArray', v).fold({ kind: 'list' }) as ReadonlyArray<A>

/** The number of elements. */
export const length = (v: Vec<unknown>): number => checked('length', v).length

/** Applies `f` to each element. */
export const map: {
  <A, B>(f: (a: A) => B): (v: Vec<A>) => Vec<B>
  <A, B>(v: Vec<A>, f: (a: A) => B): Vec<B>
} = /* @__PURE__ */ either('map', (v, f: (a: never) => unknown) => v.map(f))

/** The sum, added from left to right. */
export const sum = <A extends Real>(v: Vec<A>): A extends number ? number : Real =>
  checked('sum', v).fold({ kind: 'sum' }) as A extends number ? number : Real

const ranked = <A extends Real>(operation: string, v: Vec<A>, rank: number): A => {
  if (v.length === 0) throw invalid(operation, 'the length of the vector', 0, 'at least 1')
  return v.fold({ kind: 'rank', rank: wholeNumber(operation, 'k', rank, 1, v.length) }) as A
}

/** The greatest element of a vector that is not empty. */
export const max = <A extends Real>(v: Vec<A>): A => ranked('vec.max', v, checked('max', v).length)

/** The least element of a vector that is not empty. */
export const min = <A extends Real>(v: Vec<A>): A => ranked('vec.min', checked('min', v), 1)

/** The `k`-th least element: k = 1 is the minimum. */
export const orderStatistic: {
  (k: number): <A extends Real>(v: Vec<A>) => A
  <A extends Real>(v: Vec<A>, k: number): A
} = /* @__PURE__ */ either('orderStatistic', (v, k: number) => ranked('vec.orderStatistic', v, k))

const extremes = (operation: 'highest' | 'lowest'): Extremes =>
  either(operation, (v, k: number) => {
    const count = Math.min(wholeNumber(`vec.${operation}`, 'k', k), v.length)
    return v.fold({ kind: 'extremes', count, highest: operation === 'highest' })
  })

/** The `k` greatest elements, greatest first; all of them if there are fewer. */
export const highest: Extremes = /* @__PURE__ */ extremes('highest')

/** The `k` least elements, least first; all of them if there are fewer. */
export const lowest: Extremes = /* @__PURE__ */ extremes('lowest')

/**
 * Each value that occurs, and how often. Values are equal as outcomes are. Numbers and strings ascend.
 * @example
 * assert.deepEqual(M.vec.counts(M.vec.fromArray([5, 2, 5])), [[2, 1], [5, 2]])
 */
export const counts = <A>(v: Vec<A>): ReadonlyArray<readonly [A, number]> =>
  checked('counts', v).fold({ kind: 'counts' }) as ReadonlyArray<readonly [A, number]>

/** How often each value occurs, most often first: a full house is [3, 2]. */
export const matches = (v: Vec<unknown>): ReadonlyArray<number> =>
  checked('matches', v).fold({ kind: 'matches', count: Infinity }) as ReadonlyArray<number>

/** How many different values occur. */
export const distinct = (v: Vec<unknown>): number =>
  checked('distinct', v).fold({ kind: 'distinct' }) as number

/** The length of the longest run of consecutive whole numbers, in any order: 3 for 5, 3, 9, 4 and 4. */
export const longestRun = (v: Vec<number>): number =>
  checked('longestRun', v).fold({ kind: 'longestRun' }) as number

type Predicate = (a: never) => boolean

/** How many elements satisfy the predicate. */
export const count: Test<number> = /* @__PURE__ */ either('count', (v, predicate: Predicate) =>
  v.map(predicate).fold({ kind: 'count' })
)

/** Whether any element satisfies the predicate. */
export const some: Test<boolean> = /* @__PURE__ */ either('some', (v, predicate: Predicate) =>
  v.map(predicate).fold({ kind: 'some' })
)

/** Whether every element satisfies the predicate. */
export const every: Test<boolean> = /* @__PURE__ */ either(
  'every',
  (v, predicate: Predicate) => !some(v, (a) => !predicate(a))
)

const combine = <A, B>(v: Vec<A>, monoid: Monoid<B>, f: (a: A) => B): B =>
  v.map(f).fold({ kind: 'monoid', monoid: monoid as Monoid<unknown> }) as B

/** Maps each element into a monoid, and combines them in order. The monoid need not be commutative. */
export const foldMap: {
  <B>(monoid: Monoid<B>): {
    <A>(f: (a: A) => B): (v: Vec<A>) => B
    <A>(v: Vec<A>, f: (a: A) => B): B
  }
  <A, B>(v: Vec<A>, monoid: Monoid<B>, f: (a: A) => B): B
} = (first: unknown, monoid?: Monoid<unknown>, f?: (a: never) => unknown): never =>
  (monoid && f
    ? combine(checked('foldMap', first as Vec<never>), monoid, f)
    : either('foldMap', (v, g: (a: never) => unknown) => combine(v, first as Monoid<unknown>, g))) as never
