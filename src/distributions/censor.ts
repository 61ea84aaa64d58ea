import { invalid } from '../errors/checks.js'
import { marking } from '../measure/compiled.js'
import { Measure, nodeOf } from '../measure/measure.js'
import { max, min } from '../measure/real.js'
import type { Real } from '../measure/unknown.js'
import { Rational, type Scalar } from '../numeric/rational.js'

const clamping = /* @__PURE__ */ marking(
  (lo: number, hi: number) =>
    (x: unknown): Real =>
      min(max(x as Real, lo), hi)
)

/**
 * A draw from `m` that is read as `lo` if it is below that, and as `hi` if it is above. Either may be infinite. To
 * observe an end is to observe the whole tail beyond it, as for a patient who outlives a study.
 * @example
 * const seen = M.censor(M.exponential(1), 0, 2)
 * assert.equal(M.probability(seen, M.sets.point(2)).value.toFixed(4), Math.exp(-2).toFixed(4))
 */
export const censor = (m: Measure<Real>, lo: Scalar, hi: Scalar): Measure<number> => {
  const source = nodeOf(m, 'censor')
  const [least, most] = [lo, hi].map((end) => (end instanceof Rational ? end.toNumber() : end))
  if (typeof least !== 'number' || typeof most !== 'number' || !(least < most))
    throw invalid('censor', 'the pair of ends', [lo, hi], 'two plain numbers, with lo below hi')
  const f = clamping(least, most)
  return new Measure({
    kind: 'concrete',
    source: { kind: 'map', source: { kind: 'symbolic', source }, f, censors: [least, most] }
  })
}
