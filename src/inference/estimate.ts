import { invalid } from '../errors/checks.js'
import { sampledAnswer } from './answer.js'
import type { Answer, Event } from '../laws/results.js'
import type { Real } from '../measure/unknown.js'
import { BorelSet, has } from '../sets/borel.js'
import { type Chains, meanEss } from './diagnostics/chains.js'

const Z_95 = 1.959963984540054
/** A tail that falls more slowly than x^(-1/this) leaves the mean without a usable standard error. */
const HEAVY_TAIL = 0.7

/** How a set of draws is weighted, and how its draws depend on each other. */
export interface Design {
  /** They sum to 1. */
  readonly weights: Float64Array
  /** The effective size of the draws as a whole. */
  readonly ess: number
  /** For particles: those with one label descend from one ancestor. */
  readonly families?: ReadonlyArray<number>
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
}

/** Weights that sum to 1, and the log of their sum before that. */
export const normalized = (logWeights: ArrayLike<number>): { weights: Float64Array; logTotal: number } => {
  const weights = Float64Array.from(logWeights)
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

/** `f` of each outcome, which must be a number. Only a quantile can bear an infinite one. */
export const numbersOf = <A>(
  operation: string,
  values: ReadonlyArray<A>,
  f: (a: A) => Real
): Float64Array => {
  if (typeof f !== 'function') throw invalid(operation, 'f', f, 'a function from outcomes to numbers')
  const xs = new Float64Array(values.length)
  for (let i = 0; i < xs.length; i++) {
    const x = f(values[i])
    if (typeof x !== 'number' || (operation === 'quantile' ? Number.isNaN(x) : !Number.isFinite(x)))
      throw invalid(operation, 'the value at a draw', x, 'a finite number')
    xs[i] = x
  }
  return xs
}

const isEven = (weights: Float64Array): boolean => weights.every((weight) => weight === weights[0])

const norm = (xs: Float64Array): number => Math.sqrt(xs.reduce((sum, x) => sum + x * x, 0))

export const estimate = (xs: Float64Array, design: Design): Estimate => {
  const { weights, families, chains } = design
  if (xs.every((x) => x === xs[0])) return { mean: xs[0], sd: 0, mcse: 0, ess: design.ess }
  const plain = isEven(weights) ? xs.reduce((sum, x) => sum + x) / xs.length : NaN
  const mean = Number.isFinite(plain) ? plain : xs.reduce((sum, x, i) => sum + weights[i] * x, 0)
  // In units of the largest deviation, squares neither overflow nor vanish.
  const unit = xs.reduce((most, x) => Math.max(most, Math.abs(x / 2 - mean / 2)), Number.MIN_VALUE)
  const deviations = xs.map((x) => x / unit - mean / unit)
  const correction = 1 / Math.max(1 - 1 / kishSize(weights), 0.5)
  const spread = Math.sqrt(correction * deviations.reduce((sum, d, i) => sum + weights[i] * d * d, 0))
  let error: number
  if (chains !== undefined) error = spread / Math.sqrt(meanEss(asChains(deviations, chains)))
  else {
    const terms = deviations.map((d, i) => weights[i] * d)
    error = norm(terms) * Math.sqrt(correction)
    if (families !== undefined) {
      const count = kishSize(familySums(weights, families))
      error = Math.max(error, norm(familySums(terms, families)) / Math.sqrt(Math.max(1 - 1 / count, 0.25)))
    }
  }
  return { mean, sd: spread * unit, mcse: error * unit, ess: error > 0 ? (spread / error) ** 2 : design.ess }
}

/** Student's 97.5% point, by the first terms of its expansion about the normal one. */
const critical = ({ ess, weights, families }: Design): number => {
  const freedom = Math.max((families ? kishSize(familySums(weights, families)) : ess) - 1, 1)
  return Z_95 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 5.55 / freedom ** 3
}

/** Wilson's interval, which has width even when no draw, or every draw, meets the event. */
const proportion = (xs: Float64Array, design: Design): Answer => {
  const { mean, ess } = estimate(xs, design)
  const p = Math.min(mean, 1)
  const size = design.chains === undefined ? Math.min(ess, design.ess) : ess
  const pull = critical(design) ** 2 / size
  const half = Math.sqrt(pull * p * (1 - p) + (pull * pull) / 4)
  const end = (offset: number): number => Math.min(Math.max((p + pull / 2 + offset) / (1 + pull), 0), 1)
  return sampledAnswer(p, Math.min(end(-half), p), Math.max(end(half), p))
}

export const probabilityOf = <A>(values: ReadonlyArray<A>, design: Design, event: Event<A>): Answer => {
  if (typeof event !== 'function' && !(event instanceof BorelSet))
    throw invalid('probability', 'the event', event, 'a predicate or a set')
  const holds = (value: A): boolean => {
    if (typeof event === 'function') return event(value)
    if (typeof value === 'number') return has(event, value)
    throw invalid('probability', 'an outcome', value, 'a number, since the event is a set')
  }
  return proportion(
    numbersOf('probability', values, (value) => (holds(value) ? 1 : 0)),
    design
  )
}

/** Judges by two stretches of the tail, so that one rare large value does not pass for a power law. */
const hasHeavyTail = (xs: Float64Array, weights: Float64Array): boolean => {
  if (xs.length < 1000) return false
  const centre = xs.slice(0, 999).sort()[499]
  const sizes = xs.map((x, i) => weights[i] * Math.abs(x - centre)).sort()
  const count = Math.min(xs.length / 5, 4 * Math.sqrt(xs.length))
  const [near, middle, far] = [1, 4, 16].map((part) => sizes[xs.length - Math.ceil(count / part)])
  return near > 0 && Math.min(middle / near, far / middle) > 4 ** HEAVY_TAIL
}

export const expectationOf = (xs: Float64Array, design: Design): Answer => {
  if (xs.every((x) => x === 0 || x === 1)) return proportion(xs, design)
  const { mean, sd, mcse } = estimate(xs, design)
  // Draws that all agree say only that other values are rare. One of their own size is allowed for.
  const half = sd === 0 ? (Math.abs(mean) * Z_95 ** 2) / design.ess : critical(design) * mcse
  const reach = isEven(design.weights) && hasHeavyTail(xs, design.weights) ? Infinity : half
  return sampledAnswer(mean, mean - reach, mean + reach)
}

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
  const size = Math.min(design.ess, estimate(below, design).ess)
  const half = critical(design) * Math.sqrt((p * (1 - p)) / size) + 1 / size
  return sampledAnswer(value, p > half ? at(p - half) : -Infinity, p + half < 1 ? at(p + half) : Infinity)
}
