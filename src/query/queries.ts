import { invalid } from '../errors/checks.js'
import { sampledExpectation, sampledProbability, sampledQuantile } from '../inference/draws.js'
import { type ExactOptions, lawOf, requestOf, tableOf } from '../exact/index.js'
import { finiteResult, predicateOf } from '../laws/discrete/table.js'
import { checkedLevel } from '../laws/mixed/summary.js'
import type { Answer, Event, ExpectationOptions } from '../laws/results.js'
import { isObject } from '../measure/containers.js'
import { marking } from '../measure/compiled.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import * as R from '../measure/real.js'
import { itself, map } from '../measure/monad.js'
import { isRecord } from '../measure/outcome.js'
import { IDENTITY, type Polynomial, polynomialOf } from '../measure/polynomial.js'
import { type Real, Unknown } from '../measure/unknown.js'
import type { Seed } from '../numeric/random.js'
import { BorelSet } from '../sets/borel.js'
import { bestAnswer, type Exactly, judgeMean, judgeProbability, judgeQuantile } from './best.js'
import { lumpedEvent } from './ranks/listed.js'

/** Options of `probability`, `expectation` and `quantile`. */
export interface QueryOptions extends ExactOptions {
  /** With `false`, a program that no exact method can handle is refused instead of sampled. */
  readonly sampling?: boolean
  /** The number of runs, if it comes to sampling. By default 100,000, or fewer if they are long. */
  readonly n?: number
  /** The seed, if it comes to sampling. It is fixed by default. */
  readonly seed?: Seed
}

const decisionOf = /* @__PURE__ */ marking((holds: (a: never) => unknown) => (a: never): boolean => {
  const verdict = holds(a)
  return verdict instanceof Unknown ? !R.eq(verdict, 0) : Boolean(verdict)
})

const checking = /* @__PURE__ */ marking(
  (f: (a: never) => Real, range: ExpectationOptions['range']) =>
    (a: never): Real => {
      const result = f(a)
      return result instanceof Unknown ? result : finiteResult(result, range)
    }
)

/**
 * The probability of an event, by the best method that applies. An event is a predicate or, for a measure on
 * the line, a set. A set keeps a closed form that a plain predicate would hide.
 * @example
 * const answer = M.probability(M.uniform(0, 3), M.sets.ioc(0, 1))
 * assert.equal(`${answer.kind} ${String(answer.rational)}`, 'exact 1/3')
 */
export const probability = <A>(m: Measure<A>, event: Event<A>, options: QueryOptions = {}): Answer => {
  const holds = predicateOf('probability', event)
  const exactly = (): Exactly => {
    const request = requestOf('probability', options)
    const lumped = lumpedEvent(nodeOf(m, 'probability'), decisionOf(holds) as (a: unknown) => boolean)
    if (event instanceof BorelSet && !lumped) {
      const law = lawOf(nodeOf(m, 'probability'), request)
      return judgeProbability(law.measure(event), law.unexplored)
    }
    // As a last map, the event tells elimination which fields matter.
    const table = tableOf((lumped ?? map(decisionOf(holds) as (a: A) => boolean)(m)).node, request)
    return judgeProbability(
      table.probability((is) => is === true),
      table.unexplored
    )
  }
  return bestAnswer(options, exactly, () => sampledProbability(m, event, options))
}

/**
 * The mean of a measure on the line, by the best method that applies.
 * @example
 * assert.equal(String(M.expectation(M.uniformInt(1, 6)).rational), '7/2')
 */
export function expectation(
  m: Measure<Real>,
  f?: undefined,
  options?: QueryOptions & ExpectationOptions
): Answer
/** The same, with options in second place. */
export function expectation(m: Measure<Real>, options: QueryOptions & ExpectationOptions): Answer
/**
 * The mean of `f`, by the best method that applies. On a `Measure<Real>`, `f` may use `R`.
 * @example
 * assert.equal(String(M.expectation(M.uniformInt(1, 6), (x) => x * x).rational), '91/6')
 */
export function expectation<A>(
  m: Measure<A>,
  f: (a: A) => Real,
  options?: QueryOptions & ExpectationOptions
): Answer
export function expectation<A>(
  m: Measure<A>,
  second?: ((a: A) => Real) | (QueryOptions & ExpectationOptions),
  third?: QueryOptions & ExpectationOptions
): Answer {
  if (typeof second === 'function') return meanOf(m, second, third)
  if (second !== undefined && !(isObject(second) && isRecord(second)))
    throw invalid('expectation', 'f', second, 'a function, or left out')
  return meanOf(m, itself as (a: A) => Real, second ?? third, IDENTITY)
}

const meanOf = <A>(
  m: Measure<A>,
  f: (a: A) => Real,
  options: QueryOptions & ExpectationOptions = {},
  polynomial: Polynomial | undefined = polynomialOf(f)
): Answer => {
  const checked = checking(f, options.range) as (a: A) => Real
  const node = { ...map(checked)(m).node, polynomial }
  const exactly = (): Exactly => judgeMean(lawOf(node, requestOf('expectation', options), 1), options.range)
  return bestAnswer(options, exactly, () => sampledExpectation(m, checked, options))
}

/**
 * The least x with P(X ≤ x) ≥ p, by the best method that applies.
 * @example
 * assert.equal(M.quantile(M.binomial(25, 0.5), 0.5).value, 12)
 */
export const quantile = (m: Measure<Real>, p: number, options: QueryOptions = {}): Answer => {
  checkedLevel(p)
  const exactly = (): Exactly =>
    judgeQuantile(lawOf(nodeOf(m, 'quantile'), requestOf('quantile', options)), p)
  return bestAnswer(options, exactly, () => sampledQuantile(m, p, options))
}
