import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectCovers, expectExact, expectNear } from '../support/answers.js'

const { R, ratio, sets, vec } = M
const EXACT = { sampling: false }
const unit = M.symbolic(M.uniform(0, 1))
const wait = M.symbolic(M.exponential(1))
const range = (v) => R.sub(vec.max(v), vec.min(v))
const rangeOf = (n, m) => M.map(range)(vec.iid(n, m))

it('has the range of uniforms in closed form, at any length', () => {
  expectExact(
    M.probability(rangeOf(5, unit), (r) => R.le(r, 0.5)),
    '3/16'
  )
  expectExact(
    M.expectation(rangeOf(9, M.symbolic(M.uniform(2, 7))), (r) => r),
    '4'
  )
  expectExact(
    M.probability(rangeOf(1, unit), (r) => r === 0),
    '1'
  )
  for (const n of [1e3, 1e6, 1e9]) {
    const answer = M.probability(rangeOf(n, unit), (r) => R.ge(R.sub(1, r), 2 / n), EXACT)
    expect(['exact', 'closed-form']).toContain(answer.kind)
    expectNear(answer.value, Math.exp((n - 1) * Math.log1p(-2 / n)) * (3 - 2 / n))
    expectNear(M.law(rangeOf(n, unit)).mean(), (n - 1) / (n + 1))
  }
})

it('has the distance between any two of them', () => {
  const spread = (v) => R.sub(vec.orderStatistic(v, 75), vec.orderStatistic(v, 25))
  expectExact(M.expectation(vec.iid(99, unit), spread), '1/2')
  const lead = (v) => R.sub(...vec.highest(v, 2))
  expectExact(
    M.probability(vec.iid(10, unit), (v) => R.gt(lead(v), 0.1)),
    String(ratio(0.9).pow(10))
  )
})

/** The tightest interval around the positive examples, and the mass of the target that it leaves out. */
const errorOfLearner = (n, draw, [from, to], cdf, hasPositive = vec.some) =>
  M.map((examples) => {
    if (!hasPositive(examples, ([, label]) => label)) return R.sub(cdf(to), cdf(from))
    const lo = vec.min(vec.map(examples, ([x, label]) => (label ? x : Infinity)))
    const hi = vec.max(vec.map(examples, ([x, label]) => (label ? x : -Infinity)))
    return R.add(R.sub(cdf(lo), cdf(from)), R.sub(cdf(to), cdf(hi)))
  })(vec.iid(n, M.map((x) => [x, R.ge(x, from) && R.le(x, to)])(draw)))

/** Below the mass of the target, the error is two of the gaps between n uniforms. */
const success = (n, epsilon) => 1 - Math.exp((n - 1) * Math.log1p(-epsilon)) * (1 + (n - 1) * epsilon)

it('solves the tightest-interval learner', () => {
  const error = (n, hasPositive) => errorOfLearner(n, unit, [0.25, 0.75], (x) => x, hasPositive)
  const byCount = (v, isPositive) => vec.count(v, isPositive) > 0
  for (const hasPositive of [vec.some, byCount]) {
    expectExact(
      M.probability(error(4, hasPositive), (e) => R.le(e, 0.1)),
      '523/10000'
    )
    // With one positive example or none, the whole target is missed.
    expectExact(
      M.probability(error(4, hasPositive), (e) => R.eq(e, 0.5)),
      '5/16'
    )
  }
  for (const n of [1, 2, 50, 1e4, 1e7]) {
    const epsilon = Math.min(0.25, 3 / n)
    expect(M.probability(error(n), sets.icc(0, epsilon), EXACT).value).toBeCloseTo(success(n, epsilon), 10)
  }
})

it('solves it on any continuous law, to nine digits', () => {
  for (const n of [3, 40, 1e5]) {
    const error = errorOfLearner(n, wait, [0.5, 2], (x) => R.sub(1, R.exp(R.neg(x))))
    expectCovers(
      M.probability(error, (e) => R.le(e, 1 / n), EXACT),
      'numeric',
      success(n, 1 / n),
      1e-9
    )
  }
})

it('integrates the range of other laws', () => {
  for (const n of [2, 30, 1e6]) {
    const t = Math.log(n) + 0.5
    const truth = Math.exp((n - 1) * Math.log1p(-Math.exp(-t)))
    expectCovers(
      M.probability(rangeOf(n, wait), (r) => R.le(r, t), EXACT),
      'numeric',
      truth,
      1e-9
    )
  }
  const law = M.law(rangeOf(3, wait))
  expectNear(law.density(1), 2 * (1 - Math.exp(-1)) * Math.exp(-1), 1e-9)
  expectNear(law.quantile(0.25), Math.LN2, 1e-8)
  const normals = rangeOf(3, M.symbolic(M.normal(0, 1)))
  expectCovers(
    M.expectation(normals, (r) => r, EXACT),
    'numeric',
    3 / Math.sqrt(Math.PI),
    1e-8
  )
})

it('has their sum and their ratio', () => {
  const middle = (v) => R.div(R.add(vec.min(v), vec.max(v)), 2)
  expectCovers(
    M.probability(vec.iid(20, unit), (v) => R.le(middle(v), 0.48), EXACT),
    'numeric',
    0.96 ** 20 / 2,
    1e-9
  )
  const share = (v) => R.div(vec.min(v), vec.max(v))
  expectCovers(
    M.probability(vec.iid(6, unit), (v) => R.gt(share(v), 0.3), EXACT),
    'numeric',
    0.7 ** 5,
    1e-9
  )
})

it('can compare the two, and then subtract them', () => {
  const guarded = (v) => {
    const [lo, hi] = [vec.min(v), vec.max(v)]
    return R.lt(lo, hi) ? R.sub(hi, lo) : -1
  }
  expectExact(M.expectation(vec.iid(99, unit), guarded), '49/50')
})

it('gives no closed form that ignores what else the path knows', () => {
  const both = (v) => {
    const [lo, hi] = [vec.min(v), vec.max(v)]
    return R.lt(lo, 0.01) && R.lt(R.sub(hi, lo), 0.98)
  }
  // The seed is fixed, and five standard errors would be passed once in a million seeds.
  const answer = M.probability(vec.iid(100, unit), both, { n: 20_000 })
  expect(Math.abs(answer.value - 0.98 ** 99)).toBeLessThan(5 * 0.0025)
})
