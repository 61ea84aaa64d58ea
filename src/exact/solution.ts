import { Refusal } from '../errors/giry-error.js'
import type { Doubt } from '../laws/answer.js'
import { UNEVEN_OBSERVATIONS } from '../laws/likelihood.js'
import { Weight } from '../numeric/weight.js'
import type { Attempt } from './core/attempt.js'
import { type Ledger, roundingOf } from './core/ledger.js'
import { impossible } from './core/nodes/normalize.js'
import type { Pass } from './core/pass.js'
import type { Results } from './core/results.js'
import { explore, type Job, MAX_NUMERIC_ERROR } from './plan.js'

const COULD_GAIN =
  'A density or a score could make the part that was left out count for more, so the bounds are only estimates.'
const HIDDEN_ATOM =
  'An observed value may be an atom of the part that was left out, which would outrank the densities.'
const LOST_DIGITS = 'The log of the evidence is so large that floats have lost digits.'

/** A finished evaluation, ready to be normalised. */
export interface Solution<R> {
  readonly results: R
  readonly doubt: Doubt
  readonly logEvidence: number
  readonly exact: boolean
  /** A weight as a share of the whole: 0 if it needs more densities than another path does. */
  readonly share: (weight: Weight) => Weight
}

const doubtOf = (job: Job, ledger: Ledger, total: Weight): Doubt => {
  const shareOf = (mass: Weight): number =>
    mass.isZero ? 0 : Math.max(Number.MIN_VALUE, mass.div(total).toNumber())
  const rounding = roundingOf(total)
  const error = 4 * (ledger.errorOver(total) + rounding)
  const couldGain = ledger.canGain && !ledger.unexplored.isZero
  const isUneven = job.hasUnevenObservations && ledger.canGain && job.request.densities === 'fewest'
  const notes = [
    ...(error > 0 || !ledger.isResolved ? (ledger.notes ?? []) : []),
    ...(couldGain ? [COULD_GAIN] : []),
    ...(ledger.mayHideAtom && total.densities > 0 ? [HIDDEN_ATOM] : []),
    ...(rounding > 0 ? [LOST_DIGITS] : []),
    ...(isUneven ? [UNEVEN_OBSERVATIONS] : [])
  ]
  return {
    unresolved: shareOf(ledger.unresolved),
    unexplored: shareOf(ledger.unexplored),
    error,
    numeric: error > 0 || couldGain,
    notes
  }
}

/** Evaluates a program into what `gather` makes, and works out how far that can be trusted. */
export const solutionOf = <R extends Results>(job: Job, gather: (pass: Pass) => R): Attempt<Solution<R>> => {
  const { operation } = job.request
  const attempt = explore(job, gather)
  if (!('solved' in attempt)) return attempt
  const { results, strategy } = attempt.solved
  const { ledger } = results
  const found = results.total()
  if (found.isZero && ledger.trapped.isZero) {
    if (ledger.unexplored.isZero && ledger.error === 0) throw impossible(operation)
    const reason =
      'no path that was explored ends with a positive weight. The evidence may be impossible, or the program may never stop.'
    return { declined: new Refusal(operation, { code: 'budget-exceeded', reason }) }
  }
  const total = found.add(ledger.unresolved.withDensities(found.densities))
  const doubt = doubtOf(job, ledger, total)
  if (!(doubt.error <= MAX_NUMERIC_ERROR)) {
    const reason = 'the evidence is too unlikely for a numeric law, or too many draws add up its error.'
    return { declined: new Refusal(operation, { code: 'unsupported', reason, otherwise: 'Use infer.' }) }
  }
  const { isOne } = total
  const share = (weight: Weight): Weight =>
    weight.densities > total.densities ? Weight.ZERO : isOne ? weight : weight.div(total)
  return {
    solved: {
      results,
      doubt,
      logEvidence: (found.isZero ? total : found).log(),
      exact: strategy.exact,
      share
    }
  }
}
