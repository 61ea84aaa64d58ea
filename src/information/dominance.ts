import * as M from '../index.js'
import { answerOf, exactly } from './answers.js'
import { greatest, spacingAt } from './arithmetic.js'
import { countsOf } from './comparison.js'
import { failureInTails, UNSEEN_TAIL } from './far-tails.js'
import { type OnLine, onLine, slackOf } from './gaps.js'
import { peaksOf, sightingOf, surely, survey } from './peaks.js'
import type { Integrand } from './quadrature.js'
import { isZero } from './verdict.js'

/** Whether one program is at least as likely as another to exceed every threshold. */
export interface Dominance {
  /** Whether it is. */
  readonly holds: boolean
  /** The most by which the second program is likelier to exceed a threshold. */
  readonly gap: M.Answer
  /** That threshold, if dominance fails. */
  readonly witness?: number
}

interface Widest {
  readonly gap: M.Answer
  readonly x: number
  /** Whether the gap is surely above 0. */
  readonly isPositive: boolean
}

/** The greatest value of F − G, or with a `sign` of −1 that of G − F. */
const widestGap = (both: OnLine, sign: 1 | -1): Widest => {
  const { points, mesh } = both
  const counts = countsOf(both)
  if (counts) {
    let [gap, widest, x] = [0n, 0n, points[0]]
    points.forEach((point, i) => {
      gap += BigInt(sign) * (counts.p[i] - counts.q[i])
      if (gap > widest) [widest, x] = [gap, point]
    })
    return { gap: exactly(M.Rational.of(widest, counts.denominator)), x, isPositive: widest > 0n }
  }
  const f: Integrand = (x) => {
    const [gap, noise] = both.gap(x)
    return [sign * gap, noise]
  }
  const atNodes = mesh ? survey(mesh, f) : []
  const seen = [
    { x: -Infinity, value: 0, noise: 0 },
    ...points.flatMap((x) => (mesh ? [x - spacingAt(x), x] : [x])).map((x) => sightingOf(f, x)),
    ...(mesh ? peaksOf(mesh, f, atNodes) : [])
  ]
  const best = greatest(seen, surely)
  const upper = [...seen, ...atNodes].reduce(
    (most, { value, noise }) => Math.max(most, value + noise),
    UNSEEN_TAIL
  )
  const bounds = { value: best.value, lower: surely(best) - slackOf(both), upper: upper + slackOf(both) }
  return { gap: answerOf(bounds, both, 0, 1), x: best.x, isPositive: bounds.lower > 0 }
}

/**
 * Whether `a` dominates `b` to the first order: P(a > x) ≥ P(b > x) for every x. Every increasing function then has a
 * mean under `a` that is at least its mean under `b`.
 * @example
 * const { stochasticDominance } = await import('giry-ts/information')
 * assert.ok(stochasticDominance(M.uniformInt(1, 8), M.uniformInt(1, 6)).holds)
 */
export const stochasticDominance = (
  a: M.Measure<M.Real>,
  b: M.Measure<M.Real>,
  options: M.ExactOptions = {}
): Dominance => {
  const both = onLine('stochasticDominance', a, b, options)
  const { gap, x, isPositive } = widestGap(both, 1)
  if (isPositive) return { holds: false, gap, witness: x }
  const farOut = gap.rational ? undefined : failureInTails(both.a, both.b)
  if (farOut !== undefined) return { holds: false, gap, witness: farOut }
  return { holds: isZero('stochasticDominance', 'the widest gap', gap, 0), gap }
}

/** The Kolmogorov distance: the most by which two distribution functions differ. */
export const kolmogorov = (
  a: M.Measure<M.Real>,
  b: M.Measure<M.Real>,
  options: M.ExactOptions = {}
): M.Answer => {
  const both = onLine('kolmogorov', a, b, options)
  const [over, under] = [widestGap(both, 1).gap, widestGap(both, -1).gap]
  if (over.rational && under.rational) return over.rational.compare(under.rational) >= 0 ? over : under
  const wider = over.value >= under.value ? over : under
  return { ...wider, lower: Math.max(over.lower, under.lower), upper: Math.max(over.upper, under.upper) }
}
