import { isObject } from './containers.js'
import { isRecord, sameOutcome as isSameEntry } from './outcome.js'
import * as R from './real.js'
import { type Real, Unknown } from './unknown.js'

const isReal = (value: unknown): value is Real =>
  value instanceof Unknown || (typeof value === 'number' && !Number.isNaN(value))

/** The parts of two arrays or two records, side by side. Nothing for anything else. */
const pairsOf = (a: object, b: object): Array<readonly [unknown, unknown]> | undefined => {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length ? Array.from(a, (part: unknown, i) => [part, b[i]]) : undefined
  if (Array.isArray(a) || Array.isArray(b) || !isRecord(a) || !isRecord(b)) return undefined
  const [first, second] = [Object.entries(a), new Map(Object.entries(b))]
  const haveSameNames = first.length === second.size && first.every(([name]) => second.has(name))
  return haveSameNames ? first.map(([name, part]) => [part, second.get(name)]) : undefined
}

/** Labels and states are shallow. Deeper parts are compared as they stand. */
const DEEPEST_REAL = 16

const isSameAt = (a: unknown, b: unknown, depth: number): boolean => {
  if (a instanceof Unknown || b instanceof Unknown) return a === b || (isReal(a) && isReal(b) && R.eq(a, b))
  if (isSameEntry(a, b)) return true
  const pairs = isObject(a) && isObject(b) && depth < DEEPEST_REAL ? pairsOf(a, b) : undefined
  return pairs?.every(([first, second]) => isSameAt(first, second, depth + 1)) ?? false
}

/** Whether two outcomes would be one entry of a table. Undecided numbers in them are compared by `R.eq`. */
export const sameOutcome = (a: unknown, b: unknown): boolean => isSameAt(a, b, 0)
