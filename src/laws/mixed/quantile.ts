import { leastWhere } from '../../numeric/roots.js'
import { Weight } from '../../numeric/weight.js'
import type { Interval } from '../../sets/borel.js'
import { countBelow, halfLine, type LawParts } from './parts.js'

/** A float cdf this close to a level, in ratio, counts as reaching it. */
const TIE = 4 * Number.EPSILON

/** What the search for a quantile needs of a law. */
interface Searched {
  readonly parts: LawParts
  /** The share of the mass that the parts account for. */
  readonly resolved: number
  /** Whether the weights are fractions. */
  readonly isExact: boolean
  readonly massOf: (interval: Interval, exact: boolean) => Weight
}

const endsOf = ({ atoms, integerParts, pieces }: LawParts): readonly [number, number] => {
  const ends = [
    ...atoms.values.slice(0, 1),
    ...atoms.values.slice(-1),
    ...integerParts.flatMap(({ distribution }) => [distribution.lo, distribution.hi]),
    ...pieces.flatMap(({ law }) => [law.lo.value, law.hi.value])
  ]
  return [ends.reduce((a, b) => Math.min(a, b), Infinity), ends.reduce((a, b) => Math.max(a, b), -Infinity)]
}

/** The least x whose cdf over the resolved mass reaches p; infinite if none does. */
export const leastReaching = ({ parts, resolved, isExact, massOf }: Searched, p: number): number => {
  const [lo, hi] = endsOf(parts)
  if (p <= 0) return lo
  if (p >= resolved) return p === resolved ? hi : Infinity
  const { atoms, integerParts, pieces } = parts
  const hasAtoms = atoms.values.length + integerParts.length > 0
  const upper = p > 0.5 && resolved === 1
  if (!hasAtoms && pieces.length === 1 && pieces[0].law.depth === 1)
    return pieces[0].law.quantile({ upper, mass: upper ? 1 - p : p / resolved })
  const reaches = (x: number, exact: boolean): boolean => {
    const level = upper ? Weight.ONE.sub(Weight.of(p, exact)) : Weight.of(p, exact)
    const tail = massOf(halfLine(x, upper), exact)
    const excess = (upper ? level.sub(tail) : tail.sub(level)).div(level)
    return excess.exact ? excess.sign >= 0 : excess.toNumber() >= (pieces.length === 0 || exact ? -TIE : 0)
  }
  const x = leastWhere((at) => reaches(at, false), lo, hi)
  if (!hasAtoms) return x
  // A level that falls just on a jump is decided in fractions, at the atoms on either side.
  const place = countBelow(atoms.values, x, false)
  const near = [...atoms.values.slice(Math.max(0, place - 1), place + 2)]
  if (integerParts.length > 0) near.push(Math.ceil(x) - 1, Math.ceil(x), Math.ceil(x) + 1)
  const first = near.sort((a, b) => a - b).find((at) => reaches(at, isExact))
  return first !== undefined && (first <= x || pieces.length === 0) ? first : x
}
