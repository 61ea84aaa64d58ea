// A hidden atom is an object, so `x === 5` and `set.has(x)` are false of it. This finds functions that would notice.
import type { Real } from '../../measure/unknown.js'
import { compareScalars, type Scalar, toNumber } from '../../numeric/rational.js'
import { interval } from '../../sets/borel.js'
import { type Cut, type Region, regionsOf } from './regions.js'
import { needsMoreThanRank, type Scale } from './scale.js'

/** A law with more atoms than this is not checked, and so does not run on ranks. */
const MOST_ATOMS = 5_000_000
/** The atoms of an endless law are checked until only this much of its mass is left. */
const NEGLIGIBLE = 1e-14

/** Whether `actual` is `pattern` with the number `x` wherever that holds `argument`. */
const fits = (pattern: unknown, actual: unknown, argument: Real, x: number): boolean => {
  if (pattern === argument) return actual === x
  if (Object.is(pattern, actual)) return true
  if (Array.isArray(pattern) && Array.isArray(actual))
    return pattern.length === actual.length && pattern.every((part, i) => fits(part, actual[i], argument, x))
  const areRecords = [pattern, actual].every(
    (each) => each && Object.getPrototypeOf(each) === Object.prototype
  )
  return areRecords && fits(Object.entries(pattern as object), Object.entries(actual as object), argument, x)
}

/** The atoms that matter, ascending. */
function* atomsOf({ law, source }: Scale): Generator<number> {
  const family = source.kind === 'primitive' ? source.distribution : undefined
  if (family?.kind === 'integer' && law.method === 'exact') {
    // Listing them with their fractions would take ten times as long.
    for (let value = family.lo; value <= family.hi; value++) yield value
    return
  }
  let [count, left] = [0, 1]
  for (const { value, probability } of law.atoms) {
    if (probability > 0) yield value
    left -= probability
    if (law.method !== 'exact' && left < NEGLIGIBLE + ++count * Number.EPSILON && probability < NEGLIGIBLE)
      return
    if (count > MOST_ATOMS) throw needsMoreThanRank('the law has too many atoms to check')
  }
}

/** Whether `f` gives the same on each atom as on a point that it can only compare. */
export const onlyCompares = (scale: Scale, f: (x: Real) => unknown): boolean => {
  const hasMass = (lo: Cut, hi: Cut): boolean =>
    toNumber(scale.massOf(interval(lo as Scalar, hi as Scalar, lo === hi, lo === hi))) > 0
  const regions = regionsOf(f, [], hasMass)
  const isPast = (value: number, { lo, hi }: Region<unknown>): boolean =>
    compareScalars(value, hi as Scalar) >= (lo === hi ? 1 : 0)
  let [place, count] = [0, 0]
  for (const value of atomsOf(scale)) {
    while (place < regions.length - 1 && isPast(value, regions[place])) place++
    const { result, argument } = regions[place]
    if (++count > MOST_ATOMS || !fits(result, f(value), argument, value)) return false
  }
  return true
}
