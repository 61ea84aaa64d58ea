import * as M from '../index.js'
import { answerOf, around, type Bounds, exactly, notingUnbounded, sum, weakest } from './answers.js'
import { allOf, overOneDenominator } from './arithmetic.js'
import { countsOf } from './comparison.js'
import { type OnLine, onLine, slackOf } from './gaps.js'
import { integral } from './integral.js'
import { FAMILY_CUT_OFF, hasUnknownTail } from './parts.js'
import type { Integrand } from './quadrature.js'

const asFraction = (both: OnLine): M.Rational | undefined => {
  const counts = countsOf(both)
  const written = counts && allOf(both.points.map(M.writtenRatio))
  if (!counts || !written) return undefined
  const { numerators: places, denominator } = overOneDenominator(written)
  let [gap, area] = [0n, 0n]
  for (let i = 0; i + 1 < places.length; i++) {
    gap += counts.p[i] - counts.q[i]
    area += (gap < 0n ? -gap : gap) * (places[i + 1] - places[i])
  }
  return M.Rational.of(area, denominator * counts.denominator)
}

const areaUnder = (f: Integrand, { mesh, points }: OnLine): Bounds => {
  if (mesh) return integral(mesh, f)
  const steps = points.slice(1).map((next, i) => f(points[i]).map((y) => y * next - y * points[i]))
  return around(sum(steps.map(([area]) => area)), sum(steps.map(([, noise]) => noise)))
}

/**
 * The Wasserstein distance of order 1, or earth mover's distance: the least mean distance that the mass of `a` must
 * move to become `b`. It is the area between their distribution functions, and may be infinite.
 * @example
 * const { wasserstein } = await import('giry-ts/information')
 * assert.equal(String(wasserstein(M.uniformInt(1, 6), M.of(3)).rational), '3/2')
 */
export const wasserstein = (
  a: M.Measure<M.Real>,
  b: M.Measure<M.Real>,
  options: M.ExactOptions = {}
): M.Answer => {
  const both = onLine('wasserstein', a, b, options)
  const fraction = asFraction(both)
  if (fraction) return exactly(fraction)
  const isOpen = hasUnknownTail(both.a) || hasUnknownTail(both.b)
  const slack = isOpen ? slackOf(both) : 0
  const area = areaUnder((x) => {
    const [gap, noise] = both.gap(x)
    return [Math.max(0, Math.abs(gap) - slack), noise]
  }, both)
  return notingUnbounded(
    answerOf(
      isOpen ? { ...area, upper: Infinity } : area,
      (both.a.family ?? both.b.family) ? weakest(both, FAMILY_CUT_OFF) : both
    ),
    area.value === Infinity
      ? 'The area grows without slowing as far out as it was followed, so it is taken to be infinite.'
      : 'The mass that was not followed may lie any distance away, so there is no upper bound.'
  )
}
