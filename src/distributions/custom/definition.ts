import { invalid } from '../../errors/checks.js'
import { GiryError } from '../../errors/giry-error.js'
import { show } from '../../errors/show.js'
import type { BorelSet } from '../../sets/borel.js'

/** A source of uniform numbers strictly between 0 and 1, which follows the run's seed. */
export type Random = () => number

/** The whole numbers between two ends. */
export interface IntegerRange {
  /** The least and the greatest. Either may be infinite. */
  readonly integers: readonly [lo: number, hi: number]
}

/** A distribution on a list of values. */
export interface ListDefinition<A> {
  /** What messages call it. It has no other effect. */
  readonly name: string
  /** The possible values, each once. */
  readonly support: ReadonlyArray<A>
  /** The log of a value's probability. It is asked only about the support. */
  readonly logDensity: (x: A) => number
  /** One draw, which takes all its randomness from `random`. */
  readonly draw: (random: Random) => NoInfer<A>
  /** It is not needed, since the probabilities of a list are added up. */
  readonly cdf?: (x: A) => number
}

/** A distribution on an interval of the line, or on a range of whole numbers. */
export interface LineDefinition {
  /** What messages call it. It has no other effect. */
  readonly name: string
  /** One interval, such as `sets.ico(0, Infinity)`, or a range, such as `{ integers: [0, Infinity] }`. */
  readonly support: BorelSet | IntegerRange
  /** The log of the density, or of a whole number's probability. It is asked only about the support. */
  readonly logDensity: (x: number) => number
  /** One draw, which takes all its randomness from `random`. */
  readonly draw: (random: Random) => number
  /** P(X ≤ x), asked only about the support. Without it, probabilities are worked out numerically. */
  readonly cdf?: (x: number) => number
}

/**
 * The name of every user's distribution, whose own name is only a parameter. So neither a message, nor
 * Metropolis-Hastings when it guesses which choices are alike, takes it for a built-in family.
 */
export const CUSTOM = 'distribution'

/** The log of a probability may pass 0 by this much, through rounding. */
const ROUNDING = 1e-9

export const operationOf = (name: string): string => `${CUSTOM}(${show(name)})`

/** Adds advice to an unfinished sentence, if a listed support may have been meant as the ends of an interval. */
const withAdvice = (text: string, listed: ReadonlyArray<unknown> = []): string => {
  const [lo, hi] = listed
  if (listed.length !== 2 || typeof lo !== 'number' || typeof hi !== 'number' || !(lo < hi)) return text
  const interval = `i${lo > -Infinity ? 'c' : 'o'}${hi < Infinity ? 'c' : 'o'}`
  return `${text}. The support [${lo}, ${hi}] lists two values: an interval is written sets.${interval}(${lo}, ${hi})`
}

export const checkedLogDensity = (name: string, x: unknown, log: unknown): number => {
  if (typeof log === 'number' && !Number.isNaN(log)) return log
  throw invalid(operationOf(name), `logDensity(${show(x)})`, log, 'a number, or -Infinity for a density of 0')
}

export const checkedLogMass = (
  name: string,
  x: unknown,
  log: unknown,
  listed?: ReadonlyArray<unknown>
): number => {
  if (typeof log === 'number' && log <= ROUNDING) return log
  throw invalid(
    operationOf(name),
    `logDensity(${show(x)})`,
    log,
    withAdvice('the log of a probability, so at most 0', listed)
  )
}

export const strayDraw = (name: string, x: unknown, listed?: ReadonlyArray<unknown>): GiryError =>
  invalid(operationOf(name), 'a draw', x, withAdvice('in the support', listed))

export const wrongTotal = (name: string, total: number, listed?: ReadonlyArray<unknown>): GiryError =>
  new GiryError(
    'invalid-parameter',
    `${operationOf(name)}: logDensity has a total mass of ${Number(total.toPrecision(10))} over the support, ` +
      `but must have 1. ${withAdvice('Include its normalising constant, and check that draw follows it', listed)}.`
  )
