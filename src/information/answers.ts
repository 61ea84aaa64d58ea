import type { Answer, Kind, Rational } from '../index.js'

/** A number between two others. */
export type Bounds = Pick<Answer, 'value' | 'lower' | 'upper'>

/** What an answer inherits from the programs behind it. */
export interface Provenance {
  readonly kind: Kind
  readonly notes: ReadonlyArray<string>
}

const KINDS: ReadonlyArray<Kind> = ['exact', 'closed-form', 'bounded', 'numeric', 'sampled']

/** An interval allows for this much relative rounding in floats. */
export const ROUNDING = 1e-13

export const exactly = (rational: Rational): Answer => {
  const value = rational.toNumber()
  return { value, kind: 'exact', rational, lower: value, upper: value }
}

export const closedForm = (value: number): Answer => ({
  value,
  kind: 'closed-form',
  lower: value,
  upper: value
})

export const around = (value: number, error: number = 0): Bounds =>
  error === Infinity
    ? { value, lower: -Infinity, upper: Infinity }
    : { value, lower: value - error, upper: value + error }

export const total = (parts: ReadonlyArray<Bounds>): Bounds =>
  parts.reduce(
    (a, b) => ({ value: a.value + b.value, lower: a.lower + b.lower, upper: a.upper + b.upper }),
    around(0)
  )

export const sum = (numbers: ReadonlyArray<number>): number => {
  // Neumaier's summation, so that a long table loses no more digits than a short one.
  let [running, lost] = [0, 0]
  for (const x of numbers) {
    const next = running + x
    lost += Math.abs(running) >= Math.abs(x) ? running - next + x : x - next + running
    running = next
  }
  return Number.isFinite(running) ? running + lost : running
}

/** The weakest kind of these sources, and all their notes. */
export const weakest = (...sources: ReadonlyArray<Pick<Answer, 'kind' | 'notes'>>): Provenance => ({
  kind: KINDS[sources.reduce((rank, { kind }) => Math.max(rank, KINDS.indexOf(kind)), 0)],
  notes: [...new Set(sources.flatMap(({ notes }) => notes ?? []))]
})

/** An answer that was computed in floats, for a quantity that lies from `least` to `most`. */
export const answerOf = (
  bounds: Bounds,
  { kind, notes }: Provenance,
  least: number = 0,
  most: number = Infinity
): Answer => {
  const clamp = (x: number): number => Math.min(most, Math.max(least, x))
  if (kind === 'exact' || kind === 'closed-form') return closedForm(clamp(bounds.value))
  const lower = clamp(bounds.lower * (1 - Math.sign(bounds.lower) * ROUNDING))
  const upper = clamp(bounds.upper * (1 + Math.sign(bounds.upper) * ROUNDING))
  return { value: Math.min(upper, Math.max(lower, bounds.value)), kind, lower, upper, notes }
}

/** The answer with one more note, if nothing bounds it from above. */
export const notingUnbounded = (answer: Answer, note: string): Answer =>
  answer.upper === Infinity && answer.lower < Infinity
    ? { ...answer, notes: [...(answer.notes ?? []), note] }
    : answer
