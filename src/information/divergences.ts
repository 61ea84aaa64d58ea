import * as M from '../index.js'
import { answerOf, type Bounds, closedForm, exactly, notingUnbounded, total, weakest } from './answers.js'
import { logAdd } from './arithmetic.js'
import { compare, type Comparison, leavesSupport, overAtoms, overDensities, type Term } from './comparison.js'
import { excess } from './excess.js'
import { FAMILY_CUT_OFF, hasUnknownTail, LOG_OF_FRINGE } from './parts.js'

/** p ln(p / q) − p + q. The last two cancel in the sum, and keep each term from being negative. */
export const klTerm: Term = (logP, logQ, loss) => {
  if (logP === -Infinity) return Math.exp(logQ)
  if (logQ === -Infinity) return Infinity
  if (loss > 1) return Math.exp(logP + Math.log(loss - 1)) + Math.exp(logQ)
  if (Math.abs(loss) > 0.01) return Math.exp(logP) * (loss - 1) + Math.exp(logQ)
  let series = 0
  for (let k = 9; k >= 2; k--) series = (1 - loss * series) / k
  return Math.exp(logP) * loss * loss * series
}

const squaredHellingerTerm: Term = (logP, logQ, loss) =>
  (Math.exp(Math.max(logP, logQ)) * Math.expm1(-Math.abs(loss) / 2) ** 2) / 2

const jensenShannonTerm: Term = (logP, logQ, loss) => {
  const logMean = logAdd(logP, logQ) - Math.LN2
  const toMean = (log: number, ahead: number): number =>
    klTerm(log, logMean, Math.abs(ahead) < 1 ? -Math.log1p(Math.expm1(-ahead) / 2) : log - logMean)
  return (toMean(logP, loss) + toMean(logQ, -loss)) / 2
}

const areEqualFractions = ({ kind, rows }: Comparison): boolean =>
  kind === 'exact' && rows.every(({ p, q }) => q.rational && p.rational?.equals(q.rational))

const divergence = (term: Term, both: Comparison, unresolvedOfA: number = both.a.unresolved): Bounds =>
  total([overAtoms(term, both.rows, [unresolvedOfA, both.b.unresolved]), overDensities(term, both)])

export const klOf = (both: Comparison): M.Answer => {
  if (areEqualFractions(both)) return exactly(M.ratio(0))
  if (leavesSupport(both)) return closedForm(Infinity)
  const { a, b, rows } = both
  const bounds = divergence(klTerm, both, a.family ? 0 : a.unresolved)
  const fringe = a.family ? rows.filter(({ p }) => p.log < LOG_OF_FRINGE) : []
  const { upper: rest } = overAtoms(
    klTerm,
    fringe.filter(({ p, q }) => p.log > q.log),
    [0, 0]
  )
  const isOpen = rest > 1e-9 * bounds.value + 1e-20 || (a.density && hasUnknownTail(b))
  return notingUnbounded(
    answerOf(
      { ...bounds, upper: isOpen ? Infinity : bounds.upper + rest + (a.family ? 1e-30 : 0) },
      a.family ? weakest(both, FAMILY_CUT_OFF) : both
    ),
    bounds.value === Infinity
      ? 'The integral grows without slowing as far out as it was followed, so it is taken to be infinite.'
      : 'The second program may be far less likely than the first where they were not followed, so there is no upper bound.'
  )
}

/**
 * The Kullback-Leibler divergence of `a` from `b`, in nats: the mean under `a` of ln(a / b). It is infinite if `a` can
 * do what `b` cannot, as when `a` has an atom where `b` has only a density.
 * @example
 * const { klDivergence } = await import('giry-ts/information')
 * assert.equal(klDivergence(M.normal(0, 1), M.normal(1, 1)).value.toFixed(8), '0.50000000')
 */
export const klDivergence = <A>(a: M.Measure<A>, b: M.Measure<A>, options: M.ExactOptions = {}): M.Answer =>
  klOf(compare('klDivergence', a, b, options))

/**
 * The most by which two programs differ in the probability of an event, from 0 to 1.
 * @example
 * const { totalVariation } = await import('giry-ts/information')
 * assert.equal(String(totalVariation(M.uniformInt(1, 6), M.uniformInt(1, 4)).rational), '1/3')
 */
export const totalVariation = <A>(a: M.Measure<A>, b: M.Measure<A>, options: M.ExactOptions = {}): M.Answer =>
  excess(compare('totalVariation', a, b, options), 0)

/** The Hellinger distance, from 0 to 1: the root of 1 − Σ √(p q). */
export const hellinger = <A>(a: M.Measure<A>, b: M.Measure<A>, options: M.ExactOptions = {}): M.Answer => {
  const both = compare('hellinger', a, b, options)
  if (areEqualFractions(both)) return exactly(M.ratio(0))
  const squared = divergence(squaredHellingerTerm, both)
  const [value, lower, upper] = [squared.value, squared.lower, squared.upper].map((x) =>
    Math.sqrt(Math.max(0, x))
  )
  return answerOf({ value, lower, upper }, both, 0, 1)
}

/** The Jensen-Shannon divergence, from 0 to ln 2: the mean divergence of the two programs from their even mixture. */
export const jensenShannon = <A>(
  a: M.Measure<A>,
  b: M.Measure<A>,
  options: M.ExactOptions = {}
): M.Answer => {
  const both = compare('jensenShannon', a, b, options)
  if (areEqualFractions(both)) return exactly(M.ratio(0))
  return answerOf(divergence(jensenShannonTerm, both), both, 0, Math.LN2)
}
