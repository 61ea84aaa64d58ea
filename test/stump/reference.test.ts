import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import {
  choose,
  complexity,
  denot,
  error,
  errorSet,
  leastIndex,
  pac,
  sampleIndex,
  success,
  theta
} from 'giry-ts/stump'
import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import cases from '../reference/stump.json'
import { expectClosedForm, expectCovers, expectExact, expectNear } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'
import { hasShared, sharedPath } from '../support/shared.js'

const { R, sets, vec, ratio } = M
const build = ([name, ...args]) =>
  name === 'mixture' ? M.mixture(args[0].map(([part, weight]) => [build(part), weight])) : M[name](...args)
const matches = (answer, { value, rational }) => {
  expectNear(answer.value, value)
  if (rational) expectExact(answer, rational)
  else expect(['exact', 'closed-form']).toContain(answer.kind)
}

describe.each(cases)('reference: $mu, t = $target, n = $n', (known) => {
  const mu = build(known.mu)
  it('has the law of denot', () => {
    const law = M.law(denot(mu, known.target, known.n))
    for (const point of known.denotCdf) {
      matches(law.measure(sets.ioc(-Infinity, point.x)), point)
      expectNear(law.cdf(point.x), point.value)
      if (known.mu[0] === 'uniformInt')
        matches(
          M.enumerate(denot(mu, known.target, known.n)).probability((h) => h <= point.x),
          point
        )
    }
  })
  it('has the success probability and θ', () => {
    matches(success(mu, known.target, known.n, known.epsilon), known.success)
    const found = theta(mu, known.target, known.epsilon)
    if (known.theta === null) expect(found._tag).toBe('None')
    else expectNear(found._tag === 'Some' ? found.value : NaN, known.theta)
  })
})

describe('cases that catch mistakes', () => {
  it('has no θ of mass exactly ε on a fair coin', () => {
    expect(theta(M.uniformInt(0, 1), 0.5, 0.25)).toEqual({ _tag: 'Some', value: 0 })
  })
  it('counts n + 1 draws', () => {
    expect(complexity(0.1, 0.1)).toBeCloseTo(20.854, 3)
    expect([sampleIndex(0.1, 0.1), sampleIndex(0.1, 0.05)]).toEqual([21, 28])
    const problem = { mu: M.uniform(0, 1), target: 0.5, epsilon: 0.1, delta: 0.1 }
    expect(pac(problem)).toMatchObject({ n: 21, draws: 22, bound: 0.9, holds: true })
    expect(pac({ ...problem, n: 20 }).holds).toBe(false)
    expect(leastIndex(problem.mu, 0.5, 0.1, 0.1)).toBe(21)
  })
  it('keeps the inequality strict', () => {
    expect([sampleIndex(0.5, 0.25), sampleIndex(0.1, 0.81), complexity(0.1, 0.81)]).toEqual([2, 2, 1])
    expect(leastIndex(M.uniform(0, 1), 1, 0.1, 0.81)).toBe(1)
    expect(leastIndex(M.exponential(1), 1, 0.1, 0.81)).toBe(1)
  })
  it('decides ties in rationals', () => {
    const mu = M.uniformInt(1, 100)
    expectExact(error(mu, 50, 40), '1/10')
    expectExact(success(mu, 50, 6, 0.1), String(ratio(1).sub(ratio(0.89).pow(7))))
    expect(String(errorSet(50, 60))).toBe('(50, 60]')
  })
  it('stays rational where θ is no short decimal', () => {
    expectExact(success(M.uniform(0, 7), 1.1, 3, ratio(1, 13)), String(ratio(1).sub(ratio(12, 13).pow(4))))
  })
  it('has an atom at 0 for a continuous μ', () => {
    const law = M.law(denot(M.exponential(1), 1, 21))
    expect([law.kind, law.method]).toEqual(['mixed', 'closed-form'])
    expectNear(law.mass(0), Math.exp(-22))
    expectNear(law.mean(), 0.89295, 1e-6)
  })
  it('refuses negative examples and targets', () => {
    expectRefusal(() => M.law(denot(M.normal(5, 1), 1, 3)), 'invalid-parameter', 'mu')
    expectRefusal(() => M.enumerate(denot(M.uniformInt(-1, 3), 1, 3)), 'invalid-parameter', '-1')
    expectRefusal(() => success(M.normal(5, 1), 1, 3, 0.1), 'invalid-parameter', 'mu')
    expectRefusal(() => denot(M.uniform(0, 1), -1, 3), 'invalid-parameter', 'target')
  })
  it('refuses a negative sd from every interpreter', () => {
    const broken = pipe(
      M.normal(0, 1),
      M.flatMap((x) => M.normal(0, x))
    )
    expectRefusal(() => M.probability(broken, (y) => y > 0), 'invalid-parameter', 'sd')
    expectRefusal(() => M.law(broken), 'invalid-parameter', 'sd')
    expectRefusal(() => M.sample(broken, { n: 100, seed: 1 }), 'invalid-parameter', 'sd')
  })
  it('keeps its digits at a million draws', () => {
    const miss = Math.exp(-0.999999) - Math.exp(-1)
    expectNear(
      M.law(denot(M.exponential(1), 1, 999_999)).cdf(0.999999),
      Math.exp(1e6 * Math.log1p(-miss)),
      1e-8
    )
    expectClosedForm(success(M.uniform(0, 1), 0.5, 999_999, 1e-6), -Math.expm1(1e6 * Math.log1p(-1e-6)))
  })
  it('handles an infinite support', () => {
    const hit = Math.exp(-3) * 4.5
    expectCovers(
      M.probability(denot(M.poisson(3), 3, 4), (h) => h === 3),
      'bounded',
      1 - (1 - hit) ** 5,
      1e-11
    )
    expectClosedForm(success(M.poisson(3), 3, 4, 0.1), 1 - (1 - hit) ** 5)
  })
  it('handles a million atoms', () => {
    expectExact(success(M.uniformInt(1, 1e6), 5e5, 3, 0.1), String(ratio(1).sub(ratio(0.899999).pow(4))))
  })
  it('chooses from plain examples', () => {
    expect(
      choose(
        vec.fromArray([
          [2, true],
          [5, false]
        ])
      )
    ).toBe(2)
  })
})

describe("a user's own learner", () => {
  const leastNegative = (mu, draws, isPositive) =>
    pipe(
      vec.iid(draws, M.symbolic(mu)),
      M.map((v) => vec.min(vec.map(v, (x) => (isPositive(x) ? 1000 : x)))),
      M.concrete
    )
  it('is exact for 459 draws', () => {
    const answer = M.probability(
      leastNegative(M.uniformInt(1, 100), 459, (x) => x <= 50),
      (h) => h > 52
    )
    expectExact(answer, String(ratio(0.98).pow(459)))
  })
  it('has a closed form over Real, as a fold, a monoid or a running maximum', () => {
    const x = M.symbolic(M.exponential(1))
    const miss = 1 - Math.exp(-1) + Math.exp(-1.2)
    expectClosedForm(
      M.probability(
        leastNegative(M.exponential(1), 22, (x) => R.le(x, 1)),
        sets.ioo(1.2, Infinity)
      ),
      miss ** 22
    )
    const byMonoid = M.map((v) => vec.foldMap(v, { empty: 0, concat: R.max }, (y) => (R.le(y, 1) ? y : 0)))(
      vec.iid(22, x)
    )
    const running = M.iterate(22, 0, (best) => M.map((y) => (R.le(y, 1) ? R.max(best, y) : best))(x))
    for (const learner of [byMonoid, running])
      expectClosedForm(M.probability(learner, sets.icc(0, 0.9)), 0.41975313575878603)
  })
  it('is sampled or refused with plain <=', () => {
    const learner = leastNegative(M.exponential(1), 22, (x) => x <= 1)
    expectRefusal(() => M.law(learner), 'unsupported', 'R.le')
    const answer = M.probability(learner, sets.ioo(1.2, Infinity), { n: 20_000 })
    expect(answer.kind).toBe('sampled')
    // Five standard errors: a false alarm in under one run in a million.
    expect(Math.abs(answer.value - (1 - Math.exp(-1) + Math.exp(-1.2)) ** 22)).toBeLessThan(5 * 0.003)
  })
})

describe.skipIf(!hasShared)('iris', () => {
  it('succeeds with probability 1 − (62/75)^29', () => {
    const rows = readFileSync(sharedPath('data/iris.csv'), 'utf8').trim().split('\n').slice(1)
    const mu = M.uniformFrom(rows.map((row) => Number(row.split(',')[2])))
    expectExact(success(mu, 2.5, 28, 0.1), String(ratio(1).sub(ratio(62, 75).pow(29))))
  })
})
