import type { Monoid } from 'fp-ts/lib/Monoid.js'
import { invalid } from '../errors/checks.js'
import { INSPECT, show } from '../errors/show.js'
import { countsOf, longestRunOf, valueOrder } from './multiset.js'
import { marking } from './compiled.js'
import * as R from './real.js'
import { type Real, Unknown } from './unknown.js'

/** A question about a whole vector. */
export type Fold =
  /** Added left to right. */
  | { readonly kind: 'sum' }
  /** How many elements are true. */
  | { readonly kind: 'count' }
  /** Whether any element is true. */
  | { readonly kind: 'some' }
  /** The element at this place in ascending order, counted from 1. */
  | { readonly kind: 'rank'; readonly rank: number }
  /** The `count` most extreme elements, most extreme first. `count` is at most the length. */
  | { readonly kind: 'extremes'; readonly count: number; readonly highest: boolean }
  | { readonly kind: 'monoid'; readonly monoid: Monoid<unknown> }
  | { readonly kind: 'list' }
  | MultisetFold

/** A question about how often each value occurs. */
export type MultisetFold =
  | { readonly kind: 'counts' | 'distinct' | 'longestRun' }
  /** The `count` greatest counts, descending. */
  | { readonly kind: 'matches'; readonly count: number }

/** A vector of draws, seen through the folds of `vec`. Exact interpreters need not list its values. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- A types the folds of `vec`
export abstract class Vec<out A> {
  /** The number of elements. */
  abstract readonly length: number

  /** Behind `vec.map`. */
  abstract map<B>(f: (a: A) => B): Vec<B>

  /** @internal Behind the folds of `vec`, which give it types. */
  abstract fold(fold: Fold): unknown
}

/** Checks an element that a numeric fold is about to use. */
export const asReal = (element: unknown): Real => {
  if ((typeof element === 'number' && !Number.isNaN(element)) || element instanceof Unknown) return element
  throw invalid('vec', 'an element of a numeric fold', element, 'a number: convert it with vec.map')
}

// Order does not tell -0 from 0, so folds by order give 0 for both, in every interpreter.
const unsigned = (x: Real): Real => (x === 0 ? 0 : x)

const ascending = (items: ArrayLike<unknown>): Real[] => {
  const reals = Array.from(items, (item) => unsigned(asReal(item)))
  return reals.every((x) => typeof x === 'number')
    ? Array.from(Float64Array.from(reals).sort())
    : reals.sort((a, b) => (R.lt(a, b) ? -1 : 1))
}

// These two give NaN unless every element is a plain number, and so keep their running value unboxed.
const plainExtreme = (items: ArrayLike<unknown>, least: boolean): number => {
  let best = least ? Infinity : -Infinity
  for (let i = 0; i < items.length; i++) {
    const x = items[i]
    if (typeof x !== 'number' || x !== x) return NaN
    if (least ? x < best : x > best) best = x
  }
  return best
}

const plainSum = (items: ArrayLike<unknown>): number => {
  let total = 0
  for (let i = 0; i < items.length; i++) {
    const x = items[i]
    if (typeof x !== 'number') return NaN
    total += x
  }
  return total
}

const ranked = (items: ArrayLike<unknown>, rank: number): Real => {
  if (rank !== 1 && rank !== items.length) return ascending(items)[rank - 1]
  const extreme = plainExtreme(items, rank === 1)
  if (!Number.isNaN(extreme)) return unsigned(extreme)
  let best = asReal(items[0])
  for (let i = 1; i < items.length; i++)
    best = rank === 1 ? R.min(best, asReal(items[i])) : R.max(best, asReal(items[i]))
  return unsigned(best)
}

/** A vector whose elements are at hand. */
export class ArrayVec<A> extends Vec<A> {
  constructor(readonly items: ArrayLike<A>) {
    super()
  }

  get length(): number {
    return this.items.length
  }

  map<B>(f: (a: A) => B): Vec<B> {
    const { items } = this
    const mapped = new Array<B>(items.length)
    for (let i = 0; i < items.length; i++) mapped[i] = f(items[i])
    return new ArrayVec(mapped)
  }

  fold(fold: Fold): unknown {
    const { items } = this
    switch (fold.kind) {
      case 'sum': {
        const sum = plainSum(items)
        if (!Number.isNaN(sum)) return sum
        let total: Real = 0
        for (let i = 0; i < items.length; i++) total = R.add(total, asReal(items[i]))
        return total
      }
      case 'count':
      case 'some': {
        let count = 0
        for (let i = 0; i < items.length; i++) if (items[i]) count++
        return fold.kind === 'count' ? count : count > 0
      }
      case 'rank':
        return ranked(items, fold.rank)
      case 'extremes':
        return (fold.highest ? ascending(items).reverse() : ascending(items)).slice(0, fold.count)
      case 'monoid': {
        let total = fold.monoid.empty
        for (let i = 0; i < items.length; i++) total = fold.monoid.concat(total, items[i])
        return total
      }
      case 'list':
        return Array.from(items)
      case 'counts': {
        const order = valueOrder()
        return countsOf(items).sort(([a], [b]) => order(a, b))
      }
      case 'matches':
        return countsOf(items)
          .map(([, count]) => count)
          .sort((a, b) => b - a)
          .slice(0, fold.count)
      case 'distinct':
        return countsOf(items).length
      case 'longestRun':
        return longestRunOf(items)
    }
  }

  toJSON(): ReadonlyArray<A> {
    return Array.from(this.items)
  }

  [INSPECT](): string {
    return `Vec ${show(this.toJSON())}`
  }
}

/** The vector of the items of a new array. Interpreters know a deck or a mixed pool as a `map` by this function. */
export const asVec = /* @__PURE__ */ marking(
  () =>
    <A>(items: ReadonlyArray<A>): Vec<A> =>
      new ArrayVec(items)
)()
