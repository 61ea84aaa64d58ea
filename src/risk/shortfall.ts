import { invalid } from '../errors/checks.js'
import { withNotes } from '../laws/answer.js'
import type { Answer, Kind } from '../laws/results.js'
import { marking } from '../measure/compiled.js'
import { symbolic } from '../measure/index.js'
import type { Measure } from '../measure/measure.js'
import * as R from '../measure/real.js'
import type { Real } from '../measure/unknown.js'
import { ratio, written } from '../numeric/rational.js'
import { expectation, quantile, type QueryOptions } from '../query/queries.js'

const KINDS: ReadonlyArray<Kind> = ['closed-form', 'bounded', 'numeric', 'sampled']

/** Options of `expectedShortfall`. */
export interface ShortfallOptions extends QueryOptions {
  /** Which outcomes are the bad ones: the 'upper', as for a loss and by default, or the 'lower', as for a profit. */
  readonly tail?: 'upper' | 'lower'
}

const atLeast = /* @__PURE__ */ marking((edge: number) => (x: Real) => R.max(x, edge))
const atMost = /* @__PURE__ */ marking((edge: number) => (x: Real) => R.min(x, edge))

/** The shortfall as a fraction, if its parts are, and the quantile was not rounded on its way into the mean. */
const exactShortfall = (edge: Answer, clamped: Answer, p: number, isUpper: boolean): Answer | undefined => {
  const level = written(p)
  if (!level || !edge.rational || !clamped.rational || !written(edge.value)?.equals(edge.rational))
    return undefined
  const share = isUpper ? ratio(1).sub(level) : level
  const rational = clamped.rational.sub(edge.rational).div(share).add(edge.rational)
  const value = rational.toNumber()
  return { value, kind: 'exact', rational, lower: value, upper: value }
}

/**
 * The mean of the outcomes above the quantile at `p`, or with the 'lower' tail of those below it. Of an atom at the
 * quantile, it counts just as much as makes the tail's share right. It is also called conditional value at risk.
 * @example
 * assert.equal(String(M.expectedShortfall(M.uniformInt(1, 10), 0.75).rational), '46/5')
 */
export const expectedShortfall = (m: Measure<Real>, p: number, options: ShortfallOptions = {}): Answer => {
  const { tail = 'upper', ...query } = options
  if (!['upper', 'lower'].includes(tail))
    throw invalid('expectedShortfall', 'tail', tail, "'upper' or 'lower'")
  if (typeof p !== 'number' || !(p > 0 && p < 1))
    throw invalid('expectedShortfall', 'p', p, 'above 0 and below 1')
  const isUpper = tail === 'upper'
  const share = isUpper ? 1 - p : p
  const edge = quantile(m, p, query)
  if (!Number.isFinite(edge.value)) return edge
  // Rockafellar and Uryasev's formula. It is stationary at the quantile, so a small error in that hardly shows.
  const clamped = expectation(symbolic(m), (isUpper ? atLeast : atMost)(edge.value), query)
  const shortfall = (mean: number): number => edge.value + (mean - edge.value) / share
  const slack = clamped.kind === 'sampled' ? 0 : (edge.upper - edge.lower) / Math.min(p, 1 - p)
  const answer = exactShortfall(edge, clamped, p, isUpper) ?? {
    value: shortfall(clamped.value),
    kind: KINDS[Math.max(0, KINDS.indexOf(edge.kind), KINDS.indexOf(clamped.kind))],
    lower: shortfall(clamped.lower) - (isUpper ? slack : 0),
    upper: shortfall(clamped.upper) + (isUpper ? 0 : slack)
  }
  // Too few runs reached the tail to say how far it goes.
  const isUnseen = edge.kind === 'sampled' && !Number.isFinite(isUpper ? edge.upper : edge.lower)
  const open = isUnseen && (isUpper ? { upper: Infinity } : { lower: -Infinity })
  return withNotes({ ...answer, ...open }, [...(edge.notes ?? []), ...(clamped.notes ?? [])])
}
