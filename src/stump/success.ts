import { wholeNumber } from '../errors/checks.js'
import * as M from '../index.js'
import { lawOfExamples, leastGood } from './error.js'
import { choose, denot, labelSample } from './learner.js'

type Points = M.Ranks<M.Real> | undefined

/** The probability of success at each index n, which stands for n + 1 draws. */
export type SuccessCurve = (n: number, options?: M.QueryOptions) => M.Answer

/** The probability that the learned threshold is in `good`. */
const curveInto = (mu: M.Measure<number>, ranks: Points, target: number, good: M.BorelSet): SuccessCurve => {
  if (!ranks?.hidesAtoms) return (n, options) => M.probability(denot(mu, target, n), good, options)
  const labelled = labelSample(target)
  return (n, options) =>
    ranks.probability(
      wholeNumber('stump', 'n', n) + 1,
      (points) => M.R.isIn(choose(labelled(points)), good),
      options
    )
}

/** `successCurve`, given the law of μ. */
export const curveOf = (
  mu: M.Measure<number>,
  law: M.Law,
  target: number,
  epsilon: M.Scalar
): SuccessCurve => {
  const { least, isUndecided } = leastGood(law, target, epsilon)
  const ranks = M.ranksOf(M.symbolic(mu))
  const withLeast = curveInto(mu, ranks, target, M.sets.icc(least, target))
  if (!isUndecided) return withLeast
  const withoutLeast = curveInto(mu, ranks, target, M.sets.ioc(least, target))
  const note =
    `The error of the threshold ${String(least)} equals epsilon to within rounding. The value counts it as a ` +
    'success, and the lower bound as a failure. Move epsilon a little, or build mu from atoms and uniform pieces ' +
    'with short weights, for which ties are decided in fractions.'
  return (n, options) => {
    const [{ value, kind, upper, notes = [] }, { lower }] = [withLeast(n, options), withoutLeast(n, options)]
    const isSure = kind === 'exact' || kind === 'closed-form'
    return {
      value,
      kind: isSure ? 'bounded' : kind,
      lower: Math.min(lower, value),
      upper,
      notes: [...notes, note]
    }
  }
}

/** `success` as a function of n, which shares the work between its calls. */
export const successCurve = (mu: M.Measure<number>, target: number, epsilon: M.Scalar): SuccessCurve =>
  curveOf(mu, lawOfExamples(mu), target, epsilon)

/** The probability that the threshold learned from n + 1 draws has error at most ε. */
export const success = (mu: M.Measure<number>, target: number, n: number, epsilon: M.Scalar): M.Answer =>
  successCurve(mu, target, epsilon)(n)
