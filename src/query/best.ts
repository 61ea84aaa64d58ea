import { Refusal, unlessRefused } from '../errors/giry-error.js'
import { withNotes } from '../laws/answer.js'
import type { LawBase } from '../laws/mixed/summary.js'
import type { Answer } from '../laws/results.js'
import { bestOf, choose, MUCH_UNEXPLORED } from './choose.js'

/** An answer of the exact evaluator, and whether a sample would say more. */
export interface Exactly {
  readonly answer: Answer
  readonly isLoose: boolean
  /** Whether it is a numeric probability so small that its error hides it. Only a sharper sample replaces that. */
  readonly isLostInError?: boolean
}

/** A sample of the default size would hardly meet less than this, so it cannot improve on the bounds. */
const TOO_RARE_TO_SAMPLE = 1e-4
/** Bounds are of use if they fix the answer to within this share of it. */
const USEFUL_WIDTH = 0.1
/** A rare event is worth steered runs if it is not known to within half of this share of it. */
const RARE_WIDTH = 0.4

const isWide = ({ value, lower, upper }: Answer, unexplored: number): boolean =>
  unexplored > MUCH_UNEXPLORED ||
  (unexplored > TOO_RARE_TO_SAMPLE && !(upper - lower <= USEFUL_WIDTH * Math.abs(value)))

export const judgeProbability = (answer: Answer, unexplored: number): Exactly => ({
  answer,
  isLoose: isWide(answer, unexplored),
  isLostInError:
    answer.kind === 'numeric' &&
    answer.upper < TOO_RARE_TO_SAMPLE &&
    answer.upper - answer.lower > RARE_WIDTH * answer.value
})

export const judgeMean = (law: LawBase, range: readonly [number, number] | undefined): Exactly => {
  const answer = law.meanAnswer(range)
  if (answer.kind === 'exact' || answer.kind === 'closed-form') return { answer, isLoose: false }
  const { unexplored } = law
  if (range) return { answer, isLoose: isWide(answer, unexplored) }
  // With no range the bounds are infinite, and only the value can be judged.
  return { answer, isLoose: unexplored > TOO_RARE_TO_SAMPLE / 100 && !law.hasSettledMean() }
}

export const judgeQuantile = (law: LawBase, p: number): Exactly => {
  const answer = law.quantileAnswer(p)
  return { answer, isLoose: answer.lower < answer.upper && isWide(answer, law.unexplored) }
}

/** The sampled answer, kept within bounds that are known to be true. */
const within = (bounds: Answer, sampled: Answer): Answer => {
  if (bounds.kind !== 'bounded') return sampled
  const clamp = (x: number): number => Math.min(bounds.upper, Math.max(bounds.lower, x))
  return { ...sampled, value: clamp(sampled.value), lower: clamp(sampled.lower), upper: clamp(sampled.upper) }
}

const narrowerOf = (first: Answer, second: Answer | undefined): Answer =>
  second && second.upper - second.lower < first.upper - first.lower ? second : first

/** Evaluates exactly, and samples if that is refused or its bounds are too loose to use. */
export const bestAnswer = (
  { sampling = true }: { readonly sampling?: boolean },
  exactly: () => Exactly,
  bySampling: () => Answer
): Answer => {
  const sampled = (): Exactly => ({ answer: bySampling(), isLoose: false })
  const choice = choose(sampling ? [exactly, sampled] : [exactly], ({ isLoose }) => isLoose)
  const { answer, isLostInError } = bestOf(choice)
  if (sampling && isLostInError === true) return narrowerOf(answer, unlessRefused(bySampling))
  const bounds = choice.passedOver?.answer
  if (bounds) return withNotes(within(bounds, answer), bounds.notes ?? [])
  return answer.kind === 'sampled'
    ? withNotes(
        answer,
        choice.refusals.map((refusal) => Refusal.noteOn(refusal))
      )
    : answer
}
