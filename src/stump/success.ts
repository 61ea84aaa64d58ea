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

/** `successCurve`, given the law of μ. */
export const curveOf = (
  mu: M.Measure<number>,
  law: M.Law,
  target: number,
  epsilon: M.Scalar
): SuccessCurve => {
  const least = leastGood(law, target, epsilon)
  const good = M.sets.icc(least, target)
  if (!hasManyAtoms(law)) return (n, options) => M.probability(denot(mu, target, n), good, options)
  // The learner commutes with monotone maps, so a point matters only as too low (0), good (1) or negative (2).
  const classes = [M.sets.ico(0, least), good, M.sets.ioc(target, Infinity)].map((set) => law.measure(set))
  const coarse = M.categorical(classes.map(({ value, rational }, place) => [place, rational ?? value]))
  const succeeds = M.sets.icc(M.sets.has(good, 0) ? 0 : 1, 1)
  const weights = classes.every(({ rational }) => rational) ? {} : ({ weights: 'float' } as const)
  return (n, options) => M.probability(denot(coarse, 1, n), succeeds, { ...options, ...weights })
}

/** `success` as a function of n, which shares the work between its calls. */
export const successCurve = (mu: M.Measure<number>, target: number, epsilon: M.Scalar): SuccessCurve =>
  curveOf(mu, lawOfExamples(mu), target, epsilon)

/** The probability that the threshold learned from n + 1 draws has error at most ε. */
export const success = (mu: M.Measure<number>, target: number, n: number, epsilon: M.Scalar): M.Answer =>
  successCurve(mu, target, epsilon)(n)
