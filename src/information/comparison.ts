// Two programs side by side, and sums of a function of their masses and densities.
import type * as M from '../index.js'
import { around, type Bounds, type Provenance, sum, weakest } from './answers.js'
import { allOf, logOfRatio, overOneDenominator } from './arithmetic.js'
import { integral, sliverOf } from './integral.js'
import { cellsIn, type Mesh, meshOf } from './mesh.js'
import { hasUnknownTail, isImpossible, logRange, type Parts, partsOf, type Row, rowsOf } from './parts.js'
import { type Integrand, nodesOf } from './quadrature.js'

/** P is the law of `a`, and Q that of `b`. */
export interface Comparison extends Provenance {
  readonly a: Parts
  readonly b: Parts
  readonly rows: ReadonlyArray<Row>
  /** Present if either has a density. */
  readonly mesh?: Mesh
}

/**
 * What an outcome adds to a divergence, from ln p, ln q and their difference. It is convex, doubles when p and q both
 * do, and is never negative.
 */
export type Term = (logP: number, logQ: number, loss: number) => number

export const comparisonOf = (operation: string, a: Parts, b: Parts): Comparison => ({
  ...weakest(a, b),
  a,
  b,
  rows: rowsOf(a, b),
  mesh: (a.density ?? b.density) ? meshOf(operation, [a, b]) : undefined
})

export const compare = (
  operation: string,
  a: M.Measure<unknown>,
  b: M.Measure<unknown>,
  options: M.ExactOptions
): Comparison => comparisonOf(operation, partsOf(operation, a, options), partsOf(operation, b, options))

export const reversed = (both: Comparison): Comparison => ({
  ...both,
  a: both.b,
  b: both.a,
  rows: both.rows.map(({ value, p, q }) => ({ value, p: q, q: p }))
})

/** The masses of the rows as whole numbers over one denominator. */
export interface Counts {
  readonly p: ReadonlyArray<bigint>
  readonly q: ReadonlyArray<bigint>
  readonly denominator: bigint
}

export const countsOf = ({ kind, rows }: Pick<Comparison, 'kind' | 'rows'>): Counts | undefined => {
  const fractions = allOf([...rows.map(({ p }) => p.rational), ...rows.map(({ q }) => q.rational)])
  if (kind !== 'exact' || !fractions) return undefined
  const { numerators, denominator } = overOneDenominator(fractions)
  return { p: numerators.slice(0, rows.length), q: numerators.slice(rows.length), denominator }
}

export const termAt = (term: Term, logP: number, logQ: number): number =>
  Math.max(logP, logQ) === -Infinity ? 0 : term(logP, logQ, logP - logQ)

/** A term at the masses that were found, which keeps its digits where two fractions are nearly equal. */
export const termOf = (term: Term, { p, q }: Row): number => {
  if (!p.rational || !q.rational || !(Math.abs(p.log - q.log) < 0.1)) return termAt(term, p.log, q.log)
  const [x, y] = [p.rational, q.rational]
  return term(p.log, q.log, logOfRatio(x.numerator * y.denominator, y.numerator * x.denominator))
}

/** The sum of a term over the atoms and the unexplored mass. The term must be 0 where p equals q. */
export const overAtoms = (
  term: Term,
  rows: ReadonlyArray<Row>,
  unresolved: readonly [number, number]
): Bounds => {
  const each = rows.map((row): Bounds => {
    const { p, q } = row
    const found = termOf(term, row)
    if (p.error + p.room + q.error + q.room === 0) return around(found)
    const [[pLeast, pMost], [qLeast, qMost]] = [p, q].map(logRange)
    const lower =
      pLeast > qMost ? termAt(term, pLeast, qMost) : qLeast > pMost ? termAt(term, pMost, qLeast) : 0
    // By convexity the unexplored mass adds no more than it would on outcomes of its own, so it is counted once, below.
    const [pFound, qFound] = [p, q].map((mass) => logRange({ ...mass, room: 0 })[1])
    const upper = Math.max(termAt(term, pFound, qLeast), termAt(term, pLeast, qFound))
    return { value: found < Infinity ? found : lower, lower, upper }
  })
  const [restP, restQ] = unresolved.map(Math.log)
  const rest = termAt(term, restP, -Infinity) + termAt(term, -Infinity, restQ)
  return {
    value: sum(each.map(({ value }) => value)),
    lower: sum(each.map(({ lower }) => lower)),
    upper: sum(each.map(({ upper }) => upper)) + rest
  }
}

const integrandOf =
  (term: Term, { a: { density: p }, b: { density: q } }: Comparison): Integrand =>
  (x) => {
    const [logP, logQ] = [p?.logAt(x) ?? -Infinity, q?.logAt(x) ?? -Infinity]
    if (logP === Infinity || logQ === Infinity) return [Infinity, 0]
    const value = termAt(term, logP, logQ)
    if (q && logP > -Infinity && logQ === -Infinity) {
      if (q.hasGapAt(x)) return [value < Infinity ? value : 0, 0]
      const least = termAt(term, logP, q.underflow)
      return [
        least,
        value < Infinity ? Math.abs(value - least) : least * (1 + Math.abs(x)) > 1e-13 ? Infinity : 0
      ]
    }
    const [dp, dq] = [p?.noiseOf(logP) ?? 0, q?.noiseOf(logQ) ?? 0]
    const moved = [termAt(term, logP + dp, logQ - dq), termAt(term, logP - dp, logQ + dq)]
    return [value, Math.max(Math.abs(moved[0] - value), Math.abs(moved[1] - value))]
  }

/** The integral of a term over the densities. Where Q has none, an infinite term is left to `leavesSupport`. */
export const overDensities = (term: Term, both: Comparison): Bounds => {
  if (!both.mesh) return around(0)
  return integral(both.mesh, integrandOf(term, both), (cell) => {
    const [p, q] = [both.a, both.b].map(({ density }) => sliverOf(density, cell))
    const value = termAt(term, Math.log(p.mass), Math.log(q.mass))
    const error = (p.mass + q.mass) * (p.spread + q.spread)
    return value < Infinity ? { value, error, noise: 0 } : { value: 0, error: 10 * error, noise: 0 }
  })
}

/** An output around which P surely has a density and Q surely has none. */
export const pointOutsideSupport = ({ a, b, mesh }: Comparison): number | undefined => {
  const [p, q] = [a.density, b.density]
  if (!p || !mesh || hasUnknownTail(b)) return undefined
  const isOutside = (x: number): boolean =>
    p.logAt(x) > -Infinity && (!q || (q.logAt(x) === -Infinity && q.hasGapAt(x)))
  for (const cell of cellsIn(mesh)) {
    const outside = cell.isSliver ? [] : [...new Set(nodesOf(cell))].filter(isOutside)
    // One or two points may be an edge that one law includes and the other does not.
    if (outside.length > 2) return outside[outside.length >> 1]
  }
  return undefined
}

/** Whether P surely gives mass to outcomes that Q cannot produce. */
export const leavesSupport = (both: Comparison): boolean => {
  const { a, b, rows } = both
  if (rows.some(({ p, q }) => logRange(p)[0] > -Infinity && isImpossible(q))) return true
  const isEndless = a.family?.quantile(1) === Infinity
  if (isEndless && b.unresolved === 0 && !b.density && b.kind !== 'numeric') return true
  return pointOutsideSupport(both) !== undefined
}
