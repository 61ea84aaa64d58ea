import { invalid } from '../errors/checks.js'
import { OutcomeKeys, OutcomeMap } from './outcome.js'
import * as R from './real.js'
import { type Real, Unknown } from './unknown.js'

/** A value, and how often it occurs. */
export type Count<A = unknown> = readonly [value: A, count: number]

const TYPES = ['number', 'bigint', 'boolean', 'string']

const isReal = (value: unknown): value is Real =>
  value instanceof Unknown || (typeof value === 'number' && !Number.isNaN(value))

/** An order for counted values that does not depend on where they stood: by type, by size, then by structure. */
export const valueOrder = (): ((a: unknown, b: unknown) => number) => {
  const keys = new OutcomeKeys(true)
  const placeOf = (value: unknown): number =>
    isReal(value) ? 0 : TYPES.indexOf(typeof value) > 0 ? TYPES.indexOf(typeof value) : TYPES.length
  return (a, b) => {
    const [first, second] = [placeOf(a), placeOf(b)]
    if (first !== second) return first - second
    if (first === 0) return R.lt(a as Real, b as Real) ? -1 : 1
    return (first < TYPES.length ? (a as string) < (b as string) : keys.of(a) < keys.of(b)) ? -1 : 1
  }
}

/** Each value that occurs, and how often. Values are equal as outcomes are. */
export const countsOf = (items: ArrayLike<unknown>): Count[] => {
  const counts: Array<[unknown, number]> = []
  const places = new OutcomeMap<number>(true)
  const nextPlace = (): number => counts.length
  let hasUnknown = false
  for (let i = 0; i < items.length; i++) {
    const item = items[i]
    hasUnknown ||= item instanceof Unknown
    const equal =
      hasUnknown && isReal(item) ? counts.findIndex(([value]) => isReal(value) && R.eq(value, item)) : -1
    const place = equal >= 0 ? equal : places.obtain(item, nextPlace)
    if (place < counts.length) counts[place][1]++
    else counts.push([item === 0 ? 0 : item, 1])
  }
  return counts
}

/** Checks an element of `vec.longestRun`. */
export const asWhole = (element: unknown): number => {
  if (Number.isSafeInteger(element)) return (element as number) + 0
  throw invalid('vec.longestRun', 'an element', element, 'a whole number: convert it with vec.map')
}

/** The length of the longest run of consecutive whole numbers among the items, in any order. */
export const longestRunOf = (items: ArrayLike<unknown>): number => {
  const ascending = Float64Array.from(items, asWhole).sort()
  let [longest, run] = [0, 0]
  ascending.forEach((value, i) => {
    if (value !== ascending[i - 1]) run = value === ascending[i - 1] + 1 ? run + 1 : 1
    longest = Math.max(longest, run)
  })
  return longest
}
