import { pipe } from 'fp-ts/lib/function.js'
import { invalid } from '../errors/checks.js'
import * as M from '../index.js'

/** A point with its label. */
export type Example<X extends M.Real = M.Real> = readonly [point: X, positive: boolean]

/** Refuses a threshold that is not a non-negative real. */
export const threshold = (name: string, value: number): number => {
  if (typeof value === 'number' && value >= 0 && value < Infinity) return value
  throw invalid('stump', name, value, 'a finite number of at least 0')
}

const nonNegative = <X extends M.Real>(x: X): X => {
  if (M.R.ge(x, 0)) return x
  throw invalid(
    'stump',
    'a draw from mu',
    typeof x === 'number' ? x : 'negative',
    'at least 0: truncate mu to sets.ico(0, Infinity)'
  )
}

/** Lean's `label`: a point is positive if it is at most the target. */
export const label = (target: number): (<X extends M.Real>(x: X) => Example<X>) => {
  threshold('the target', target)
  return (x) => [x, M.R.le(nonNegative(x), target)]
}

/** Lean's `label_sample`: labels each draw. */
export const labelSample = (target: number): (<X extends M.Real>(points: M.Vec<X>) => M.Vec<Example<X>>) => {
  const labelled = label(target)
  return (points) => M.vec.map(points, labelled)
}

/** Lean's `filter`: a positive example becomes its point, and a negative one becomes 0. */
export const filter = <X extends M.Real>(examples: M.Vec<Example<X>>): M.Vec<X | 0> =>
  M.vec.map(examples, ([x, positive]) => (positive ? x : 0))

/**
 * Lean's `choose`: the largest positively labelled point, or 0 without one.
 * @example
 * const { choose } = await import('giry-ts/stump')
 * assert.equal(choose(M.vec.fromArray([[2, true], [5, false]])), 2)
 */
export const choose = <X extends M.Real>(examples: M.Vec<Example<X>>): X extends number ? number : M.Real =>
  M.vec.max(filter(examples)) as X extends number ? number : M.Real

/** Lean's `denot`: the law of the threshold learned from n + 1 draws. */
export const denot = (mu: M.Measure<number>, target: number, n: number): M.Measure<number> => {
  const sample = M.vec.probMeasure(n, M.symbolic(mu))
  const labelled = labelSample(target)
  return pipe(
    M.Do,
    M.bind('points', () => sample),
    M.let('examples', ({ points }) => labelled(points)),
    M.map(({ examples }) => choose(examples)),
    M.concrete
  )
}
