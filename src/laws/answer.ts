import { Weight } from '../numeric/weight.js'
import type { Answer, Kind } from './results.js'

/** What stands between an evaluation's weights and the truth. */
export interface Doubt {
  /** Mass that was not explored, or never terminates, as a share of the whole. */
  readonly unresolved: number
  /** The part of that which may yet reach an outcome. */
  readonly unexplored?: number
  /** An estimate of the absolute error of any probability, from numeric steps. */
  readonly error: number
  /** Whether the bounds are only estimates. */
  readonly numeric: boolean
  /** What those estimates cannot allow for. */
  readonly notes?: ReadonlyArray<string>
}

/** True bounds allow for this much relative rounding in floats. */
const ROUNDING = 1e-13

/** The kind of answers made from weights that are, or are not, all fractions. */
export const kindOf = (exact: boolean, doubt: Doubt): Kind =>
  doubt.numeric ? 'numeric' : doubt.unresolved > 0 ? 'bounded' : exact ? 'exact' : 'closed-form'

/** An answer with no doubt: exact if the weight is a fraction. */
export const sure = (weight: Weight): Answer => {
  const value = weight.toNumber()
  const rational = weight.toRational()
  return rational ? { value, kind: 'exact', rational, lower: value, upper: value } : closedForm(value)
}

export const closedForm = (value: number): Answer => ({
  value,
  kind: 'closed-form',
  lower: value,
  upper: value
})

/** An estimate, give or take `error`. */
export const numeric = (value: number, error: number): Answer => ({
  value,
  kind: 'numeric',
  lower: value - error,
  upper: value + error
})

/** Keeps a probability and its interval within [0, 1]. */
const clamped = (answer: Answer): Answer => {
  const clamp = (x: number): number => Math.min(1, Math.max(0, x))
  return { ...answer, value: clamp(answer.value), lower: clamp(answer.lower), upper: clamp(answer.upper) }
}

/**
 * The mean of a function, from its `sum` over the resolved mass. `range` bounds the function on the rest,
 * and `size` is how large it gets on the resolved part.
 */
export const meanAnswer = (
  sum: Weight,
  doubt: Doubt,
  range: readonly [number, number],
  size: number
): Answer => {
  const kind = kindOf(sum.exact, doubt)
  if (kind === 'exact' || kind === 'closed-form') return withNotes(sure(sum), doubt.notes ?? [])
  const value = sum.toNumber()
  const slack = doubt.error * size + ROUNDING * Math.abs(value)
  const [least, most] = doubt.unresolved > 0 ? range.map((end) => end * doubt.unresolved) : [0, 0]
  const lower = value + least - slack
  const upper = value + most + slack
  return withNotes({ value: Math.min(upper, Math.max(lower, value)), kind, lower, upper }, doubt.notes ?? [])
}

/** The probability of an event, from its share of the whole. */
export const probabilityAnswer = (share: Weight, doubt: Doubt): Answer =>
  clamped(meanAnswer(share, doubt, [0, 1], 1))

/** A weight of 0 that is a fraction only if the answer may be called exact. */
export const zero = (exact: boolean): Weight => (exact ? Weight.ZERO : Weight.float(0))

/** The answer with these notes after its own. Each is kept once. */
export const withNotes = (answer: Answer, notes: ReadonlyArray<string>): Answer =>
  notes.length === 0 ? answer : { ...answer, notes: [...new Set([...(answer.notes ?? []), ...notes])] }
