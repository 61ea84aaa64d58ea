import { invalid, wholeNumber } from '../errors/checks.js'
import * as M from '../index.js'
import { guarantee, type HypothesisClass, realizable } from '../learning/index.js'
import { arbitraryMeasure } from './arbitraries.js'
import { type Arbitrary, fastCheck, type FastCheckOptions } from './fast-check.js'

/** The claim that a learner is probably approximately correct: it learns every target, on every distribution. */
export interface PacClaim<X, Y, H, P = X> extends HypothesisClass<X, Y, H, P> {
  /** The hypotheses to try as the target. Put the simplest first. */
  readonly targets: ReadonlyArray<H> | Arbitrary<H>
  /** The claimed sample complexity. It is rounded up. */
  readonly draws: (epsilon: number, delta: number) => number
}

/** Options of `assertPac`. */
export interface PacOptions<P> extends FastCheckOptions {
  /** The distributions to search. By default discrete, continuous and mixed ones, mostly between −3 and 5. */
  readonly distributions?: Arbitrary<M.Measure<P>>
  /** Whether the default distributions have no mass below 0. */
  readonly nonNegative?: boolean
  /** The number of cases: 100. */
  readonly numRuns?: number
  /** fast-check's seed. Without it each call tries new cases, and a failure prints the seed. */
  readonly seed?: number
}

/** The values of ε and δ. A counterexample shrinks towards the first. */
const LEVELS = [0.5, 0.25, 0.2, 0.1, 0.05]
/** A case that needs more work than this is sampled, in this many runs. */
const [BUDGET, RUNS] = [300_000, 400]
/** The chance that sampling refutes a true claim, for each case. */
const FALSE_ALARM = 1e-9

/** Tells a refutation from a fault in the learner. */
class Shortfall extends Error {}

const refutes = ({ kind, rational, upper }: M.Answer, delta: number): boolean => {
  if (rational) return rational.compare(M.ratio(1).sub(delta)) < 0
  if (kind !== 'sampled') return upper < 1 - delta - 1e-12
  // At least this many runs surely failed.
  const failures = Math.floor(RUNS * (1 - upper))
  return M.law(M.binomial(RUNS, delta)).sf(failures - 1) < FALSE_ALARM
}

/**
 * Searches for a distribution, a target, an ε and a δ at which a claimed sample complexity fails, and throws with
 * the simplest that it finds. A case that cannot be evaluated exactly is sampled. It then refutes only a clear
 * failure, and a true claim less than once in 10⁹ cases.
 * @example
 * const { assertPac } = await import('giry-ts/testing')
 * const { thresholds } = await import('giry-ts/learning')
 * const draws = (epsilon: number, delta: number) => Math.log(1 / delta) / epsilon
 * assertPac({ ...thresholds(), targets: [0, 1, 2.5], draws }, { numRuns: 10, seed: 1 })
 */
export function assertPac<X, Y, H>(claim: PacClaim<X, Y, H, number>, options?: PacOptions<number>): void
/** The same for points that are not numbers, whose distributions you give. */
export function assertPac<X, Y, H, P = X>(
  claim: PacClaim<X, Y, H, P>,
  options: PacOptions<P> & Required<Pick<PacOptions<P>, 'distributions'>>
): void
export function assertPac<X, Y, H, P>(claim: PacClaim<X, Y, H, P>, options: PacOptions<P> = {}): void {
  const fc = fastCheck('assertPac', options)
  const { numRuns = 100, seed, nonNegative = false } = options
  const { targets, draws: claimed } = claim
  wholeNumber('assertPac', 'numRuns', numRuns, 1)
  if (typeof claimed !== 'function') throw invalid('assertPac', 'draws', claimed, 'a function of ε and δ')
  const listed =
    Array.isArray(targets) && targets.length > 0 ? fc.constantFrom(...(targets as H[])) : undefined
  if (!listed && typeof (targets as Partial<Arbitrary<H>> | undefined)?.generate !== 'function')
    throw invalid('assertPac', 'targets', targets, 'an array of hypotheses, or a fast-check arbitrary')
  const onTheLine = (['discrete', 'continuous', 'mixed'] as const).map((kind) =>
    arbitraryMeasure({ kind, nonNegative, fc })
  )
  const cases = fc.record(
    {
      mu:
        options.distributions ??
        (fc.oneof({ withCrossShrink: true }, ...onTheLine) as Arbitrary<M.Measure<P>>),
      target: listed ?? (targets as Arbitrary<H>),
      epsilon: fc.constantFrom(...LEVELS),
      delta: fc.constantFrom(...LEVELS)
    },
    { noNullPrototype: true }
  )
  const property = fc.property(cases, ({ mu, target, epsilon, delta }) => {
    const draws = wholeNumber(
      'assertPac',
      `draws(${epsilon}, ${delta})`,
      Math.ceil(claimed(epsilon, delta)) + 0
    )
    const problem = { ...realizable(claim, mu, target), epsilon, draws }
    const success = guarantee(problem, { budget: BUDGET, n: RUNS })
    if (refutes(success, delta))
      throw new Shortfall(
        `${draws} draws succeed with probability ${Number(success.value.toPrecision(12))} (${success.kind}), which is below ${1 - delta}.`
      )
  })
  const result = fc.check(property, {
    numRuns,
    ...(seed !== undefined && { seed })
  })
  if (!result.failed) return
  const { errorInstance: error, counterexample, numShrinks } = result
  if (!(error instanceof Shortfall)) throw error
  throw new Error(
    `assertPac: the claim fails on ${fc.stringify(counterexample?.[0])}. ` +
      `${error.message} (Seed ${result.seed}, shrunk ${numShrinks} times.)`
  )
}
