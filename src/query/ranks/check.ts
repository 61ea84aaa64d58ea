// A hidden atom is an object, so `x === 5` and `set.has(x)` are false of it. This finds functions that would notice.
import type { Real } from '../../measure/unknown.js'
import { compareScalars, type Scalar, toNumber } from '../../numeric/rational.js'
import { interval } from '../../sets/borel.js'
import { type Cut, regionsOf } from './regions.js'
import type { Scale } from './scale.js'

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

/** Whether `f` gives the same on each atom as on a point that it can only compare. */
export const onlyCompares = (scale: Scale, f: (x: Real) => unknown): boolean => {
  const { law } = scale
  const hasMass = (lo: Cut, hi: Cut): boolean =>
    toNumber(scale.massOf(interval(lo as Scalar, hi as Scalar, lo === hi, lo === hi))) > 0
  const regions = regionsOf(f, [], hasMass)
  let [place, count, left] = [0, 0, 1]
  for (const { value, probability } of law.atoms) {
    const isPassed = ({ lo, hi }: (typeof regions)[number]): boolean =>
      compareScalars(value, hi as Scalar) >= (lo === hi ? 1 : 0)
    while (place < regions.length - 1 && isPassed(regions[place])) place++
    const { result, argument } = regions[place]
    if (++count > MOST_ATOMS || (probability > 0 && !fits(result, f(value), argument, value))) return false
    left -= probability
    if (law.method !== 'exact' && left < NEGLIGIBLE + count * Number.EPSILON && probability < NEGLIGIBLE)
      break
  }
  return true
}
