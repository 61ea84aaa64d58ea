// The difference F − G of two distribution functions, on which the distances along the line rest.
import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { ROUNDING, sum } from './answers.js'
import { compare, type Comparison } from './comparison.js'
import type { Parts } from './parts.js'
import type { Integrand } from './quadrature.js'

/** Two programs whose outcomes are numbers. The rows ascend. */
export interface OnLine extends Comparison {
  readonly points: ReadonlyArray<number>
  /** F − G over the explored mass, with its numeric error. */
  readonly gap: Integrand
}

type Tail = (x: number, isUpper: boolean) => number

/** Running totals from 0, which lose no digits along a long list. */
const totalsOf = (masses: ReadonlyArray<number>): number[] => {
  const totals = [0]
  let lost = 0
  for (const mass of masses) {
    const before = totals[totals.length - 1]
    const after = before + (mass - lost)
    lost = after - before - (mass - lost)
    totals.push(after)
  }
  return totals
}

const tailOf = ({ density }: Parts, points: ReadonlyArray<number>, masses: ReadonlyArray<number>): Tail => {
  if (density) return (x, isUpper) => density.tail(x, isUpper)
  const [fromBelow, fromAbove] = [masses, masses.toReversed()].map(totalsOf)
  return (x, isUpper) => {
    let [from, to] = [0, points.length]
    while (from < to) {
      const middle = (from + to) >> 1
      if (points[middle] <= x) from = middle + 1
      else to = middle
    }
    return isUpper ? fromAbove[points.length - from] : fromBelow[from]
  }
}

export const onLine = (
  operation: string,
  first: M.Measure<M.Real>,
  second: M.Measure<M.Real>,
  options: M.ExactOptions
): OnLine => {
  const both = compare(operation, first, second, options)
  for (const { value } of both.rows)
    if (!Number.isFinite(value))
      throw invalid(operation, 'an outcome', value, 'a finite number: map it to one')
  const { a, b } = both
  const rows = both.rows.toSorted((r, s) => (r.value as number) - (s.value as number))
  const points = rows.map(({ value }) => value as number)
  const f = tailOf(
    a,
    points,
    rows.map(({ p }) => Math.exp(p.log))
  )
  const g = tailOf(
    b,
    points,
    rows.map(({ q }) => Math.exp(q.log))
  )
  const precision = a.density?.isRough || b.density?.isRough ? 1e-8 : ROUNDING
  const error = sum(rows.map(({ p, q }) => p.error + q.error))
  const gap: Integrand = (x) => {
    const atomsError = x >= points[0] && x < points[points.length - 1] ? error : 0
    const [below, alsoBelow] = [f(x, false), g(x, false)]
    if (below + alsoBelow <= 1) return [below - alsoBelow, precision * (below + alsoBelow) + atomsError]
    const [above, alsoAbove] = [f(x, true), g(x, true)]
    return [alsoAbove - above, precision * (above + alsoAbove) + atomsError]
  }
  return { ...both, rows, points, gap }
}

/** How far the unexplored mass can move F − G at any point. */
export const slackOf = ({ a, b }: Comparison): number => Math.max(a.unresolved, b.unresolved)
