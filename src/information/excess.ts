// The hockey-stick divergence: the most by which P(S) exceeds e^ε Q(S). At ε = 0 it is the total variation.
import * as M from '../index.js'
import { answerOf, type Bounds, exactly, sum, total } from './answers.js'
import { type Comparison, countsOf, overDensities, type Term, termAt, termOf } from './comparison.js'
import { logRange } from './parts.js'

const excessTerm =
  (epsilon: number): Term =>
  (logP, logQ, loss) =>
    logQ === -Infinity ? Math.exp(logP) : loss > epsilon ? -Math.exp(logP) * Math.expm1(epsilon - loss) : 0

export const excessBounds = (both: Comparison, epsilon: number): Bounds => {
  const { a, b, rows } = both
  const term = excessTerm(epsilon)
  const ranges = rows.map(({ p, q }) => [p, q].map((mass) => logRange({ ...mass, room: 0 })))
  const least = sum(ranges.map(([p, q]) => termAt(term, p[0], q[1])))
  // Q's unexplored mass can cancel e^ε times as much of P's in all, and no more than that of any one outcome.
  const hidden = b.unresolved > 0 && !b.family ? Math.exp(epsilon) * b.unresolved : 0
  const leastOfEach =
    hidden > 0 ? sum(rows.map(({ p, q }) => termAt(term, logRange(p)[0], logRange(q)[1]))) : 0
  const atoms = {
    value: sum(rows.map((row) => termOf(term, row))),
    lower: Math.max(least - hidden, leastOfEach),
    upper: sum(ranges.map(([p, q]) => termAt(term, p[1], q[0]))) + a.unresolved
  }
  const { value, lower, upper } = overDensities(term, both)
  // Masses that are nearly equal cancel, and leave their rounding.
  const rounding = 1e-14 * sum(rows.map(({ p, q }) => (p.log - q.log > epsilon - 1e-9 ? Math.exp(p.log) : 0)))
  return total([atoms, { value, lower: Math.max(0, lower - hidden) - rounding, upper: upper + rounding }])
}

export const excess = (both: Comparison, epsilon: number): M.Answer => {
  const counts = countsOf(both)
  if (counts) {
    const { p, q, denominator } = counts
    // An e^ε other than 1 is irrational, so the answer is a fraction only if it rests on outcomes that Q lacks.
    const isRational =
      epsilon === 0 || both.rows.every((row, i) => q[i] === 0n || row.p.log - row.q.log < epsilon - 1e-12)
    const counted = (i: number): boolean => (epsilon === 0 ? p[i] > q[i] : q[i] === 0n)
    if (isRational)
      return exactly(
        M.Rational.of(
          p.reduce((all, mass, i) => (counted(i) ? all + mass - q[i] : all), 0n),
          denominator
        )
      )
  }
  return answerOf(excessBounds(both, epsilon), both, 0, 1)
}
