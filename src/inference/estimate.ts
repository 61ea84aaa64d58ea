import { invalid } from '../errors/checks.js'
import { sampledAnswer } from './answer.js'
import type { Answer, Event } from '../laws/results.js'
import type { Real } from '../measure/unknown.js'
import { BorelSet, has } from '../sets/borel.js'
import { type Chains, meanEss } from './diagnostics/chains.js'
import { hasHeavyTail } from './tails.js'

const Z_95 = 1.959963984540054
/** The error among first particles is a noisy estimate, so it counts only above this many times the other. */
const ORIGIN_MARGIN = 1.5
/** Fewer effective first particles than this cannot support an interval for a number that they fix. */
const LEAST_ORIGINS = 60

/** The least and the greatest value of a function. */
export type Range = readonly [number, number]

/** How a set of draws is weighted, and how its draws depend on each other. */
export interface Design {
  /** They sum to 1. */
  readonly weights: Float64Array
  /** The effective size of the draws as a whole. */
  readonly ess: number
  /** For particles: those with one label descend from one ancestor. */
  readonly families?: ReadonlyArray<number>
  /** For particles: the first particle that each descends from. A family lies within one of these. */
  readonly origins?: ReadonlyArray<number>
  /** For Markov chains: how many lie end to end. */
  readonly chains?: number
}

/** A mean, with what is known of its error. */
export interface Estimate {
  readonly mean: number
  readonly sd: number
  readonly mcse: number
  /** The number of independent draws that would give this error. */
  readonly ess: number
  /** How many independent pieces the error was estimated from. */
  readonly pieces: number
}

/** Weights that sum to 1, and the log of their sum before that. */
export const normalized = (logWeights: ArrayLike<number>): { weights: Float64Array; logTotal: number } => {
  const weights = new Float64Array(logWeights)
  let largest = -Infinity
  let total = 0
  for (let i = 0; i < weights.length; i++) largest = Math.max(largest, weights[i])
  for (let i = 0; i < weights.length; i++) total += weights[i] = Math.exp(weights[i] - largest)
  for (let i = 0; i < weights.length; i++) weights[i] /= total
  return { weights, logTotal: largest + Math.log(total) }
}

/** Kish's effective size of weights that sum to 1. */
export const kishSize = (weights: Float64Array): number => {
  let squares = 0
  for (let i = 0; i < weights.length; i++) squares += weights[i] * weights[i]
  return Math.min(1 / squares, weights.length)
}

/** `count` places that are spread evenly through some weights, which sum to 1: systematic resampling. */
export const evenPlaces = (weights: ArrayLike<number>, count: number): number[] => {
  let [place, reach] = [0, weights[0]]
  return Array.from({ length: count }, (_, i) => {
    while (reach < (i + 0.5) / count && place < weights.length - 1) reach += weights[++place]
    return place
  })
}

/** The sum of the terms in each family. Labels are below the number of runs. */
export const familySums = (terms: Float64Array, families: ReadonlyArray<number>): Float64Array => {
  const sums = new Float64Array(families.reduce((a, b) => Math.max(a, b), 0) + 1)
  for (let i = 0; i < terms.length; i++) sums[families[i]] += terms[i]
  return sums
}

export const asChains = (xs: Float64Array, chains: number): Chains => {
  const length = xs.length / chains
  return Array.from({ length: chains }, (_, index) => xs.subarray(index * length, (index + 1) * length))
}

/** Checks a number that was read from a draw. Only a quantile can bear an infinite one. */
export const checkedNumber = (operation: string, x: unknown, mayBeInfinite: boolean = false): number => {
  if (typeof x === 'number' && (mayBeInfinite ? !Number.isNaN(x) : Number.isFinite(x))) return x
  throw invalid(operation, 'the value at a draw', x, 'a finite number')
}

/** `f` of each outcome, which must be a finite number. */
export const numbersOf = <A>(
  operation: string,
  values: ReadonlyArray<A>,
  f: (a: A) => Real
): Float64Array => {
  if (typeof f !== 'function') throw invalid(operation, 'f', f, 'a function from outcomes to numbers')
  const xs = new Float64Array(values.length)
  for (let i = 0; i < xs.length; i++) xs[i] = checkedNumber(operation, f(values[i]))
  return xs
}

const isEven = (weights: Float64Array): boolean => weights.every((weight) => weight === weights[0])

const norm = (xs: Float64Array): number => Math.sqrt(xs.reduce((sum, x) => sum + x * x, 0))

/** The effective number of groups that hold the weight. */
const groupCount = (weights: Float64Array, labels: ReadonlyArray<number>): number =>
  kishSize(familySums(weights, labels))

/** The standard error of a sum of weighted deviations, where only whole groups are independent. */
const groupedError = (terms: Float64Array, labels: ReadonlyArray<number>, count: number): number =>
  norm(familySums(terms, labels)) / Math.sqrt(Math.max(1 - 1 / count, 0.25))

/** The error of the mean of particles, and how many independent pieces it was estimated from. */
const particleError = (
  terms: Float64Array,
  unrelated: number,
  { weights, ess, families, origins }: Design
): readonly [error: number, pieces: number] => {
  if (families === undefined) return [unrelated, ess]
  const familyCount = groupCount(weights, families)
  const error = Math.max(unrelated, groupedError(terms, families, familyCount))
  if (origins === undefined) return [error, familyCount]
  const originCount = groupCount(weights, origins)
  const ofOrigins = groupedError(terms, origins, originCount)
  return ofOrigins > ORIGIN_MARGIN * error ? [ofOrigins, originCount] : [error, familyCount]
}

export const estimate = (xs: Float64Array, design: Design): Estimate => {
  const { weights, origins, chains } = design
  if (xs.every((x) => x === xs[0])) {
    // Particles may agree only because they have the same ancestors.
    const pieces = origins === undefined ? design.ess : Math.min(groupCount(weights, origins), design.ess)
    return { mean: xs[0], sd: 0, mcse: 0, ess: pieces, pieces }
  }
  const plain = isEven(weights) ? xs.reduce((sum, x) => sum + x) / xs.length : NaN
  const mean = Number.isFinite(plain) ? plain : xs.reduce((sum, x, i) => sum + weights[i] * x, 0)
  // In units of the largest deviation, squares neither overflow nor vanish.
  const unit = xs.reduce((most, x) => Math.max(most, Math.abs(x / 2 - mean / 2)), Number.MIN_VALUE)
  const deviations = xs.map((x) => x / unit - mean / unit)
  const correction = 1 / Math.max(1 - 1 / kishSize(weights), 0.5)
  const spread = Math.sqrt(correction * deviations.reduce((sum, d, i) => sum + weights[i] * d * d, 0))
  const terms = deviations.map((d, i) => weights[i] * d)
  const [error, pieces] =
    chains === undefined
      ? particleError(terms, norm(terms) * Math.sqrt(correction), design)
      : [spread / Math.sqrt(meanEss(asChains(deviations, chains))), design.ess]
  const ess = error > 0 ? (spread / error) ** 2 : design.ess
  return { mean, sd: spread * unit, mcse: error * unit, ess, pieces }
}

/**
 * How many times too few the first particles are for a number that they mostly fix, or 1 if they are enough.
 * Those that are left may all lie to one side of the truth, which their spread cannot show.
 */
export const originShortfall = (xs: Float64Array, design: Design): number => {
  const { weights, origins } = design
  const count = origins === undefined ? Infinity : groupCount(weights, origins)
  if (origins === undefined || count >= LEAST_ORIGINS) return 1
  const { mean, sd } = estimate(xs, design)
  if (sd === 0) return 1
  const masses = familySums(weights, origins)
  const sums = familySums(
    xs.map((x, i) => (weights[i] * (x - mean)) / sd),
    origins
  )
  const explained = sums.reduce(
    (total, sum, i) => (masses[i] > 0 ? total + (sum * sum) / masses[i] : total),
    0
  )
  return explained > 0.5 ? LEAST_ORIGINS / count : 1
}

/** What an interval for a mean is made from. */
export interface MeanEvidence extends Estimate {
  /** The effective size of the draws as a whole. */
  readonly size: number
  /** Whether every draw is 0 or 1. */
  readonly isProportion: boolean
  readonly heavyTail: boolean
}

/** Student's 97.5% point, by the first terms of its expansion about the normal one. */
const critical = (pieces: number): number => {
  const freedom = Math.max(pieces - 1, 1)
  return Z_95 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 5.55 / freedom ** 3
}

export const evidenceOf = (xs: Float64Array, design: Design): MeanEvidence => {
  const found = estimate(xs, design)
  const isProportion = xs.every((x) => x === 0 || x === 1)
  const shortfall = originShortfall(xs, design)
  const isChain = design.chains !== undefined
  return {
    ...found,
    mcse: found.mcse * shortfall,
    ess: isChain ? found.ess : Math.min(found.ess, design.ess) / shortfall ** 2,
    size: design.ess,
    isProportion,
    heavyTail: !isProportion && hasHeavyTail(xs, design.weights, isChain ? xs.length : design.ess)
  }
}

/** Wilson's interval, which has width even when no draw, or every draw, meets the event. */
const proportionInterval = ({ mean, ess, pieces }: MeanEvidence): Answer => {
  const p = Math.min(mean, 1)
  const pull = critical(pieces) ** 2 / ess
  const half = Math.sqrt(pull * p * (1 - p) + (pull * pull) / 4)
  const end = (offset: number): number => Math.min(Math.max((p + pull / 2 + offset) / (1 + pull), 0), 1)
  return sampledAnswer(p, Math.min(end(-half), p), Math.max(end(half), p))
}

/** A 95% interval. With a `range`, it allows for a share of unmet runs that lie at either end of it. */
export const meanInterval = (evidence: MeanEvidence, range: Range = [-Infinity, Infinity]): Answer => {
  const { mean, sd, mcse, size, pieces, isProportion, heavyTail } = evidence
  const unmet = Math.min(Z_95 ** 2 / size, 1)
  // Draws that all agree say only that other values are rare. One of their own size is allowed for.
  const half = sd === 0 ? (Math.abs(mean) * Z_95 ** 2) / evidence.ess : critical(pieces) * mcse
  const met = isProportion ? proportionInterval(evidence) : sampledAnswer(mean, mean - half, mean + half)
  const widened = (end: number, limit: number): number =>
    Number.isFinite(limit) ? end + unmet * (limit - end) : heavyTail ? limit : end
  const [least, most] = range
  return sampledAnswer(
    met.value,
    Math.max(widened(met.lower, least), least),
    Math.min(widened(met.upper, most), most)
  )
}

/** The function that is 1 on the event, and 0 elsewhere. */
export const indicatorOf = <A>(event: Event<A>): ((value: A) => number) => {
  if (typeof event === 'function') return (value) => (event(value) ? 1 : 0)
  if (!(event instanceof BorelSet)) throw invalid('probability', 'the event', event, 'a predicate or a set')
  return (value) => {
    if (typeof value === 'number') return has(event, value) ? 1 : 0
    throw invalid('probability', 'an outcome', value, 'a number, since the event is a set')
  }
}

export const probabilityOf = <A>(values: ReadonlyArray<A>, design: Design, event: Event<A>): Answer =>
  expectationOf(numbersOf('probability', values, indicatorOf(event)), design)

export const expectationOf = (xs: Float64Array, design: Design): Answer =>
  meanInterval(evidenceOf(xs, design))

/** The least draw at which the weight up to it reaches p, as a function of p. */
export const quantilesOf = (xs: Float64Array, weights: Float64Array): ((p: number) => number) => {
  const order = Uint32Array.from(xs.keys()).sort((a, b) => xs[a] - xs[b] || 0)
  return (p) => {
    if (!(p >= 0 && p <= 1)) throw invalid('quantile', 'p', p, 'in [0, 1]')
    let total = 0
    for (const index of order) if ((total += weights[index]) >= p * (1 - 1e-12)) return xs[index]
    return xs[order[order.length - 1]]
  }
}

/** Woodruff's interval: the quantiles at the ends of the interval for the level. */
export const quantileOf = (xs: Float64Array, design: Design, p: number): Answer => {
  const at = quantilesOf(xs, design.weights)
  const value = at(p)
  const below = xs.map((x) => (x <= value ? 1 : 0))
  const { ess, pieces } = estimate(below, design)
  const size = Math.min(design.ess, ess)
  const half = critical(pieces) * Math.sqrt((p * (1 - p)) / size) + 1 / size
  return sampledAnswer(value, p > half ? at(p - half) : -Infinity, p + half < 1 ? at(p + half) : Infinity)
}
