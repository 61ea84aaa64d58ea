import { wholeNumber } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { withNotes } from '../laws/answer.js'
import { checkedDensityRule, type DensityRule, UNEVEN_OBSERVATIONS } from '../laws/likelihood.js'
import type { Answer, Event, ExpectationOptions } from '../laws/results.js'
import { inBatch } from '../machine/lookout.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import { erase } from '../measure/monad.js'
import type { Node } from '../measure/node.js'
import type { Real } from '../measure/unknown.js'
import { createRng, type Seed } from '../numeric/random.js'
import { Explorer } from '../sampling/explorer.js'
import { Forward } from '../sampling/forward.js'
import {
  type Collector,
  type Conclusion,
  KeepingCollector,
  MeanCollector,
  QuantileCollector,
  type Weighed
} from './collectors.js'
import { checkedNumber, indicatorOf } from './estimate.js'
import { hasUnevenObservations } from './ranking.js'
import { LEAST_RUNS_FOR_RARE, MAX_MISSED_EVIDENCE, rareMean } from './rare/index.js'
import { sharpens, UsualOutcome } from './rare/when.js'
import { exploringBudget, exploringSteps, MAX_FRONTIER_SHARE, RunTotal, scout, Series } from './scouts.js'
import { MAX_DRAWS } from './settings.js'

const DEFAULT_RUNS = 100_000
/** The steps of all runs together, unless `n` is given: a few seconds. */
const DEFAULT_WORK = 30_000_000
/** Below this effective size, an interval from weighted draws cannot be trusted. */
const LEAST_ESS = 50
const LEAST_RUNS = 30
/** Runs that take rare branches have uneven weights, so a few would say too little. */
const LEAST_EXPLORING_RUNS = 1000

/** Options of the sampled queries. */
export interface SampledOptions {
  /** The number of runs. By default 100,000, or as many as fit the budget. */
  readonly n?: number
  readonly seed?: Seed
  /** One above the default lets more long runs fit. */
  readonly budget?: number
  readonly densities?: DensityRule
}

/** A program whose outcome is the number to collect, with what is asked about it. */
interface SampledQuery {
  readonly operation: string
  readonly node: Node
  readonly newCollector: () => Collector
}

interface CollectedRuns {
  readonly series: Series
  readonly usual: number | undefined
  /** Nothing if no run had weight. */
  readonly conclusion: Conclusion | undefined
}

const makeRuns = (
  question: SampledQuery,
  machine: Forward,
  runs: number,
  steps: number,
  onKept?: () => void
): CollectedRuns => {
  const series = new Series(machine, question.node)
  const usual = new UsualOutcome()
  let [collector, densities]: [Collector | undefined, number] = [undefined, Infinity]
  while (series.runs < runs && series.steps < steps) {
    if (!series.next()) continue
    if (collector === undefined || machine.densities < densities) collector = question.newCollector()
    densities = machine.densities
    collector.add(machine.value as number, machine.logWeight)
    usual.add(machine.value)
    onKept?.()
  }
  return { series, usual: usual.value, conclusion: collector?.conclude() }
}

const tooFewDraws = (operation: string, reason: string): GiryError =>
  new GiryError(
    'budget-exceeded',
    `${operation}: ${reason}. Raise n, or use infer with method 'nuts', 'mh' or 'smc'.`
  )

const trusted = (operation: string, { series, conclusion }: CollectedRuns, leastSize: number): Conclusion => {
  // Runs that meet nothing do not show that there is nothing to meet.
  if (conclusion === undefined)
    throw new GiryError(
      'budget-exceeded',
      `${operation}: all ${series.runs} runs have weight zero, so the evidence is too rare to sample, or impossible. Check that each observed value is one that its measure can give; or observe a noisy reading in place of an exact one, or raise n.`
    )
  if (conclusion.size >= leastSize) return conclusion
  const size = conclusion.size.toFixed(1)
  throw tooFewDraws(operation, `the draws have an effective size of only ${size}, too low for an answer`)
}

const notesOn = ({ ranking, runs }: Series, n: number): string[] => [
  ...(runs < n
    ? [`The runs are long, so only ${runs} were made. Pass a larger n for a narrower interval.`]
    : []),
  ...(hasUnevenObservations(ranking.ranks) ? [UNEVEN_OBSERVATIONS] : [])
]

/** The answer of runs that take rare branches on purpose. */
const explored = (question: SampledQuery, explorer: Explorer, n: number, steps: number): Answer => {
  const { operation } = question
  const frontier = new RunTotal()
  const collected = makeRuns(question, explorer, n, steps, () => {
    if (explorer.draws.isAtFrontier) frontier.add(explorer.logWeight, explorer.densities, explorer.value)
  })
  const conclusion = trusted(operation, collected, LEAST_ESS)
  const share = frontier.shareOf(collected.series.total)
  if (share > MAX_FRONTIER_SHARE)
    throw new GiryError(
      'budget-exceeded',
      `${operation}: the evidence points further into a tail of the prior than the runs go. Use infer with ` +
        "method 'nuts' or 'mh'."
    )
  return withNotes(conclusion.allowingFor({ share, mean: frontier.mean }), [
    'Rare branches matter to this answer, so the runs took them on purpose, and were weighted to allow for it.',
    ...notesOn(collected.series, n)
  ])
}

/** The answer of the plain runs, unless a few scouts show that those have missed something. */
const byPlainOrExploringRuns = (
  question: SampledQuery,
  plain: CollectedRuns,
  n: number,
  steps: number,
  rule: DensityRule | undefined
): { readonly answer: Answer; readonly missedShare: number } => {
  const { operation, node } = question
  const { series, conclusion } = plain
  const explorer = new Explorer(operation, series.machine.rng, 'relative', exploringBudget(series), rule)
  const missed = scout(explorer, node, series)
  const answer =
    (conclusion?.isMovedBy(missed) ?? missed.share > 0)
      ? explored(
          question,
          explorer,
          Math.max(n, LEAST_EXPLORING_RUNS),
          Math.min(exploringSteps(series), steps / 2)
        )
      : withNotes(
          trusted(operation, plain, series.machine.weighted ? LEAST_ESS : 1.5).answer,
          notesOn(series, n)
        )
  return { answer, missedShare: missed.share }
}

const sampled = <A>(
  operation: string,
  m: Measure<A>,
  read: (outcome: A) => number,
  newCollector: () => Collector,
  options: SampledOptions
): Answer => {
  const node = { kind: 'map', source: nodeOf(m, operation), f: erase(read, operation) } as const
  const question = { operation, node, newCollector }
  const n = wholeNumber(operation, 'n', options.n ?? DEFAULT_RUNS, 1, MAX_DRAWS)
  const steps = options.n === undefined ? Math.max(DEFAULT_WORK, options.budget ?? 0) : Infinity
  const rule = checkedDensityRule(operation, options.densities)
  const plain = inBatch((custodian) => {
    const machine = new Forward(operation, createRng(options.seed ?? 'giry'), 'relative', undefined, rule)
    machine.custodian = custodian
    return makeRuns(question, machine, n, steps)
  })
  const { series } = plain
  if (series.runs < Math.min(n, LEAST_RUNS))
    throw new GiryError(
      'budget-exceeded',
      `${operation}: the runs are so long that only ${series.runs} fit the budget, too few for an answer. ` +
        'Pass n to make that many runs, however long they take.'
    )
  const { answer, missedShare } = byPlainOrExploringRuns(question, plain, n, steps, rule)
  // Steered runs take their evidence from plain ones.
  if (missedShare > MAX_MISSED_EVIDENCE) return answer
  const { usual } = plain
  if (usual === undefined || series.runs < LEAST_RUNS_FOR_RARE || !(newCollector() instanceof MeanCollector))
    return answer
  const rare = rareMean(
    { operation, node, usual, rule, budget: exploringBudget(series) },
    series,
    series.machine.rng
  )
  return rare && sharpens(rare, answer, usual) ? rare : answer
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

/** The mean of a number, with the weighted draws that it came from. */
export const sampledNumbers = (
  operation: string,
  m: Measure<Real>,
  options: SampledOptions
): Weighed & { readonly mean: Answer } => {
  const collectors: KeepingCollector[] = []
  const newCollector = (): Collector => collectors[collectors.push(new KeepingCollector()) - 1]
  const mean = sampled(operation, m, (outcome) => checkedNumber(operation, outcome), newCollector, options)
  // Each set of runs replaces those before it.
  return { mean, ...(collectors.findLast(({ xs }) => xs.length > 0) as KeepingCollector).weighed() }
}
