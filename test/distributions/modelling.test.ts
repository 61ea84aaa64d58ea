// Halves, links, ordered categories, censoring, ordered vectors and correlation matrices, against their formulas.
import * as M from 'giry-ts'
import { assertSamplesFrom } from 'giry-ts/testing'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { expectMean, quickly } from '../support/posterior.js'
import { open } from './support.js'

const logDensity = (m: M.Measure<unknown>, x: unknown) => open(m).distribution.logDensity(x as never)
const logistic = (x: number) => 1 / (1 + Math.exp(-x))
const unit = M.law(M.normal(0, 1))

/** Within five standard errors: a right sampler fails on one seed in a million. */
const expectSampleMean = <A>(m: M.Measure<A>, f: (a: A) => number, mean: number) => {
  const xs = M.sample(m, { n: 10_000, seed: 1 }).map(f)
  const error = Math.sqrt(xs.reduce((sum, x) => sum + (x - mean) ** 2, 0)) / xs.length
  expect(Math.abs(xs.reduce((a, b) => a + b) / xs.length - mean)).toBeLessThan(5 * error)
}

it('has the halves of the normal and Cauchy laws', () => {
  const [normal, cauchy] = [M.law(M.halfNormal(2)), M.law(M.halfCauchy(2))]
  expect(normal.cdf(2)).toBeCloseTo(0.682689492137086, 12)
  expect(normal.mean()).toBeCloseTo(1.595769121605731, 12)
  expect(normal.variance()).toBeCloseTo(4 - 8 / Math.PI, 12)
  expect(cauchy.quantile(0.5)).toBeCloseTo(2, 12)
  expect(logDensity(M.halfCauchy(2), 2)).toBeCloseTo(-Math.log(2 * Math.PI), 12)
  expectRefusal(() => M.halfNormal(-1), 'invalid-parameter', 'halfNormal', 'sd')
})

it('keeps the digits of a link far out', () => {
  expect([logDensity(M.bernoulliLogit(800), false), logDensity(M.poissonLog(-800), 1)]).toEqual([-800, -800])
  expect(M.probability(M.bernoulliLogit(1), (x) => x).value).toBeCloseTo(logistic(1), 14)
  expect(logDensity(M.poissonLog(Math.log(3)), 2)).toBeCloseTo(Math.log(4.5) - 3, 12)
  expect(logDensity(M.orderedLogistic(100, [0, 1]), 1)).toBeCloseTo(-100 + Math.log(Math.E - 1), 12)
  expectRefusal(() => M.poissonLog(1000), 'invalid-parameter', 'poissonLog')
  expectRefusal(() => M.bernoulliLogit(NaN), 'invalid-parameter', 'bernoulliLogit')
})

it('counts the cuts below a logistic draw', () => {
  const masses = [logistic(-1.5), logistic(1.5) - logistic(-1.5), logistic(-1.5)]
  const m = M.orderedLogistic(0.5, [-1, 2])
  masses.forEach((mass, k) => expect(M.probability(m, (x) => x === k).value).toBeCloseTo(mass, 14))
  expectRefusal(() => M.orderedLogistic(0, [2, 1]), 'invalid-parameter', 'rising')
})

it.for([M.halfNormal(2), M.halfCauchy(2), M.poissonLog(1), M.orderedLogistic(0.5, [-1, 0, 2])])(
  'draws from its own law: %#',
  (m) => assertSamplesFrom(M.sampler(m, { seed: 1 }), m)
)

describe('censor', () => {
  it('moves the tails to the ends', () => {
    const law = M.law(M.censor(M.normal(0, 1), -1, 2))
    expect([law.cdf(-1.001), law.cdf(2)]).toEqual([0, 1])
    expect(law.cdf(-1)).toBeCloseTo(0.158655253931457, 12)
    expect(M.probability(M.censor(M.poisson(1), 0, 2), (k) => k === 2).value).toBeCloseTo(1 - 2 / Math.E, 9)
    expectRefusal(() => M.censor(M.normal(0, 1), 2, 1), 'invalid-parameter', 'censor')
  })

  // Two events in a time of 1 + 0.5 + 2 + 2 make a gamma(2, 1) prior gamma(4, 6.5).
  const survival = M.tap((rate: M.Real) => M.observeAll(M.censor(M.exponential(rate), 0, 2), [1, 2, 0.5, 2]))(
    M.symbolic(M.gamma(2, 1))
  )

  it.for(['importance', 'smc', 'mh', 'nuts'] as const)('is observed under %s', (method) =>
    expectMean(quickly(survival, method), (rate) => rate, 4 / 6.5)
  )

  it('is observed exactly', () => expect(M.expectation(M.concrete(survival)).value).toBeCloseTo(4 / 6.5, 6))
})

describe('ordered', () => {
  /** With X ~ normal(gap, 1) below Y ~ normal(0, 1), Y − X is a normal cut at 0, and X + Y is independent of it. */
  const pair = (gap: number) => M.ordered([M.normal(gap, 1), M.normal(0, 1)])
  const logChance = (gap: number) => Math.log(unit.cdf(-gap / Math.SQRT2))
  const meanOfFirst = (gap: number) =>
    gap - Math.exp((-gap * gap) / 4 - logChance(gap)) / (2 * Math.sqrt(Math.PI))

  it.for([-3, 0, 1, 9])('is two normal draws given that they rise, with means %d and 0', (gap) => {
    const expected = logDensity(M.normal(gap, 1), 0.2) + logDensity(M.normal(0, 1), 0.5) - logChance(gap)
    expect(logDensity(pair(gap), [0.2, 0.5])).toBeCloseTo(expected, 5)
    expect(logDensity(pair(gap), [0.5, 0.2])).toBe(-Infinity)
    expectSampleMean(pair(gap), ([x]) => x, meanOfFirst(gap))
  })

  it('draws many members that rarely rise by chance', () => {
    // The first gap of rising exponential draws has the sum of their rates.
    const rates = [1, 2, 3, 4, 5, 6, 7]
    expectSampleMean(M.ordered(rates.map((rate) => M.exponential(rate))), ([x]) => x, 1 / 28)
  })

  it.for(['mh', 'nuts'] as const)('is drawn under %s, between the ends of its members', (method) => {
    expectMean(quickly(M.symbolicArray(pair(1)), method), ([x]) => x, meanOfFirst(1))
    expectMean(
      quickly(M.symbolicArray(M.ordered([M.uniform(0, 2), M.uniform(-1, 1)])), method),
      ([x]) => x,
      1 / 3
    )
  })

  it('refuses what is not continuous, or never rises', () => {
    expectRefusal(() => M.ordered([M.poisson(1), M.poisson(2)]), 'invalid-parameter', 'continuous')
    expectRefusal(
      () => M.sample(M.ordered([M.uniform(2, 3), M.uniform(0, 1)]), { n: 1, seed: 1 }),
      'impossible-evidence',
      'ordered'
    )
  })
})

describe('lkj', () => {
  it('is flat at eta = 1, over matrices whose volume is π² / 2', () => {
    const rows = (a: number, b: number, c: number) => [
      [1, a, b],
      [a, 1, c],
      [b, c, 1]
    ]
    expect(logDensity(M.lkj(3, 1), rows(0.1, 0.5, -0.2))).toBeCloseTo(-Math.log(Math.PI ** 2 / 2), 12)
    expect(logDensity(M.lkj(3, 1), rows(0.9, 0.9, -0.9))).toBe(-Infinity)
    expect(
      logDensity(M.lkj(2, 2), [
        [1, 0.5],
        [0.5, 1]
      ])
    ).toBeCloseTo(Math.log(0.75 * 0.75), 12)
    expectRefusal(() => M.lkj(3, 0), 'invalid-parameter', 'eta')
  })

  // Each correlation has the variance 1 / (2 eta + dimension − 1).
  it.for([
    [1, 0],
    [3, 0],
    [3, 2]
  ])('gives the entry [%d][%d] its variance', ([i, j]) => {
    expectSampleMean(M.lkj(4, 2), (rows) => rows[i][j] ** 2, 1 / 7)
    for (const method of ['mh', 'nuts'] as const)
      expectMean(quickly(M.symbolicArray(M.lkj(4, 2)), method), (rows) => M.R.pow(rows[j][i], 2), 1 / 7)
  })
})
