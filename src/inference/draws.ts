import { wholeNumber } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { Forward } from '../interpreters/sampling/forward.js'
import { checkedDensityRule, type DensityRule } from '../interpreters/sampling/likelihood.js'
import { withNotes } from '../laws/answer.js'
import type { Answer, Event, ExpectationOptions } from '../laws/results.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import type { Real } from '../measure/unknown.js'
import { createRng, type Seed } from '../numeric/random.js'
import { type Collector, MeanCollector, QuantileCollector } from './collectors.js'
import { checkedNumber, indicatorOf } from './estimate.js'
import { allWeightsZero } from './particles.js'
import { hasUnevenObservations, Ranking, UNEVEN_OBSERVATIONS } from './ranking.js'
import { MAX_DRAWS } from './settings.js'

const DEFAULT_RUNS = 100_000
/** The steps of all runs together, unless `n` is given: a few seconds. */
const DEFAULT_WORK = 40_000_000
/** Below this effective size, an interval from weighted draws cannot be trusted. */
const LEAST_ESS = 50
const LEAST_RUNS = 30

/** Options of the sampled queries. */
export interface SampledOptions {
  /** The number of runs. By default 100,000, or as many as fit the budget. */
  readonly n?: number
  readonly seed?: Seed
  /** One above the default lets more long runs fit. */
  readonly budget?: number
  readonly densities?: DensityRule
}

const sampled = <A>(
  operation: string,
  m: Measure<A>,
  read: (outcome: A) => number,
  newCollector: () => Collector,
  options: SampledOptions
): Answer => {
  const node = { kind: 'map', source: nodeOf(m, operation), f: read as (a: unknown) => number } as const
  const n = wholeNumber(operation, 'n', options.n ?? DEFAULT_RUNS, 1, MAX_DRAWS)
  const allowance = options.n === undefined ? Math.max(DEFAULT_WORK, options.budget ?? 0) : Infinity
  const rule = checkedDensityRule(operation, options.densities)
  const machine = new Forward(operation, createRng(options.seed ?? 'giry'), 'relative', undefined, rule)
  const ranking = new Ranking()
  let collector = newCollector()
  let [runs, fewest] = [0, Infinity]
  for (let work = 0; runs < n && work < allowance; runs++, work += machine.steps) {
    if (!machine.run(node)) continue
    ranking.add(machine.densities, machine.observations)
    if (machine.densities < fewest) [collector, fewest] = [newCollector(), machine.densities]
    if (machine.densities === fewest) collector.add(machine.value as number, machine.logWeight)
  }
  if (runs < n && runs < LEAST_RUNS)
    throw new GiryError(
      'budget-exceeded',
      `${operation}: the runs are so long that only ${runs} fit the budget, too few for an answer. Pass n to ` +
        'make that many runs, however long they take.'
    )
  if (fewest === Infinity) throw allWeightsZero(operation, runs)
  const { answer, size } = collector.conclude()
  if (size < (machine.weighted ? LEAST_ESS : 1.5))
    throw new GiryError(
      'budget-exceeded',
      `${operation}: the draws have an effective size of only ${size.toFixed(1)}, too low for an answer. ` +
        "Raise n, or use infer with method 'nuts', 'mh' or 'smc'."
    )
  return withNotes(answer, [
    ...(runs < n ? [`The runs are long, so only ${runs} were made. Pass n for more.`] : []),
    ...(hasUnevenObservations(ranking.ranks) ? [UNEVEN_OBSERVATIONS] : [])
  ])
}

/** The probability of an event, with a 95% interval. */
export const sampledProbability = <A>(m: Measure<A>, event: Event<A>, options: SampledOptions = {}): Answer =>
  sampled('probability', m, indicatorOf(event), () => new MeanCollector(), options)

/** The mean of `f`, with a 95% interval. It is unbounded where the tails are too heavy to give one. */
export const sampledExpectation = <A>(
  m: Measure<A>,
  f: (a: A) => Real,
  options: SampledOptions & ExpectationOptions = {}
): Answer => {
  const read = (outcome: A): number => checkedNumber('expectation', f(outcome))
  return sampled('expectation', m, read, () => new MeanCollector(options.range), options)
}

/** A quantile, with a 95% interval. An end that the draws do not reach is infinite. */
export const sampledQuantile = (m: Measure<Real>, p: number, options: SampledOptions = {}): Answer => {
  const read = (outcome: Real): number => checkedNumber('quantile', outcome, true)
  return sampled('quantile', m, read, () => new QuantileCollector(p), options)
}
