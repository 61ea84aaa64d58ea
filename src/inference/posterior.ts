import { categorical } from '../distributions/finite/categorical.js'
import { INSPECT } from '../errors/show.js'
import type { Answer, Event } from '../laws/results.js'
import type { Measure } from '../measure/measure.js'
import { leavingIntact } from '../measure/snapshot.js'
import type { Real } from '../measure/unknown.js'
import type { Seed } from '../numeric/random.js'
import { type Component, componentsOf } from './components.js'
import { meanEss } from './diagnostics/chains.js'
import { asChains, type Design, expectationOf, kishSize, normalized, numbersOf } from './estimate.js'
import { probabilityOf } from './estimate.js'
import type { Origin, Recipe } from './origin.js'
import type { ChainReport, Findings } from './part.js'
import { particleDoubts } from './particle-doubts.js'
import { allWeightsZero } from './particles.js'
import { isMarkov, type Method, type Settings } from './settings.js'
import { everySummary, type NamedSummary, summarize, type Summary, summaryTable } from './summary.js'
import { chainWarnings, particleWarnings } from './warnings.js'

const MAX_PRINTED_ROWS = 40

/** One Markov chain, after its warm-up. */
export interface PosteriorChain<A> extends ChainReport {
  /** Its draws in order. */
  readonly draws: ReadonlyArray<A>
}

/** Weighted draws from a program, given its evidence. It prints as a summary table. */
export interface Posterior<A> {
  /** The method that made it. */
  readonly method: Method
  /** The seed that repeats it. */
  readonly seed: Seed
  /** The outcomes: chain after chain, or the particles of positive weight. Every `Real` in them is a number. */
  readonly draws: ReadonlyArray<A>
  /** The weight of each draw. They sum to 1. */
  readonly weights: ReadonlyArray<number>
  /** The chains of `mh` and `nuts`. It is empty for the other methods. */
  readonly chains: ReadonlyArray<PosteriorChain<A>>
  /** Why it should not be trusted, and what to try. */
  readonly warnings: ReadonlyArray<string>
  /** How the same posterior could be had sooner. */
  readonly notes: ReadonlyArray<string>
  /** From all but `mh` and `nuts`: an estimate of the log of the program's mass. */
  readonly logEvidence?: number
  /** From `laplace` and `variational`: how heavy the tail of the weights is. Above 0.7, the fit may be poor. */
  readonly paretoK?: number
  /** The effective size of the draws as a whole: of the weights, or of the chains' log density. */
  readonly ess: number
  /** How many trajectories of `nuts` diverged after warm-up. */
  readonly divergences: number
  /** The first 200 numbers that every outcome holds, by name. */
  readonly components: ReadonlyArray<Component<A>>
  /** The probability of an event, with a 95% interval. */
  probability(event: Event<A>): Answer
  /** The mean of `f`, with a 95% interval. */
  expectation(f: (a: A) => Real): Answer
  /** The mean, spread, quantiles and diagnostics of `f`. */
  summary(f: (a: A) => Real): Summary
  /** The weighted draws as a measure, for prediction. Answers about it do not count the draws' own error. */
  toMeasure(): Measure<A>
  /** The summary table, and the warnings. */
  toString(): string
}

/** Joins lists too long for `flatMap` to be quick. */
const joined = <B>(lists: ReadonlyArray<ReadonlyArray<B>>): B[] => ([] as B[]).concat(...lists)

/** A user's function may change the draw that it is given. Anything else is left for the query to check. */
const guarded = <F>(f: F): F =>
  typeof f === 'function' ? (leavingIntact(f as (a: unknown) => unknown) as F) : f

/** The parts that count: those that have draws, and among them need the fewest densities. */
export const leadingParts = <P extends Recipe['parts'][number]>(all: ReadonlyArray<P>): P[] => {
  const alive = all.filter(({ logWeights }) => logWeights.length > 0)
  const fewest = Math.min(...alive.map(({ densities }) => densities))
  return alive.filter(({ densities }) => densities === fewest)
}

/** The posterior that some parts make together. Diagnostics are worked out when first asked for. */
export class Pooled<A> implements Posterior<A> {
  readonly method: Method
  readonly seed: Seed
  readonly draws: ReadonlyArray<A>
  readonly chains: ReadonlyArray<PosteriorChain<A>>
  readonly logEvidence?: number
  readonly paretoK?: number
  readonly weights: ReadonlyArray<number>
  readonly ess: number
  readonly divergences: number
  readonly #settings: Settings
  readonly #origin: Origin | undefined
  readonly #all: ReadonlyArray<Findings<A>>
  readonly #logWeights: Float64Array
  readonly #design: Design
  #components: ReadonlyArray<Component<A>> | undefined
  #summaries: ReadonlyArray<NamedSummary> | undefined
  #warnings: ReadonlyArray<string> | undefined
  #measure: Measure<A> | undefined

  constructor(settings: Settings, all: ReadonlyArray<Findings<A>>, origin?: Origin) {
    const { method, seed } = settings
    const runs = all.reduce((sum, part) => sum + part.runs, 0)
    const parts = leadingParts(all)
    if (parts.length === 0) throw allWeightsZero('infer', runs)
    this.method = method
    this.seed = seed
    this.draws = joined(parts.map(({ draws }) => draws))
    this.chains = parts.flatMap(({ draws, report }) => (report ? [{ draws, ...report }] : []))
    this.divergences = this.chains.reduce((sum, chain) => sum + chain.divergences, 0)
    if (parts[0].fit) this.paretoK = parts[0].fit.paretoK
    this.#all = all
    this.#settings = settings
    this.#origin = origin
    this.#logWeights = Float64Array.from(joined(parts.map(({ logWeights }) => logWeights)))
    const count = this.draws.length
    if (isMarkov(method)) {
      const ess = Math.min(meanEss(asChains(this.#logDensities(), parts.length)), count)
      this.#design = { weights: new Float64Array(count).fill(1 / count), ess, chains: parts.length }
    } else {
      const { weights, logTotal } = normalized(this.#logWeights)
      const labels = (key: 'families' | 'origins'): number[] | undefined =>
        parts.every((part) => part[key] !== undefined)
          ? joined(parts.map((part, index) => part[key]?.map((label) => label + index * part.runs) ?? []))
          : undefined
      this.#design = {
        weights,
        ess: kishSize(weights),
        families: labels('families'),
        origins: labels('origins')
      }
      this.logEvidence = logTotal - Math.log(runs)
    }
    this.weights = Array.from(this.#design.weights)
    this.ess = this.#design.ess
  }

  /** What it takes to make a posterior's runs again. */
  static sourcesOf<A>(posterior: Pooled<A>): {
    readonly origin: Origin | undefined
    readonly recipe: Recipe
  } {
    const parts = posterior.#all.map(({ logWeights, densities, points }) => ({
      logWeights,
      densities,
      points
    }))
    return { origin: posterior.#origin, recipe: { settings: posterior.#settings, parts } }
  }

  get components(): ReadonlyArray<Component<A>> {
    return (this.#components ??= componentsOf(this.draws))
  }

  get warnings(): ReadonlyArray<string> {
    return (this.#warnings ??= isMarkov(this.method)
      ? chainWarnings(
          this.#all,
          everySummary(this.draws, this.#design, [
            ...this.#named(),
            ['the log density', summarize(this.#logDensities(), this.#design)]
          ]),
          this.#all.length - this.chains.length
        )
      : [
          ...(this.#all[0].fit?.warnings ?? []),
          ...particleWarnings(this.#all, this.ess),
          ...particleDoubts(this.#all, this.draws, this.components, this.#design)
        ])
  }

  get notes(): ReadonlyArray<string> {
    return this.chains.find(({ notes }) => notes)?.notes ?? this.#all[0].fit?.notes ?? []
  }

  probability(event: Event<A>): Answer {
    return probabilityOf(this.draws, this.#design, guarded(event))
  }

  expectation(f: (a: A) => Real): Answer {
    return expectationOf(numbersOf('expectation', this.draws, guarded(f)), this.#design)
  }

  summary(f: (a: A) => Real): Summary {
    return summarize(numbersOf('summary', this.draws, guarded(f)), this.#design)
  }

  toMeasure(): Measure<A> {
    return (this.#measure ??= categorical(this.draws.map((draw, i) => [draw, this.weights[i]] as const)))
  }

  toString(): string {
    const { method, chains, draws, components, logEvidence } = this
    const fit = this.paretoK === undefined ? '' : `, Pareto k ${this.paretoK.toFixed(2)}`
    const size = isMarkov(method)
      ? `${chains.length} ${chains.length === 1 ? 'chain' : 'chains'} of ${chains[0].draws.length} draws`
      : `${draws.length} weighted draws, log evidence ${logEvidence?.toFixed(3) ?? ''}${fit}`
    const shown = components.slice(0, MAX_PRINTED_ROWS)
    return [
      `Posterior (sampled) by ${method}: ${size}`,
      ...summaryTable(this.#summaries?.slice(0, shown.length) ?? this.#summarize(shown)),
      ...(shown.length < components.length ? ['… and more: see components and summary'] : []),
      ...this.warnings.map((warning) => `Warning: ${warning}`),
      ...this.notes.map((note) => `Note: ${note}`)
    ].join('\n')
  }

  toJSON(): object {
    const { method, seed, logEvidence, paretoK, ess, divergences, warnings, draws, weights } = this
    const summary = Object.fromEntries(this.#named())
    return {
      method,
      seed,
      logEvidence,
      ...(paretoK !== undefined && { paretoK }),
      ess,
      divergences,
      warnings,
      summary,
      draws,
      weights
    }
  }

  [INSPECT](): string {
    return this.toString()
  }

  #named(): ReadonlyArray<NamedSummary> {
    return (this.#summaries ??= this.#summarize(this.components))
  }

  #summarize(components: ReadonlyArray<Component<A>>): NamedSummary[] {
    return components.map(({ name, of }) => [
      name,
      summarize(numbersOf('summary', this.draws, of), this.#design)
    ])
  }

  /** Rounded, so that the order of additions does not pass for a difference between chains. */
  #logDensities(): Float64Array {
    return this.#logWeights.map((log) => Math.round(log * 1e6) / 1e6)
  }
}
