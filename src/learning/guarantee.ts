import { wholeNumber } from '../errors/checks.js'
import { isRefusal, type Obstacle, Refusal } from '../errors/giry-error.js'
import * as M from '../index.js'
import { Judge, levelOf, Verdict, weakerKind } from './judge.js'
import { checkedExamples, checkedFunction, type Example, learn, type Learner } from './learn.js'
import type { Problem } from './problem.js'
import { Risks } from './risks.js'
import { lending, TestSet } from './test-set.js'

/** The work allowed for each exact attempt, and the seconds that its risks may take. */
const [EXACT_BUDGET, EXACT_SECONDS] = [10_000_000, 15]
const [DEFAULT_RUNS, SAMPLED_SECONDS] = [2000, 60]
/** Without `n`, no more examples than this are drawn in all. */
const MOST_EXAMPLES = 40_000_000

const UNSURE =
  'Some risks are too near epsilon, or too roughly known, to tell on which side they lie. The interval allows ' +
  'for both.'
const ESTIMATED =
  'The risks were estimated on 20,000 fresh examples. For exact ones, start the file with ' +
  "'use giry', or draw points with symbolic and compare them with R."

const NO_CLOSED_RISK: Obstacle = {
  code: 'unsupported',
  reason: 'the risk of the learned hypothesis has no closed form.',
  otherwise: 'Allow sampling.'
}

/** The guarantee at each number of draws. */
export type GuaranteeCurve = (draws: number, options?: M.QueryOptions) => M.Answer

/** The probability of a verdict of `least` or better. */
type Chance = (least: Verdict) => M.Answer

const passing = /* @__PURE__ */ M.combinator(
  <X, Y, H>(
    learner: Learner<X, Y, H>,
    risk: Problem<X, Y, H>['risk'],
    { risks, judge }: { readonly risks: Risks; readonly judge: Judge },
    least: Verdict
  ) =>
    (sample: M.Vec<Example<X, Y>>): boolean =>
      judge.verdictOn(risks.of(learner(sample), risk)) >= least
)

/** A learner that takes its sample for an array fails with a message that does not say so. */
const explaining =
  <X, Y, H>(operation: string, learner: Learner<X, Y, H>): Learner<X, Y, H> =>
  (sample) => {
    try {
      return learner(sample)
    } catch (error) {
      if (!(error instanceof TypeError)) throw error
      const advice = 'A sample is a Vec, not an array: read it with the folds of vec, or with vec.toArray.'
      const explained = new M.GiryError(
        'invalid-input',
        `${operation}: the learner threw "${error.message}". ${advice}`
      )
      throw Object.assign(explained, { cause: error })
    }
  }

const withNote = (answer: M.Answer, note: string): M.Answer => ({
  ...answer,
  notes: [...(answer.notes ?? []), note]
})

/** The chance of success, widened by the verdicts that were unsure. */
const successFrom = (chance: Chance, judge: Judge): M.Answer => {
  const likely = chance(Verdict.MaySucceed)
  const lower = judge.given.has(Verdict.MaySucceed) ? chance(Verdict.Succeeds).lower : likely.lower
  const upper = judge.given.has(Verdict.MayFail) ? chance(Verdict.MayFail).upper : likely.upper
  const isUnsure = lower < likely.lower || upper > likely.upper
  const kind = weakerKind(weakerKind(likely.kind, judge.kind), isUnsure ? 'bounded' : 'exact')
  if (kind === likely.kind && !isUnsure) return likely
  const { value, notes } = likely
  const answer = { value, kind, lower, upper, ...(notes && { notes }) }
  return isUnsure ? withNote(answer, UNSURE) : answer
}

/** One way to a guarantee without sampling. */
type Method<X, Y> = (
  draws: number,
  test: (sample: M.Vec<Example<X, Y>>) => boolean,
  options: M.QueryOptions
) => M.Answer

/**
 * A method, and where it gave up. What was too much for it stays so with more draws, and what it
 * cannot do at all is not tried again.
 */
interface Attempt<X, Y> {
  readonly method: Method<X, Y>
  failsFrom: number
  /** The budget on which it gave up. */
  budget?: number
  error?: unknown
}

const methodsFor = <X, Y>(examples: M.Measure<Example<X, Y>>): Method<X, Y>[] => {
  const ranks = M.ranksOf(examples)
  const byEvaluator: Method<X, Y> = (draws, test, options) =>
    M.probability(M.vec.iid(draws, examples), test, options)
  return ranks ? [(...query) => ranks.probability(...query), byEvaluator] : [byEvaluator]
}

/** Whether bounds fix the answer as well as a sample would. */
const isUseful = ({ lower, upper }: M.Answer): boolean => upper - lower < 0.01

export const curveOf = <X, Y, H>(operation: string, problem: Problem<X, Y, H>): GuaranteeCurve => {
  const examples = checkedExamples(operation, problem.examples)
  const learner = checkedFunction(operation, 'the learner', problem.learner)
  const risk = checkedFunction(operation, 'risk', problem.risk)
  const level = levelOf(operation, problem)
  const attempts = methodsFor(examples).map((method): Attempt<X, Y> => ({ method, failsFrom: Infinity }))

  const exactly = (method: Method<X, Y>, draws: number, options: M.QueryOptions): M.Answer => {
    const seconds = options.budget === undefined ? EXACT_SECONDS : Infinity
    const state = { risks: new Risks(operation, seconds), judge: new Judge(level) }
    const limits = { budget: EXACT_BUDGET, ...options, sampling: false }
    const chance: Chance = (least) => method(draws, passing(learner, risk, state, least), limits)
    let likely: M.Answer
    try {
      likely = chance(Verdict.MaySucceed)
    } catch (error) {
      // The evaluator would speak of undecided values that the user never made.
      throw isRefusal(error) && isRefusal(state.risks.error) ? new Refusal(operation, NO_CLOSED_RISK) : error
    }
    if (options.sampling !== false && !isUseful(likely))
      throw new M.GiryError('budget-exceeded', `${operation}: too much of the program was left unexplored.`)
    return successFrom((least) => (least === Verdict.MaySucceed ? likely : chance(least)), state.judge)
  }

  const sampled = (draws: number, { n, seed = 1 }: M.QueryOptions): M.Answer => {
    if (n === undefined && draws * DEFAULT_RUNS > MOST_EXAMPLES)
      throw new M.GiryError(
        'budget-exceeded',
        `${operation}: ${draws} draws can only be sampled here, and ${DEFAULT_RUNS} runs of them would be slow. ` +
          'Set n, the number of runs, to wait for that many.'
      )
    const [risks, judge] = [
      new Risks(operation, n === undefined ? SAMPLED_SECONDS : Infinity),
      new Judge(level)
    ]
    const testSet = new TestSet(examples, M.splitSeed(seed, 1))
    const verdicts = M.map((h: H) => judge.verdictOn(risks.of(h, risk)))(
      learn(examples, draws, explaining(operation, learner))
    )
    const runs = lending(examples, testSet, () =>
      M.infer(verdicts, { method: 'importance', n: n ?? DEFAULT_RUNS, seed })
    )
    const answer = successFrom((least) => runs.probability((verdict) => verdict >= least), judge)
    return testSet.isUsed ? withNote(answer, ESTIMATED) : answer
  }

  return (draws, options = {}) => {
    wholeNumber(operation, 'draws', draws)
    for (const attempt of attempts)
      try {
        const isHopeless = draws >= attempt.failsFrom && options.budget === attempt.budget
        if (!isHopeless || options.sampling === false) return exactly(attempt.method, draws, options)
      } catch (error) {
        // Undecided points may break a function that is right on numbers. A true fault is met again in sampling.
        attempt.failsFrom = error instanceof M.GiryError && error.code === 'budget-exceeded' ? draws : 0
        attempt.budget = options.budget
        attempt.error = error
      }
    const { error } = attempts[attempts.length - 1]
    if (options.sampling === false) throw error
    const answer = sampled(draws, options)
    return error instanceof M.GiryError ? withNote(answer, Refusal.noteOn(error)) : answer
  }
}

/** `guarantee` as a function of the number of draws, which shares the work between its calls. */
export const guaranteeCurve = <X, Y, H>(problem: Problem<X, Y, H>): GuaranteeCurve =>
  curveOf('guaranteeCurve', problem)

/**
 * The probability that the hypothesis learned from `draws` examples has a risk of at most ε, or of at most ε more
 * than the best. If it comes to sampling, there are 2,000 runs unless `n` says otherwise.
 * @example
 * const { guarantee, realizable, thresholds } = await import('giry-ts/learning')
 * const task = realizable(thresholds(), M.uniform(0, 1), 0.5)
 * assert.equal(String(guarantee({ ...task, epsilon: 0.1, draws: 3 }).rational), '271/1000')
 */
export const guarantee = <X, Y, H>(
  problem: Problem<X, Y, H> & { readonly draws: number },
  options?: M.QueryOptions
): M.Answer => curveOf('guarantee', problem)(problem.draws, options)
