import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'

// Sampled figures are held to five standard errors, or twice their 95% interval: a false alarm in under 1e-4 of seeds.
const holds = ({ value, lower, upper }, truth) =>
  value - 2 * (value - lower) <= truth && truth <= value + 2 * (upper - value)
/** A normal law with variance 5, which is only sampled. */
const opaque = M.map((xs: readonly number[]) => xs.reduce((a, b) => a + b))(M.replicate(5, M.normal(0, 1)))
const Z_95 = 1.6448536269514722
const bell = (z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)

describe('describe', () => {
  it('is exact or closed form where the law is, and prints as a table', () => {
    const die = M.describe(M.uniformInt(1, 6), { quantiles: [0.9, 0.5] })
    expect([String(die.mean.rational), die.sd.kind]).toEqual(['7/2', 'closed-form'])
    expect(die.sd.value).toBeCloseTo(Math.sqrt(35 / 12), 14)
    expect(
      String(die)
        .split('\n')
        .map((line) => line.split(/ +/))
    ).toEqual([
      ['mean', '3.5', 'exact'],
      ['sd', '1.70783', 'closed-form'],
      ['90%', '6', 'exact'],
      ['50%', '3', 'exact']
    ])
    expect(M.describe(M.pareto(1, 1.5)).sd.value).toBe(Infinity)
  })

  it('does not call an integrated spread closed form', () => {
    const { sd } = M.describe(M.map((x: number) => x * x)(M.uniform(0, 1)))
    expect([sd.kind, holds(sd, Math.sqrt(4 / 45))]).toEqual(['numeric', true])
  })

  it('samples once for all its figures', () => {
    let runs = 0
    const counted = M.map((x: number) => (runs++, x))(opaque)
    M.expectation(counted)
    const once = runs
    const { mean, sd, quantiles } = M.describe(counted, { quantiles: [0.05, 0.5, 0.95] })
    expect(runs - once).toBeLessThan(1.1 * once)
    const truths = [0, 1, -Z_95, 0, Z_95].map((x) => x * Math.sqrt(5))
    expect([mean, sd, ...quantiles].map((answer, i) => holds(answer, truths[i]))).toEqual(Array(5).fill(true))
    expect(holds(sd, 1.02 * Math.sqrt(5))).toBe(false)
  })
})

describe('expectedShortfall', () => {
  it('splits an atom, in either tail', () => {
    const loss = M.categorical([
      [0, 0.9],
      [10, 0.08],
      [100, 0.02]
    ])
    expect(String(M.expectedShortfall(loss, 0.95).rational)).toBe('46')
    expect(String(M.expectedShortfall(loss, 0.95, { tail: 'lower' }).rational)).toBe('10/19')
  })

  it('follows the formulas for continuous laws', () => {
    expect(M.expectedShortfall(M.exponential(2), 0.99).value).toBeCloseTo((1 + Math.log(100)) / 2, 9)
    expect(M.expectedShortfall(M.normal(1, 2), 0.05, { tail: 'lower' }).value).toBeCloseTo(
      1 - 40 * bell(Z_95),
      8
    )
    expect(M.expectedShortfall(M.pareto(1, 0.9), 0.5).value).toBe(Infinity)
    const sampled = M.expectedShortfall(opaque, 0.95)
    expect([sampled.kind, holds(sampled, 20 * Math.sqrt(5) * bell(Z_95))]).toEqual(['sampled', true])
    expect(holds(sampled, 21 * Math.sqrt(5) * bell(Z_95))).toBe(false)
  })
})

describe('pert', () => {
  it('is a stretched beta law', () => {
    // Its shapes are 2 and 4, so P(X > x) is (1 − s)⁴ (1 + 4s) at the share s of the width.
    const law = M.law(M.pert(10, 12, 18))
    expect([law.mean(), law.variance(), law.density(14)]).toEqual(
      [38 / 3, 128 / 63, 1.25 / 8].map((x) => expect.closeTo(x, 12))
    )
    for (const x of [10.001, 13, 17.999]) {
      const share = (x - 10) / 8
      expect(law.sf(x) / ((1 - share) ** 4 * (1 + 4 * share))).toBeCloseTo(1, 9)
    }
    expect(law.quantile(1 - 3 / 16)).toBeCloseTo(14, 10)
  })
})

describe('gaussianCopula', () => {
  it('keeps the marginals, and joins them as normal variables are', () => {
    const spike = M.mixture([
      [M.dirac(0), 0.5],
      [M.uniform(1, 2), 0.5]
    ])
    const draws = M.sample(M.gaussianCopula(0.5, [M.exponential(1), spike, M.uniformInt(1, 2)]), {
      n: 20_000,
      seed: 1
    })
    const share = (event) => draws.filter(event).length / 20_000
    expect(Math.abs(share(([a]) => a > 2) - Math.exp(-2))).toBeLessThan(0.012)
    // Two normal variables are both below their medians with chance 1/4 + asin(ρ) / 2π.
    expect(Math.abs(share(([a, b]) => a < Math.LN2 && b === 0) - 1 / 3)).toBeLessThan(0.017)
    expect(Math.abs(share(([, b, c]) => b === 0 && c === 1) - 1 / 3)).toBeLessThan(0.017)
  })

  it('refuses what is no correlation', () => {
    const three = Array(3).fill(M.normal(0, 1))
    expect(() => M.gaussianCopula(-0.9, three)).toThrow(/no variables can have these correlations/)
    expect(() =>
      M.gaussianCopula(
        [
          [2, 0],
          [0, 1]
        ],
        three.slice(1)
      )
    ).toThrow(/1 on its diagonal/)
  })
})

describe('sensitivity', () => {
  it('credits a skewed input with the variance of its tail', () => {
    const inputs = M.product(M.logNormal(0, 2), M.normal(0, 1))
    expect(M.sensitivity(inputs, ([skewed, noise]) => skewed + noise).drivers[0].share).toBeGreaterThan(0.98)
  })

  it('gives the shares of variance of a sum, also where an effect is not monotone', () => {
    const inputs = M.gen(function* () {
      const [idle, bowl, slope] = yield* M.replicate(3, M.normal(0, 1))
      const flag = yield* M.bernoulli(0.05)
      return { idle, bowl, slope, flag, fixed: 1, total: bowl ** 2 + 2 * slope + 5 * Number(flag) }
    })
    const { drivers } = M.sensitivity(inputs, ({ total }) => total)
    const variances = { slope: 4, bowl: 2, flag: 25 * 0.05 * 0.95, idle: 0 }
    expect(drivers.map(({ name }) => name)).toEqual(Object.keys(variances))
    for (const { name, share } of drivers)
      expect(Math.abs(share - variances[name] / 7.1875)).toBeLessThan(0.03)
    const [slope, bowl, flag] = drivers
    expect(Math.abs(slope.high - slope.low - 4 * 1.755)).toBeLessThan(0.3)
    expect(Math.abs(bowl.correlation)).toBeLessThan(0.04)
    expect(Math.abs(flag.high - flag.low - 5)).toBeLessThan(0.4)
  })
})
