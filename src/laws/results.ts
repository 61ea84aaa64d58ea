import type { Measure } from '../measure/measure.js'
import type { Rational } from '../numeric/rational.js'
import type { BorelSet } from '../sets/borel.js'

/** How an answer was obtained, from strongest to weakest. */
export type Kind = 'exact' | 'closed-form' | 'bounded' | 'numeric' | 'sampled'

/** A number, with how it was obtained and how far it can be trusted. */
export interface Answer {
  /** The answer as a double. */
  readonly value: number
  /** How it was obtained. */
  readonly kind: Kind
  /** The answer as a fraction, when it is exact. */
  readonly rational?: Rational
  /** A true bound when bounded, an error estimate when numeric, a 95% interval when sampled; else `value`. */
  readonly lower: number
  /** The other end of the interval that `lower` starts. */
  readonly upper: number
  /** Why no better kind was reached, what to write instead, and what the interval cannot allow for. */
  readonly notes?: ReadonlyArray<string>
}

/** One outcome of a table. */
export interface Entry<A> {
  /** The outcome. */
  readonly value: A
  /** Its probability; a lower bound if the table has unresolved mass. */
  readonly probability: number
  /** The same as a fraction, when the table is exact. */
  readonly rational?: Rational
}

/** A predicate on outcomes or, where they are numbers, a set. */
export type Event<A> = ((a: A) => boolean) | BorelSet

/** Options of an expectation. */
export interface ExpectationOptions {
  /** Bounds on the function. Without them, unresolved mass makes the bounds of the answer infinite. */
  readonly range?: readonly [number, number]
}

/** The law of a discrete program. */
export interface Table<A> {
  /** How its probabilities were obtained. */
  readonly kind: Kind
  /** The outcomes of positive probability. Numbers ascend. */
  readonly entries: ReadonlyArray<Entry<A>>
  /** The log of the program's mass before normalising. */
  readonly logEvidence: number
  /** The share of the mass that was not explored, or never terminates. */
  readonly unresolved: number
  /** The probability of an event. */
  probability(event: Event<A>): Answer
  /** The mean of `f`. */
  expectation(f: (a: A) => number, options?: ExpectationOptions): Answer
  /** The table as a program, to draw from without solving it again. It must be exact or closed form. */
  toMeasure(): Measure<A>
}

/** A point that has positive probability. */
export type Atom = Entry<number>

/** The law of a program whose outcome is a number: atoms, plus a part with a density. */
export interface Law {
  /** 'unknown' after a plain function of a continuous draw: atoms and densities are then refused. */
  readonly kind: 'discrete' | 'continuous' | 'mixed' | 'unknown'
  /** How its numbers are obtained. */
  readonly method: Kind
  /** The atoms, ascending. There may be infinitely many. */
  readonly atoms: Iterable<Atom>
  /** P(X ≤ x). */
  cdf(x: number): number
  /** P(X > x), computed from the upper tail. */
  sf(x: number): number
  /** The least x with cdf(x) ≥ p. */
  quantile(p: number): number
  /** The mean, which may be infinite. One that does not exist, as for `cauchy`, is refused. */
  mean(): number
  /** The variance, which may be infinite. One that does not exist is refused. */
  variance(): number
  /** P(X = x). */
  mass(x: number): number
  /** The log of `mass`, finite also where the mass is too small for a double. */
  logMass(x: number): number
  /** The density of the part that is not atoms. It integrates to that part's probability. */
  density(x: number): number
  /** The log of `density`. */
  logDensity(x: number): number
  /** The probability of a set. */
  measure(set: BorelSet): Answer
}
