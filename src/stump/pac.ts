import type { Option } from 'fp-ts/lib/Option.js'
import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { compareAnswer, proportion, thetaOf } from './error.js'
import { curveOf, pointsOf, successCurve } from './success.js'

/** Powers up to this are compared in fractions. A larger one cannot tie with a δ of any written size. */
const MAX_EXACT_POWER = 20_000

/** Lean's `complexity`: log δ / log(1 − ε) − 1. */
export const complexity = (epsilon: M.Scalar, delta: M.Scalar): number => {
  const [e, d] = [proportion('epsilon', epsilon), proportion('delta', delta)]
  const log = (x: M.Rational): number =>
    x.compare(0.5) > 0 ? Math.log1p(x.sub(1).toNumber()) : Math.log(x.toNumber())
  const draws = log(d) / log(M.ratio(1).sub(e))
  const whole = Math.round(draws)
  const isTie =
    Math.abs(draws - whole) < 1e-9 && whole <= MAX_EXACT_POWER && M.ratio(1).sub(e).pow(whole).equals(d)
  return (isTie ? whole : draws) - 1
}

/** The least index n above the complexity. It stands for n + 1 draws. */
export const sampleIndex = (epsilon: M.Scalar, delta: M.Scalar): number => {
  const bound = complexity(epsilon, delta)
  if (!(bound < Number.MAX_SAFE_INTEGER - 2))
    throw invalid('sampleIndex', 'epsilon', epsilon, 'large enough for fewer than 2^53 draws')
  const whole = Math.round(bound)
  if (Math.abs(bound - whole) > 1e-9 || whole >= MAX_EXACT_POWER) return Math.floor(bound) + 1
  // n is above the complexity just when (1 − ε)^(n + 1) < δ, which logarithms cannot decide this close.
  return M.ratio(1)
    .sub(epsilon)
    .pow(whole + 1)
    .compare(delta) < 0
    ? whole
    : whole + 1
}

/** Whether success is at least 1 − δ. A float answer that ties with it may be short by its rounding. */
const suffices = (success: M.Answer, delta: M.Rational): boolean =>
  compareAnswer(
    { ...success, value: success.value + 1e-13 * Math.min(1, 1e3 * delta.toNumber()) },
    M.ratio(1).sub(delta)
  ) >= 0

/** The least index n at which this μ succeeds with probability at least 1 − δ. */
export const leastIndex = (
  mu: M.Measure<number>,
  target: number,
  epsilon: M.Scalar,
  delta: M.Scalar
): number => {
  const successAt = successCurve(mu, target, epsilon)
  const risk = proportion('delta', delta)
  let [from, to] = [0, sampleIndex(epsilon, delta)]
  while (from < to) {
    const middle = Math.floor((from + to) / 2)
    if (suffices(successAt(middle), risk)) to = middle
    else from = middle + 1
  }
  return from
}

/** A learning problem. */
export interface PacProblem {
  /** The distribution of examples, on the non-negative reals. */
  readonly mu: M.Measure<number>
  /** The true threshold. */
  readonly target: number
  /** The error that is tolerated. */
  readonly epsilon: M.Scalar
  /** The probability of failure that is tolerated. */
  readonly delta: M.Scalar
  /** Lean's index. By default, the least that the theorem allows. */
  readonly n?: number
}

/** The theorem, checked on one problem. */
export interface PacReport {
  /** Lean's index. */
  readonly n: number
  /** n + 1. */
  readonly draws: number
  /** θ, if there is one. */
  readonly theta: Option<number>
  /** The probability that the learned threshold has error at most ε. */
  readonly success: M.Answer
  /** What the theorem promises: 1 − δ. */
  readonly bound: number
  /** Whether `success` reaches `bound`. */
  readonly holds: boolean
}

/** Lean's `choose_PAC` on one problem: the success probability beside the theorem's bound. */
export const pac = ({
  mu,
  target,
  epsilon,
  delta,
  n = sampleIndex(epsilon, delta)
}: PacProblem): PacReport => {
  const risk = proportion('delta', delta)
  const points = pointsOf(mu)
  const success = curveOf(points, target, epsilon)(n)
  const bound = M.ratio(1).sub(risk).toNumber()
  return {
    n,
    draws: n + 1,
    theta: thetaOf(points.law, target, epsilon),
    success,
    bound,
    holds: suffices(success, risk)
  }
}
