import { wholeNumber } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { Forward } from '../interpreters/sampling/forward.js'
import type { Answer, Event } from '../laws/results.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import type { Real } from '../measure/unknown.js'
import { createRng, type Seed } from '../numeric/random.js'
import { type Design, expectationOf, kishSize, normalized, numbersOf } from './estimate.js'
import { probabilityOf, quantileOf } from './estimate.js'
import { allWeightsZero, Particles } from './particles.js'
import { MAX_DRAWS } from './settings.js'

/** Below this effective size, an interval from weighted draws cannot be trusted. */
const LEAST_ESS = 50

/** The runs of a program that had positive weight and the fewest densities. */
export interface WeightedDraws<A> {
  readonly values: ReadonlyArray<A>
  /** Up to a constant. */
  readonly logWeights: Float64Array
  /** Whether any run met an `observe` or a `score`. */
  readonly weighted: boolean
}

/** `n` forward runs, which weigh instead of rejecting. */
export const weightedDraws = <A>(m: Measure<A>, { n, seed }: { n: number; seed: Seed }): WeightedDraws<A> => {
  const node = nodeOf(m, 'sampling')
  const machine = new Forward('sampling', createRng(seed), 'relative')
  const kept = new Particles<A>('sampling', wholeNumber('sampling', 'n', n, 1, MAX_DRAWS))
  for (let i = 0; i < n; i++)
    if (machine.run(node)) kept.add(machine.value as A, machine.logWeight, machine.densities)
  if (kept.draws.length === 0) throw allWeightsZero('sampling', n)
  return { values: kept.draws, logWeights: Float64Array.from(kept.logWeights), weighted: machine.weighted }
}

const designOf = (operation: string, { logWeights, weighted }: WeightedDraws<unknown>): Design => {
  const { weights } = normalized(logWeights)
  const ess = kishSize(weights)
  if (ess >= (weighted ? LEAST_ESS : 1.5)) return { weights, ess }
  throw new GiryError(
    'budget-exceeded',
    `${operation}: the draws have an effective size of only ${ess.toFixed(1)}, too low for an answer. ` +
      "Raise n, or use infer with method 'nuts', 'mh' or 'smc'."
  )
}

/** The probability of an event, with a 95% interval. */
export const sampledProbability = <A>(draws: WeightedDraws<A>, event: Event<A>): Answer =>
  probabilityOf(draws.values, designOf('probability', draws), event)

/** The mean of `f`, with a 95% interval. It is unbounded where the tails are too heavy to give one. */
export const sampledExpectation = <A>(draws: WeightedDraws<A>, f: (a: A) => Real): Answer =>
  expectationOf(numbersOf('expectation', draws.values, f), designOf('expectation', draws))

/** A quantile, with a 95% interval. An end that the draws do not reach is infinite. */
export const sampledQuantile = (draws: WeightedDraws<Real>, p: number): Answer =>
  quantileOf(
    numbersOf('quantile', draws.values, (x) => x),
    designOf('quantile', draws),
    p
  )
