import type { Decay } from '../numeric/decay.js'
import type { Rng } from '../numeric/random.js'
import type { Scalar } from '../numeric/rational.js'
import type { Weight } from '../numeric/weight.js'
import type { BorelSet } from '../sets/borel.js'
import type { Formula } from './algebra.js'

/** What interpreters know of a primitive. A new family implements one of these and changes no interpreter. */
export type Distribution<A = unknown> =
  FiniteDistribution<A> | IntegerDistribution | ContinuousDistribution | VectorDistribution

interface Drawable<A> {
  /** The name of the function that made it. */
  readonly name: string
  /** Its arguments, for messages. */
  readonly params: ReadonlyArray<unknown>
  draw(rng: Rng): A
  /** The log mass of a discrete law, or the log density. -Infinity outside the support. */
  logDensity(x: A): number
}

/** Distinct outcomes with their probabilities, which are above 0 and sum to 1. */
export interface Support<A> {
  readonly values: ReadonlyArray<A>
  readonly weights: ReadonlyArray<Weight>
}

/** Picks one of some options, given their probabilities. */
export type Chooser = (weights: ReadonlyArray<Weight>) => number

/**
 * A draw among listed values, as a draw of their places. A program may build its objects anew in each run, or
 * change them, so a place is what one run can hand on to the next.
 */
export interface Picker<A, Place = unknown> {
  draw(rng: Rng): Place
  /** The log mass of a place, which may come from a list of another length. */
  logDensity(place: Place): number
  valueAt(place: Place): A
}

/** Finitely many outcomes of any type. With `exact`, weights are fractions wherever the parameters allow. */
export interface FiniteDistribution<A = unknown> extends Drawable<A> {
  readonly kind: 'finite'
  /** At least the number of outcomes, known without listing them. */
  readonly size: number
  support(exact: boolean): Support<A>
  /** The probability of the outcomes that equal `x` by structure. */
  mass(x: A, exact: boolean): Weight
  /** It must give one if an outcome can be, or hold, an object of the user's. */
  picker?(): Picker<A> | undefined
  /** The user's own values, where outcomes are, or are made of, those. */
  readonly listed?: ReadonlyArray<unknown>
  /** Present where an outcome is an array of this many of `listed`, drawn without replacement. */
  readonly dealt?: number
  /** Whether an outcome is all of `listed`, in an order of which each is as likely. */
  readonly isShuffle?: boolean
  /** Of a law given by a list: each entry with its probability, repeated and impossible ones included. */
  entries?(): Support<A>
  /**
   * Makes one outcome from the choices of `choose`, which picks a place among probabilities above 0. Unlike
   * `support`, it keeps apart listed objects that are equal.
   */
  drawBy?(choose: Chooser, exact: boolean): A
}

/** Estimates of the absolute errors of a law that has no formula for its moments, and perhaps none for its cdf. */
export interface Numerics {
  cdfError(): number
  meanError(): number
}

/** A law on the line. Each tail is computed from that tail. */
export interface Univariate extends Drawable<number> {
  /** The ends of the support, which may be infinite. */
  readonly lo: number
  readonly hi: number
  /** P(X ≤ x). */
  cdf(x: number): number
  /** P(X > x). */
  sf(x: number): number
  /** Finite also where the tail is too small for a double. */
  logCdf(x: number): number
  logSf(x: number): number
  /** The least x with cdf(x) ≥ p. */
  quantile(p: number): number
  /** The least x with sf(x) ≤ q. */
  upperQuantile(q: number): number
  /** About what a quantile costs, in steps of a run, where that is more than a few. */
  quantileSteps?(): number
  /** Infinite where it diverges one way, and undefined where it does not exist. */
  mean(): number | undefined
  variance(): number | undefined
  /** Present for a law that a user defined, and for its truncations. */
  readonly numerics?: Numerics
}

/** A law on the whole numbers from `lo` to `hi`. */
export interface IntegerDistribution extends Univariate {
  readonly kind: 'integer'
  /** The probabilities of `from`, …, `to`, all within the ends. With `exact`, fractions where they exist. */
  masses(from: number, to: number, exact: boolean): ReadonlyArray<Weight>
  /** P(from ≤ X ≤ to) as a fraction, where one of a workable size exists. Either end may be infinite. */
  exactMass?(from: number, to: number): Weight | undefined
}

/** Membership of a family that is closed under sums, or that keeps answers rational. No message shows the tag. */
export type ClosedFamily =
  | { readonly family: 'uniform'; readonly lo: Scalar; readonly hi: Scalar }
  | { readonly family: 'normal' | 'cauchy'; readonly location: number; readonly scale: number }
  | { readonly family: 'gamma'; readonly shape: number; readonly rate: number }

/** A likelihood as a function of one parameter θ, up to a constant factor, in a form that has a conjugate prior. */
export type LikelihoodForm =
  /** θ^successes × (1 − θ)^failures. */
  | { readonly kind: 'trials'; readonly successes: number; readonly failures: number }
  /** θ^events × exp(−exposure × θ). */
  | { readonly kind: 'arrivals'; readonly events: number; readonly exposure: number }
  /** The normal density at θ, with this centre and with `noise` as its standard deviation. */
  | { readonly kind: 'reading'; readonly centre: number; readonly noise: number }

/** Independent observations of one family, all of whose parameters but the one at `place` are known. */
export interface Observations {
  readonly place: number
  readonly params: ReadonlyArray<number>
  readonly count: number
  /** The sum of the observed values, where true counts as 1. */
  readonly total: number
}

/** How a law was cut from another. */
export interface Truncation {
  readonly base: ContinuousDistribution
  readonly set: BorelSet
  /** That of `base`, if it has one. */
  readonly family: Family | undefined
  /** The log of the probability that `base` gives the set. */
  logMass(): number
}

/** A law with a density on the line. */
export interface ContinuousDistribution extends Univariate {
  readonly kind: 'continuous'
  readonly shape?: ClosedFamily
  /** Present where its density on (0, 1) is proportional to x^successes × (1 − x)^failures. */
  readonly powers?: { readonly successes: number; readonly failures: number }
  /** Present when this is `base`, which is not itself truncated, restricted to `set`. */
  readonly truncation?: Truncation
  /** Moments of this order and above diverge, on the side or sides where the support is unbounded. */
  readonly tailIndex?: number
  /** How its mass thins out towards one end, which decides whether functions of it have a mean. */
  decay?(upper: boolean): Decay | undefined
  /** This law as a prior, updated by a likelihood of a form to which it is conjugate. */
  posterior?(likelihood: LikelihoodForm): ContinuousDistribution | undefined
}

/**
 * A law with a density on vectors: all of them, those of the simplex, or those that rise. A correlation matrix
 * counts as a vector too, although its members are rows.
 */
export interface VectorDistribution extends Drawable<ReadonlyArray<number>> {
  readonly kind: 'vector'
  readonly domain: 'real' | 'simplex' | 'ordered' | 'correlation'
  readonly length: number
  /** Of an ordered vector: the ends of each member's own support. */
  readonly bounds?: ReadonlyArray<readonly [lo: number, hi: number]>
  /** A draw made of independent numbers, which `drawPart` supplies. Nothing if it cannot be made so. */
  drawFrom?(drawPart: (law: ContinuousDistribution) => number): ReadonlyArray<number> | undefined
  /** Present for a normal law: each coordinate is its mean, plus its row of `noise` times independent standard normals. */
  asNormal?(): { readonly means: ReadonlyArray<number>; readonly noise: ReadonlyArray<ReadonlyArray<number>> }
}

/** A distribution as a function of its real parameters, for programs whose parameters are `Real`. */
export interface Family<A = unknown> {
  readonly name: string
  /** Validates the parameters. Arrays and matrices of parameters come flattened. */
  make(params: ReadonlyArray<number>): Distribution<A>
  /** The parameter that only shifts the law, if there is one. */
  readonly location?: number
  /** Present for a family of normal laws: how many of this many parameters are its means, which come first. */
  normalMeans?(parameters: number): number
  /** Present where each parameter is the weight of one of these values. */
  readonly choices?: ReadonlyArray<A>
  /** The parameters that are the ends of the support, where it moves with them. */
  readonly ends?: { readonly lo?: number; readonly hi?: number }
  /** The likelihood of the unknown parameter, where it has one of the forms. */
  likelihoodForm?(data: Observations): LikelihoodForm | undefined
  /** Present if a draw from it is too slow to infer with, once its parameters are drawn: why, and what to do. */
  readonly whyTooSlow?: string
  /** Without it, gradients of the log density come from differences. */
  readonly formula?: Formula
}
