import { wholeNumber } from '../errors/checks.js'
import * as M from '../index.js'
import { lawOfExamples, leastGood } from './error.js'
import { choose, denot, labelSample } from './learner.js'

/** μ, with what is worked out from it once. */
export interface Points {
  readonly mu: M.Measure<number>
  readonly law: M.Law
  readonly ranks: M.Ranks<M.Real> | undefined
}

export const pointsOf = (mu: M.Measure<number>): Points => {
  const ranks = M.isMeasure(mu) ? M.ranksOf(M.symbolic(mu)) : undefined
  return { mu, law: lawOfExamples(mu, ranks?.law), ranks }
}

/** The probability of success at each index n, which stands for n + 1 draws. */
export type SuccessCurve = (n: number, options?: M.QueryOptions) => M.Answer

/** The probability that the learned threshold is in `good`. */
const curveInto = ({ mu, ranks }: Points, target: number, good: M.BorelSet): SuccessCurve => {
  if (!ranks?.hidesAtoms) return (n, options) => M.probability(denot(mu, target, n), good, options)
  const labelled = labelSample(target)
  const succeeds = M.combinator(() => (points: M.Vec<M.Real>) => M.R.isIn(choose(labelled(points)), good))()
  return (n, options) => ranks.probability(wholeNumber('stump', 'n', n) + 1, succeeds, options)
}

/** `successCurve`, given what is known of μ. */
export const curveOf = (points: Points, target: number, epsilon: M.Scalar): SuccessCurve => {
  const { least, isUndecided } = leastGood(points.law, target, epsilon)
  const withLeast = curveInto(points, target, M.sets.icc(least, target))
  if (!isUndecided) return withLeast
  const withoutLeast = curveInto(points, target, M.sets.ioc(least, target))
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
  curveOf(pointsOf(mu), target, epsilon)

/** The probability that the threshold learned from n + 1 draws has error at most ε. */
export const success = (mu: M.Measure<number>, target: number, n: number, epsilon: M.Scalar): M.Answer =>
  successCurve(mu, target, epsilon)(n)
