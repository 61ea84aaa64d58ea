// Adaptive importance sampling, for the mean of a number that hardly any plain run moves from its usual value.
// A predicate does not say how near a run came, so the event is first searched for. The last runs are drawn
// independently from a mixture fitted to it, and so the estimate is unbiased however poor the fit is.
import { withNotes } from '../../laws/answer.js'
import type { Answer } from '../../laws/results.js'
import type { Rng } from '../../numeric/random.js'
import { sampledAnswer } from '../answer.js'
import { kishSize, normalized } from '../estimate.js'
import { settled } from './chains.js'
import { fitted, refitted } from './fit.js'
import { defended, type Proposal } from './proposal.js'
import { type Point, PointRuns, type RareQuestion } from './runs.js'
import { findHits } from './search.js'

/** The runs of each stage, as shares of the plain runs. */
const SHARES = { search: 0.2, chains: 0.8, round: 0.1, last: 0.7, evidence: 0.3 }
const ROUNDS = 3
/** The steps for as many runs as the plain ones, unless those took more. */
const MAX_STEPS = 15_000_000
const PILOT_RUNS = 100
/** With fewer plain runs than this, there are too few for each stage. */
export const LEAST_RUNS_FOR_RARE = 4000
/** Plain runs must meet all but this share of the evidence. An event that holds more is not rare, given the evidence. */
export const MAX_MISSED_EVIDENCE = 0.01
const LEAST_CHAINS = 60
const STEPS_PER_CHAIN = 200
/** A round fits no more numbers than this. */
const MAX_KEPT = 2_000_000
/** Below this effective size, the weights may not have shown their spread. */
const LEAST_ESS = 60
/** Runs that threw may hold this share of the answer. */
const MAX_FAILED_SHARE = 1e-3
const MAX_UNREACHED_SHARE = 0.4
const Z_95 = 1.96

const NOTE =
  'Plain runs seldom meet this event, so the runs were steered towards it, and weighted to allow for that. A part ' +
  'of it that the search did not find is left out.'

/** A mean and its standard error, in units of e^`logUnit`. */
interface Total {
  readonly logUnit: number
  readonly mean: number
  readonly error: number
  readonly ess: number
}

/** The mean over `count` runs, of which those not listed gave 0. */
const totalOf = (logSizes: number[], signs: ReadonlyArray<number>, count: number): Total => {
  const { weights, logTotal } = normalized(logSizes)
  const ess = kishSize(weights)
  const mean = weights.reduce((sum, weight, i) => sum + signs[i] * weight, 0)
  return {
    logUnit: logTotal - Math.log(count),
    mean,
    error: Math.sqrt(Math.max(1 / ess - mean ** 2 / count, 0)),
    ess
  }
}

/** The mean weight of plain runs, and how many densities it holds. Nothing if runs differ in that. */
const evidenceOf = (runs: PointRuns, count: number): (Total & { densities: number }) | undefined => {
  const logWeights: number[] = []
  const densities = new Set<number>()
  for (let i = 0; i < count; i++) {
    runs.excessAt(new Float64Array(0))
    if (runs.logWeight === -Infinity) continue
    logWeights.push(runs.logWeight)
    densities.add(runs.densities)
  }
  if (densities.size !== 1) return undefined
  return {
    ...totalOf(
      logWeights,
      logWeights.map(() => 1),
      count
    ),
    densities: [...densities][0]
  }
}

/** The weights, flattened until enough points count. A poor proposal then improves by steps. */
const tempered = (logWeights: ReadonlyArray<number>): Float64Array => {
  for (let power = 1; ; power *= 0.7) {
    const { weights } = normalized(logWeights.map((logWeight) => power * logWeight))
    if (kishSize(weights) >= LEAST_ESS) return weights
  }
}

/** A proposal, and points of the event that it was not fitted to. */
interface Fit {
  readonly proposal: Proposal
  readonly unseen: ReadonlyArray<Point>
}

/** Fits a proposal to the runs that meet the event. Nothing if none was found. */
const fitFor = (runs: PointRuns, usualLength: number, effort: number): Fit | undefined => {
  const count = Math.max(LEAST_CHAINS, Math.floor((effort * SHARES.chains) / STEPS_PER_CHAIN))
  const groups = findHits(runs, usualLength, effort * SHARES.search, count / 2)
  if (groups.length === 0) return undefined
  const chains = Array.from({ length: count }, (_, i) => {
    const hits = groups[i % groups.length]
    return settled(runs, hits[Math.floor(i / groups.length) % hits.length], STEPS_PER_CHAIN)
  }).filter((points) => points.length > 0)
  if (chains.length < LEAST_CHAINS / 2) return undefined
  // The chains say where the parts of the event are, and only weighted runs say how much each holds.
  const cut = Math.ceil(chains.length / 4)
  const unseen = chains.slice(0, cut).flat()
  const first = fitted(chains.slice(cut).flat(), unseen, runs.noise)
  const point = new Float64Array(chains[0][0].length)
  let latest = first
  for (let round = 0; round < ROUNDS; round++) {
    const proposal = defended(latest, round > 0 ? first : undefined)
    const [points, logWeights]: [Point[], number[]] = [[], []]
    for (let i = 0; i < effort * SHARES.round && points.length * point.length < MAX_KEPT; i++) {
      proposal.draw(point, runs.noise)
      const logShare = runs.logShareAt(point)
      if (logShare === -Infinity) continue
      points.push(point.slice())
      logWeights.push(logShare + proposal.logRatio(point))
    }
    if (points.length >= 2 * LEAST_ESS) latest = refitted(latest, { points, weights: tempered(logWeights) })
  }
  return { proposal: defended(latest, first), unseen }
}

/** The share of the event that the proposal hardly reaches, where one run would have moved the total. */
const unreachedShare = (runs: PointRuns, { proposal, unseen }: Fit, logTotal: number): number =>
  unseen.filter((point) => runs.logShareAt(point) + proposal.logRatio(point) > logTotal - Math.log(LEAST_ESS))
    .length / unseen.length

/** The mean of the weighted excess, and the evidence of the runs that have any. Nothing if runs that threw, or that hold fewer densities, could matter. */
const excessOf = (
  runs: PointRuns,
  proposal: Proposal,
  count: number,
  densities: number
): (Total & { logEvidence: number }) | undefined => {
  const logWeights: number[] = []
  const point = new Float64Array(proposal.components[0].means.length)
  const [logSizes, signs, logFailed]: [number[], number[], number[]] = [[], [], []]
  for (let i = 0; i < count; i++) {
    proposal.draw(point, runs.noise)
    const excess = runs.excessAt(point)
    if (runs.hasFailed) logFailed.push(proposal.logRatio(point))
    if (excess === 0 || runs.densities > densities) continue
    if (runs.densities < densities) return undefined
    const logWeight = runs.logWeight + proposal.logRatio(point)
    logWeights.push(logWeight)
    logSizes.push(Math.log(Math.abs(excess)) + logWeight)
    signs.push(Math.sign(excess))
  }
  const total = totalOf(logSizes, signs, count)
  const failedShare = Math.exp(normalized(logFailed).logTotal - total.logUnit) / count
  return failedShare > MAX_FAILED_SHARE
    ? undefined
    : { ...total, logEvidence: normalized(logWeights).logTotal - Math.log(count) }
}

/** What the plain runs showed. */
export interface PlainRuns {
  readonly runs: number
  readonly steps: number
}

/** The mean, with a 95% interval. Nothing where this method has no answer that can be trusted. */
export const rareMean = (question: RareQuestion, plain: PlainRuns, rng: Rng): Answer | undefined => {
  const runs = new PointRuns(question, rng)
  let [steps, usualLength] = [0, 1]
  for (let i = 0; i < PILOT_RUNS; i++) {
    runs.excessAt(new Float64Array(0))
    steps += runs.steps
    usualLength = Math.max(usualLength, runs.used)
  }
  const effort = Math.min(plain.runs, (Math.max(MAX_STEPS, plain.steps / 2) * PILOT_RUNS) / steps)
  if (!runs.hasContinuousDraws || effort < LEAST_RUNS_FOR_RARE) return undefined
  const fit = fitFor(runs, usualLength, effort)
  const evidence = fit && evidenceOf(runs, Math.ceil(effort * SHARES.evidence))
  if (!fit || !evidence || !(evidence.ess >= LEAST_ESS)) return undefined
  const count = Math.ceil(effort * SHARES.last)
  const excess = excessOf(runs, fit.proposal, count, evidence.densities)
  if (!excess || !(excess.ess >= LEAST_ESS)) return undefined
  if (excess.logEvidence - evidence.logUnit > Math.log(MAX_MISSED_EVIDENCE)) return undefined
  const unit = Math.exp(excess.logUnit - evidence.logUnit)
  if (!(unit > 0 && unit < Infinity)) return undefined
  const error = Math.hypot(excess.error, excess.mean * evidence.error)
  // Weights are skewed, so a sample that lacks the largest has both a low mean and a low spread.
  const half = Z_95 * error * (1 + 2 / Math.sqrt(Math.min(excess.ess, evidence.ess)))
  const unreached = unreachedShare(runs, fit, excess.logUnit + Math.log(count))
  if (unreached > MAX_UNREACHED_SHARE) return undefined
  // The share comes from few points, so twice as much is allowed for.
  const beyond = (2 * unreached) / (1 - 2 * unreached)
  const [below, above] = [excess.mean < 0.999 ? beyond : 0, excess.mean > -0.999 ? beyond : 0]
  const [value, lower, upper] = [0, -half - below, half + above].map(
    (offset) => question.usual + unit * (excess.mean + offset)
  )
  return withNotes(sampledAnswer(value, lower, upper), [NOTE])
}
