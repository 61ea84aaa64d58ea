'use giry'
import * as M from 'giry-ts'
import { compare, logLikelihood, loo, observed, predictive, priorPredictive, toCsv } from 'giry-ts/bayes'
import { describe, expect, it } from 'vitest'
import { smoothTail } from '../../src/inference/diagnostics/pareto.js'
import { leaveEachOut } from '../../src/bayes/leave-out.js'
import reference from './arviz.json'
import { logLikelihoods } from './cases.js'

const sum = (xs) => xs.reduce((a, b) => a + b, 0)
const logNormal = (x, mean, sd) => -(((x - mean) / sd) ** 2) / 2 - Math.log(sd * Math.sqrt(2 * Math.PI))

const ys = [0.3, -1.2, 0.8, 1.9, 0.1, -0.4, 1.1, 0.6, 2.2, -0.7, 0.9, 0.2]
/** The mean is left out of the outcome, so nothing can be read from that. */
const located = (data, sd = 1, shown = (mu) => 2 * mu) =>
  M.gen(function* () {
    const mu = yield* M.normal(0, 1)
    yield* M.observeAll(M.normal(mu, sd), data, { name: 'y' })
    return shown(mu)
  })
/** The conjugate predictive density of each value, given the others. */
const exactLoo = (data, sd) =>
  data.map((y) => {
    const precision = 1 + (data.length - 1) / sd ** 2
    return logNormal(y, (sum(data) - y) / sd ** 2 / precision, Math.sqrt(sd ** 2 + 1 / precision))
  })

const METHODS = ['nuts', 'mh', 'importance', 'smc', 'laplace', 'variational'] as const

describe.each(METHODS)('a posterior by %s', (method) => {
  const posterior = M.infer(located(ys), { method, seed: 1, ...(method === 'smc' && { n: 4000 }) })

  it('has the log likelihood of each value at each draw', () => {
    const rows = logLikelihood(posterior)
    expect(rows).toHaveLength(posterior.draws.length)
    const errors = rows.flatMap((row, i) =>
      ys.map((y, j) => row[j] - logNormal(y, posterior.draws[i] / 2, 1))
    )
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-10)
    expect(observed(posterior)).toEqual(ys)
  })

  // Each tolerance is five standard errors or more, for a false alarm in under 1e-5 of seeds.
  it('leaves each value out as the formula does', () => {
    const { elpd, pLoo, warnings } = loo(posterior)
    expect(Math.abs(elpd - sum(exactLoo(ys, 1)))).toBeLessThan(0.35)
    // Without leaving anything out, the estimate would fail.
    expect(pLoo).toBeGreaterThan(0.6)
    expect(warnings).toEqual([])
  })

  it('predicts with the spread of the noise and of the mean', () => {
    const data = predictive<number>(posterior)
    const centre = sum(ys) / 13
    expect(Math.abs(M.expectation(data, (y) => sum(y) / 12).value - centre)).toBeLessThan(0.07)
    const spread = M.expectation(data, (y) => (sum(y) / 12 - centre) ** 2).value
    expect(Math.abs(spread - (1 / 12 + 1 / 13))).toBeLessThan(0.035)
  })
})

describe('observations', () => {
  const mixed = (shown) =>
    M.gen(function* () {
      const mu = yield* M.normal(0, 1)
      const isWide = yield* M.bernoulli(0.5)
      yield* M.observe(M.normal(mu, isWide ? 3 : 1), 2.5, { name: 'reading' })
      yield* M.observe(M.bernoulli(isWide ? 0.8 : 0.3), true, { name: 'flag' })
      return shown(mu, isWide)
    })

  it.for(['nuts', 'smc'] as const)('follow the finite draws of the outcome under %s', (method) => {
    const posterior = M.infer(
      mixed((mu, isWide) => ({ mu, isWide })),
      { method, seed: 2, n: 200 }
    )
    const expected = posterior.draws.map(({ mu, isWide }) =>
      expect.closeTo(logNormal(2.5, mu, isWide ? 3 : 1), 9)
    )
    expect(logLikelihood(posterior, { name: 'reading' }).flat()).toEqual(expected)
  })

  it('draw back a finite draw that the outcome leaves out', () => {
    const flags = logLikelihood(
      M.infer(
        mixed((mu) => mu),
        { method: 'nuts', seed: 3 }
      ),
      { name: 'flag' }
    ).flat()
    const [wide, narrow] = [
      0.8 * Math.exp(logNormal(2.5, 0, Math.sqrt(10))),
      0.3 * Math.exp(logNormal(2.5, 0, Math.SQRT2))
    ]
    expect(Math.abs(flags.filter((log) => log > -1).length / 4000 - wide / (wide + narrow))).toBeLessThan(
      0.04
    )
  })

  it.for([
    ['a recording', (mu) => 1 + 0 * mu],
    ['plain runs, where the model branches', (mu) => (mu > 0.5 ? 2 : 1)]
  ] as const)('of a large model come from %s', ([, sdOf]) => {
    const data = Array.from({ length: 600 }, (_, i) => ys[i % 12])
    const model = M.gen(function* () {
      const mu = yield* M.normal(0, 1)
      yield* M.observe(M.normal(mu, 3), 0)
      yield* M.observeAll(M.normal(mu / 100, sdOf(mu)), data, { name: 'y' })
      return mu
    })
    const posterior = M.infer(model, { method: 'nuts', seed: 1, n: 250 })
    const errors = logLikelihood(posterior, { name: 'y' }).map((row, i) => {
      const mu = posterior.draws[i]
      return Math.max(...data.map((y, j) => Math.abs(row[j] - logNormal(y, mu / 100, sdOf(mu)))))
    })
    expect(Math.max(...errors)).toBeLessThan(1e-10)
  })

  it('are replayed with particles that change their objects', () => {
    const walk = M.flatMap((state: { at: number }) =>
      M.iterate(3, state, (s) =>
        M.flatMap((step: number) => M.map(() => s)(M.observe(M.normal((s.at += step), 1), 1)))(M.normal(0, 1))
      )
    )(M.map((at: number) => ({ at }))(M.normal(0, 1)))
    const posterior = M.infer(walk, { method: 'smc', seed: 1, n: 100 })
    expect(logLikelihood(posterior).map((row) => row[2])).toEqual(
      posterior.draws.map(({ at }) => expect.closeTo(logNormal(1, at, 1), 9))
    )
  })

  it('are refused by a wrong name, once the data have changed, and without a model', () => {
    const data = [...ys]
    const options = { method: 'nuts', seed: 1, n: 50 } as const
    const posteriors = [M.infer(located(data), options), M.infer(located(data), { ...options, method: 'mh' })]
    expect(() => loo(posteriors[0], { name: 'x' })).toThrow(
      /no observation is named 'x'. The names are \['y'\]/
    )
    data[0] = 5
    for (const posterior of posteriors) expect(() => loo(posterior)).toThrow(/have changed since/)
    const one = { ...options, chains: 1 }
    expect(() => loo(M.mergeParts([M.inferPart(located(ys), one, 0)], one))).toThrow(/knows its model/)
  })
})

describe('the prior predictive', () => {
  it('draws in the place of observations, through loops, mixtures and conditions', () => {
    const flips = (p) =>
      M.iterate(2, p, () => M.map(() => p)(M.observe(M.bernoulli(p), true, { name: 'flip' })))
    const model = M.gen(function* () {
      const p = yield* M.mixture([
        [flips(0.2), 1],
        [flips(0.6), 3],
        [flips(1), 1]
      ])
      yield* M.condition(p < 1)
      yield* M.observe(M.normal(p, 1), 100)
    })
    const both = M.probability(priorPredictive(model, { name: 'flip' }), ([a, b]) => a === true && b === true)
    expect(String(both.rational)).toBe('7/25')
    expect(M.sample(priorPredictive(model), { n: 1, seed: 1 })[0]).toHaveLength(3)
  })
})

describe('Pareto smoothing', () => {
  // arviz.py wrote the reference.
  it('agrees with ArviZ, for light tails and heavy ones', () => {
    const rows = logLikelihoods()
    const found = leaveEachOut(rows, new Float64Array(rows.length).fill(-Math.log(rows.length)))
    expect(found.map(({ elpd }) => elpd)).toEqual(reference.elpd.map((x) => expect.closeTo(x, 8)))
    expect(found.map(({ paretoK }) => paretoK)).toEqual(reference.paretoK.map((x) => expect.closeTo(x, 8)))
  })

  it('takes equal weights for harmless, and a few giants for hopeless', () => {
    expect(smoothTail(new Float64Array(1000))).toBe(0)
    expect(smoothTail(new Float64Array(1000).fill(9, 0, 2))).toBe(Infinity)
  })

  it('flags an outlier', () => {
    const { warnings } = loo(M.infer(located([0.1, -0.2, 14]), { method: 'nuts', seed: 1 }))
    expect(warnings.join()).toMatch(/Pareto k is above 0.70 .* places \[.*2\]/)
  })
})

describe('compare', () => {
  const fit = (data, sd) => M.infer(located(data, sd), { method: 'nuts', seed: 1 })

  it('ranks models, with the error of their difference', () => {
    const [best, other] = compare({ wide: fit(ys, 4), right: fit(ys, 1) })
    const differences = exactLoo(ys, 4).map((elpd, i) => elpd - exactLoo(ys, 1)[i])
    const error = Math.sqrt((12 / 11) * sum(differences.map((d) => (d - sum(differences) / 12) ** 2)))
    expect([best.name, best.difference, other.name]).toEqual(['right', 0, 'wide'])
    expect(Math.abs(other.difference - sum(differences))).toBeLessThan(0.3)
    expect(Math.abs(other.differenceSe - error)).toBeLessThan(0.15)
  })

  it('refuses models of different data', () => {
    expect(() => compare({ a: fit(ys, 1), b: fit(ys.map(Math.exp), 1) })).toThrow(/Observe the same values/)
  })
})

describe('toCsv', () => {
  const table = (text) =>
    text
      .trim()
      .split('\n')
      .filter((line) => line[0] !== '#')
      .map((line) => line.split(','))

  it("has a file for each chain, with Stan's names and order, and every digit", () => {
    const shown = (mu) => ({
      grid: [
        [mu, 1],
        [2, 3]
      ],
      rows: [{ 'a,"b': 4 }],
      '=SUM(A1)': 5,
      a_b: 6,
      a: { b: 7 },
      wide: Array(300).fill(mu)
    })
    const posterior = M.infer(located(ys, 1, shown), { method: 'nuts', seed: 1, n: 20, chains: 2 })
    const files = toCsv(posterior).map(table)
    expect(files.map(({ length }) => length)).toEqual([21, 21])
    const [header, first] = files[1]
    expect(header.slice(0, 15).join()).toBe(
      'lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__,grid.1.1,grid.2.1,grid.1.2,grid.2.2,rows_a_b.1,SUM_A1,a_b,a_b_2'
    )
    expect(header.at(-1)).toBe('wide.300')
    const mu = posterior.chains[1].draws[0].wide[0]
    expect(first.slice(7, 11).map(Number)).toEqual([mu, 2, 1, 3])
    expect(Number(first[0])).toBeCloseTo(logNormal(mu, 0, 1) + sum(ys.map((y) => logNormal(y, mu, 1))), 9)
  })

  it('resamples weighted draws', () => {
    const posterior = M.infer(located(ys), { method: 'importance', seed: 1 })
    const values = table(toCsv(posterior)[0])
      .slice(1)
      .map(([, value]) => Number(value))
    expect(sum(values) / values.length).toBeCloseTo(posterior.summary((x) => x).mean, 1)
  })
})
