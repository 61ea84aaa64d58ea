import { describe, expect, expectTypeOf, it } from 'vitest'
import * as M from 'giry-ts'
import { type RealHandler, Unknown } from '../../src/measure/unknown.js'
import { createRng } from '../../src/numeric/random.js'
import { expectRefusal } from '../support/errors.js'
import { call, expectClose, line } from './support.js'

const VALID: Record<string, number[]> = {
  bernoulli: [0.5],
  uniform: [0, 1],
  normal: [0, 1],
  logNormal: [0, 1],
  exponential: [1],
  gamma: [1, 1],
  inverseGamma: [1, 1],
  chiSquared: [1],
  beta: [1, 1],
  studentT: [1, 0, 1],
  cauchy: [0, 1],
  laplace: [0, 1],
  logistic: [0, 1],
  gumbel: [0, 1],
  weibull: [1, 1],
  pareto: [1, 1],
  pert: [0, 1, 2],
  triangular: [0, 1, 2],
  uniformInt: [0, 1],
  binomial: [1, 0.5],
  poisson: [1],
  geometric: [0.5],
  negativeBinomial: [1, 0.5],
  hypergeometric: [3, 2, 1],
  betaBinomial: [1, 1, 1],
  fromInterval: [1, 2]
}

describe('validation', () => {
  it.each(Object.entries(VALID))('%s refuses what is not a finite number', (name, args) => {
    for (const bad of [NaN, Infinity, -Infinity, '1', null, undefined, true, [1], 1n])
      args.forEach((_, i) =>
        expectRefusal(() => call(name, (args as unknown[]).with(i, bad)), 'invalid-parameter', name)
      )
  })

  it.each<[() => unknown, ...string[]]>([
    [() => M.bernoulli(1.1), 'p is 1.1', '[0, 1]'],
    [() => M.bernoulli(M.ratio(3, 2)), '3/2'],
    [() => M.normal(0, 0), 'sd is 0', 'dirac'],
    [() => M.uniform(2, 2), 'dirac'],
    [() => M.uniformInt(1, 0), 'hi is 0'],
    [() => M.uniformInt(0.5, 2), 'lo is 0.5'],
    [() => M.geometric(0), '(0, 1]'],
    [() => M.hypergeometric(5, 6, 1), 'successes is 6'],
    [() => M.triangular(0, 3, 2), 'mode is 3'],
    [() => M.categorical([]), 'entries'],
    [() => M.categorical([['a', 0]]), 'sum of the weights'],
    [
      () =>
        M.categorical([
          ['a', 2],
          ['b', -1]
        ]),
      'index 1 is -1'
    ],
    [() => M.categorical([0.5, 0.5] as never), '[value, weight]'],
    [() => M.uniformFrom([]), 'values'],
    [() => M.mixture([[3 as never, 1]]), 'Measure'],
    [() => M.mixture([[M.of(1), 0]]), 'sum of the weights'],
    [() => M.dirichlet([1, 0]), 'alphas[1]'],
    [() => M.multinomial(3, [0.5, NaN]), 'index 1'],
    [() => M.multivariateNormal([0, 0], [[1, 0]]), '2 by 2'],
    [
      () =>
        M.multivariateNormal(
          [0, 0],
          [
            [1, 2],
            [2, 1]
          ]
        ),
      'positive definite'
    ],
    [
      () =>
        M.multivariateNormal(
          [0, 0],
          [
            [1, 0.1],
            [0.2, 1]
          ]
        ),
      'symmetric'
    ],
    [() => M.fromInterval(-1, 2, { family: 'logNormal' }), 'low is -1'],
    [() => M.fromInterval(1, 2, { mass: 1 }), 'mass is 1']
  ])('%s', (run, ...parts) => expectRefusal(run, 'invalid-parameter', ...parts))
})

describe('undecided parameters', () => {
  const x = new (class extends Unknown {})({} as RealHandler)

  it('give a dependent node, with arrays flattened', () => {
    expect(M.normal(x, 2).node).toMatchObject({ kind: 'dependent', params: [x, 2] })
    expect(M.uniform(M.ratio(1, 2), x).node).toMatchObject({ kind: 'dependent', params: [0.5, x] })
    expect(
      M.categorical([
        ['a', x],
        ['b', 2]
      ]).node
    ).toMatchObject({ kind: 'dependent', params: [x, 2] })
    expect(M.dirichlet([x, 2]).node).toMatchObject({ kind: 'dependent', params: [x, 2] })
    expect(M.multinomial(3, [x, 2]).node).toMatchObject({ kind: 'dependent', params: [3, x, 2] })
    expect(M.multivariateNormal([x], [[2]]).node).toMatchObject({ kind: 'dependent', params: [x, 2] })
    expect(
      M.mixture([
        [M.of(1), x],
        [M.of(2), 0]
      ]).node
    ).toMatchObject({ kind: 'mixture', weights: [x] })
  })

  it('leave the others validated at once', () => {
    expectRefusal(() => M.normal(x, -1), 'invalid-parameter', 'sd is -1')
    expectRefusal(() => M.uniform(NaN, x), 'invalid-parameter', 'lo is NaN')
    expectRefusal(() => M.multivariateNormal([x], [[-1]]), 'invalid-parameter', 'positive definite')
  })
})

describe('extreme parameters', () => {
  const SIZES = [1e-100, 1e-8, 0.7, 1e7, 1e18, 1e100]
  const pairs = (first: number[], second: number[]) => first.flatMap((a) => second.map((b) => [a, b]))
  const CHANCES = [1e-100, 1e-9, 0.5, 1 - 1e-12, 1]
  const GRID: Record<string, number[][]> = {
    gamma: pairs(SIZES, [1e-30, 1e30]),
    inverseGamma: pairs(SIZES, [1e-30, 1e30]),
    beta: pairs(SIZES, SIZES),
    weibull: pairs(SIZES, [1e-30, 1e30]),
    pareto: pairs([1e-30, 1e30], SIZES),
    studentT: SIZES.map((df) => [df, 0, 1]),
    poisson: [0, ...SIZES].map((rate) => [rate]),
    geometric: CHANCES.map((p) => [p]),
    binomial: pairs([0, 1, 1e6, 2 ** 53 - 1], [0, ...CHANCES]),
    negativeBinomial: pairs(SIZES, CHANCES),
    betaBinomial: pairs([1e-8, 2, 1e18], [1e-8, 2, 1e18]).map((shapes) => [1000, ...shapes]),
    hypergeometric: [
      [0, 0, 0],
      [9, 9, 4],
      [1e15, 1, 1],
      [1e15, 1e15 - 3, 1e14],
      [1e12, 4e11, 3e11]
    ]
  }

  it.each(Object.entries(GRID))('%s keeps its tails, quantiles and draws consistent', (name, rows) => {
    const rng = createRng(name)
    for (const args of rows) {
      const law = line(call(name, args))
      for (const p of [1e-200, 1e-9, 0.3, 0.5, 0.999]) {
        const x = law.quantile(p)
        const label = `${name}(${args}) at level ${p}, x = ${x}`
        const blur = Math.abs(x) * 1e-12 + 1e-300
        expect(law.logDensity(x), label).not.toBeNaN()
        if (!Number.isFinite(x)) continue
        expect(law.cdf(x + blur), label).toBeGreaterThanOrEqual(p * (1 - 1e-9))
        expect(law.cdf(x - blur), label).toBeLessThanOrEqual(p * (1 + 1e-9))
        expectClose(law.cdf(x) + law.sf(x), 1, label)
      }
      for (let i = 0; i < 50; i++) {
        const x = law.draw(rng)
        expect(Number.isFinite(x) && x >= law.lo && x <= law.hi, `${name}(${args}) drew ${x}`).toBe(true)
      }
      expect([law.mean(), law.variance()], `${name}(${args})`).not.toContain(NaN)
    }
  })

  it('sums the tails of a long beta-binomial', () => {
    // With a = 2 and b = 1 the mass of k is proportional to k + 1.
    const n = 1e12
    for (const k of [10, 1e6, 3e11, 9e11])
      expectClose(line(M.betaBinomial(n, 2, 1)).cdf(k), ((k + 1) * (k + 2)) / ((n + 1) * (n + 2)), `${k}`)
  })
})

it('fits fromInterval to its interval', () => {
  for (const [m, name, low, high, tail] of [
    [M.fromInterval(2, 50), 'logNormal', 2, 50, 0.05],
    [M.fromInterval(-2, 50), 'normal', -2, 50, 0.05],
    [M.fromInterval(2, 50, { family: 'normal', mass: 0.5 }), 'normal', 2, 50, 0.25]
  ] as const) {
    expect(line(m).name).toBe(name)
    expectClose(line(m).cdf(low), tail)
    expectClose(line(m).sf(high), tail)
  }
})

it('keeps literal outcomes narrow', () => {
  expectTypeOf(
    M.categorical([
      ['a', 1],
      ['b', 2]
    ])
  ).toEqualTypeOf<M.Measure<'a' | 'b'>>()
  expectTypeOf(M.uniformFrom([1, 2])).toEqualTypeOf<M.Measure<1 | 2>>()
})
