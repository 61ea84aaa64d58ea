import * as M from '../index.js'
import { lawOfExamples, leastGood } from './error.js'
import { denot } from './learner.js'

const MANY_ATOMS = 1000

/** The probability of success at each index n, which stands for n + 1 draws. */
export type SuccessCurve = (n: number, options?: M.QueryOptions) => M.Answer

const hasManyAtoms = (law: M.Law): boolean => {
  if (law.method !== 'exact' && law.method !== 'closed-form') return false
  if (law.kind === 'unknown') return false
  const atoms = law.atoms[Symbol.iterator]()
  for (let count = 0; count <= MANY_ATOMS; count++) if (atoms.next().done) return false
  return true
}

/** The probability that the learned threshold is in `good`, an interval that ends at the target. */
const curveInto = (mu: M.Measure<number>, law: M.Law, target: number, good: M.BorelSet): SuccessCurve => {
  if (!hasManyAtoms(law)) return (n, options) => M.probability(denot(mu, target, n), good, options)
  // The learner commutes with monotone maps, so a point matters only as too low (0), good (1) or negative (2).
  const tooLow = M.sets.difference(M.sets.icc(0, target), good)
  const classes = [tooLow, good, M.sets.ioc(target, Infinity)].map((set) => law.measure(set))
  const coarse = M.categorical(classes.map(({ value, rational }, place) => [place, rational ?? value]))
  const succeeds = M.sets.icc(M.sets.has(good, 0) ? 0 : 1, 1)
  const weights = classes.every(({ rational }) => rational) ? {} : ({ weights: 'float' } as const)
  return (n, options) => M.probability(denot(coarse, 1, n), succeeds, { ...options, ...weights })
}

/** `successCurve`, given the law of μ. */
export const curveOf = (
  mu: M.Measure<number>,
  law: M.Law,
  target: number,
  epsilon: M.Scalar
): SuccessCurve => {
  const { least, isUndecided } = leastGood(law, target, epsilon)
  const withLeast = curveInto(mu, law, target, M.sets.icc(least, target))
  if (!isUndecided) return withLeast
  const withoutLeast = curveInto(mu, law, target, M.sets.ioc(least, target))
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
