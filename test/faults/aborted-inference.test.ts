// Expected means come from a formula, or from the midpoint rule on the posterior's density.
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { expectMean } from '../support/posterior.js'

const { R, sets, symbolic } = M
const id = (x: number) => x
const given = <A>(prior: M.Measure<A>, evidence: (a: A) => M.Measure<unknown>) => M.tap(evidence)(prior)

/** The mean and the mass of a density on an interval. */
const integrate = (density: (x: number) => number, from: number, to: number) => {
  const cells = 100_000
  let [mass, moment] = [0, 0]
  for (let i = 0; i < cells; i++) {
    const x = from + ((i + 0.5) * (to - from)) / cells
    mass += density(x)
    moment += x * density(x)
  }
  return { mean: moment / mass, mass: (mass * (to - from)) / cells }
}
const bell = (x: number, sd: number) => Math.exp(-0.5 * (x / sd) ** 2) / (sd * Math.sqrt(2 * Math.PI))
const threeEvents = (logRate: number) => Math.exp(3 * logRate - Math.exp(logRate)) / 6

describe.each(['mh', 'nuts'] as const)('%s', (method) => {
  const run = <A>(m: M.Measure<A>, seed = 1) => M.infer(m, { method, seed })
  const expectMeans = (m: M.Measure<M.Real>, expected: number) => {
    for (const seed of [1, 2]) expectMean(run(m, seed), (x) => x, expected)
  }

  describe('rejects a proposal', () => {
    it('whose truncation is too far out to weigh', () => {
      const model = M.gen(function* () {
        const mu = yield* symbolic(M.normal(0, 5))
        const sd = yield* symbolic(M.exponential(1))
        yield* M.observeAll(M.truncate(M.normal(mu, sd), sets.ico(0, Infinity)), [0.5, 1.2, 2, 0.8, 3])
        return mu
      })
      expectMeans(model, -0.4819659)
    })

    it('whose truncated draw is too far out to weigh, where little mass lies', () => {
      const model = M.gen(function* () {
        const sd = yield* symbolic(M.exponential(1))
        yield* symbolic(M.truncate(M.normal(-0.5, sd), sets.ico(0, Infinity)))
        return sd
      })
      expectMeans(model, 1)
    })

    it('whose rate overflows', () =>
      expectMeans(
        given(M.exponential(1), (h) => M.observe(M.poisson(Math.exp(h)), 3)),
        0.7981737
      ))

    it.each([
      ['plain', M.normal(0, 1000)],
      ['symbolic', symbolic(M.normal(0, 1000))]
    ])('from a vague %s prior, much of which overflows', (_, prior) =>
      expectMeans(
        given<M.Real>(prior, (h) => M.observe(M.poisson(R.exp(h)), 3)),
        integrate((h) => bell(h, 1000) * threeEvents(h), -20, 10).mean
      )
    )

    it('whose precision underflows to 0', () =>
      expectMeans(
        given(M.gamma(0.001, 0.001), (tau) => M.observeAll(M.normal(0, tau ** -0.5), [1, -2, 0.5, 1.5])),
        2.001 / 3.751
      ))

    it('whose score is NaN far out', () =>
      expectMeans(
        given(M.normal(0, 500), (x) => M.score(3 * x - 7 * Math.log(1 + Math.exp(x)))),
        integrate((x) => (bell(x, 500) * Math.exp(3 * x)) / (1 + Math.exp(x)) ** 7, -30, 30).mean
      ))

    it('at which the program itself throws a RangeError', () =>
      expectMeans(
        given(M.normal(0, 1000), (h) => {
          BigInt(Math.round(Math.exp(h)))
          return M.observe(M.normal(h, 1), 2)
        }),
        2 / (1 + 1e-6)
      ))

    it('that is invalid far from the posterior', () =>
      expectMeans(
        given(M.normal(0.5, 1), (p) => M.observe(M.binomial(1000, p), 400)),
        integrate((p) => bell(p - 0.5, 1) * (p / 0.4) ** 400 * ((1 - p) / 0.6) ** 600, 0, 1).mean
      ))

    it('whose truncation is empty', () =>
      expectMeans(
        given(M.exponential(0.5), (u) => M.observe(M.truncate(M.uniform(0, u), sets.icc(1, 2)), 1.9)),
        integrate((u) => Math.exp(-u / 2) / (Math.min(u, 2) - 1), 1.9, 80).mean
      ))
  })

  describe('throws where the posterior has mass', () => {
    it.each<[string, M.Measure<unknown>, string]>([
      ['a chance above 1', given(M.uniform(0, 1.2), (p) => M.observe(M.bernoulli(p), true)), 'p is'],
      ['a negative rate', given(M.normal(1, 1), (rate) => M.observe(M.poisson(rate), 0)), 'rate'],
      ['a root of a negative', given(M.normal(1, 1), (x) => M.observe(M.normal(Math.sqrt(x), 1), 1)), 'NaN'],
      ['an overflow', given(M.normal(709, 1), (h) => M.map(() => 0)(M.score(0 * Math.exp(h)))), 'NaN'],
      ['no valid run', given(M.normal(0, 1), (x) => M.observe(M.normal(x, -1), 0)), '-1']
    ])('%s', (_, model, part) => expectRefusal(() => run(model), 'invalid-parameter', part))

    it('a truncation too far out', () => {
      const model = given(M.uniform(-3000, 0), (mu) => {
        M.law(M.truncate(M.normal(mu, 1), sets.ico(0, Infinity))).cdf(1)
        return M.score(0)
      })
      expectRefusal(() => run(model), 'unsupported', 'tail')
    })

    it("the program's own error", () => {
      const model = given(M.normal(0, 1), (x) => M.score(-new Array(Math.ceil(x)).length))
      expect(() => run(model)).toThrow(RangeError)
    })
  })

  describe('finds a start far in the prior', () => {
    const above = (least: number) => integrate((u) => Math.exp(least - u) / u ** 3, least, least + 40).mean

    it.each([9.1, 91, 9100])('for a bound above %d', (largest) =>
      expectMeans(
        given(symbolic(M.exponential(1)), (u) => M.observeAll(M.uniform(0, u), [3, largest, 6])),
        above(largest)
      )
    )

    it.each([1, 1e-6, 1e6])('for a window 40 deviations down, in units of %d', (unit) =>
      expectMeans(
        given(M.normal(0, unit), (mu) => M.observe(M.uniform(mu - unit, mu + unit), -41 * unit)),
        unit * integrate((x) => Math.exp(800 - (x * x) / 2), -42, -40).mean
      )
    )

    it('for several bounds at once', () => {
      const model = given(M.replicate(3, M.exponential(1)), (us) =>
        M.traverseArray((u: number) => M.observeAll(M.uniform(0, u), [3, 30, 6]))(us)
      )
      expectMean(run(model), (us) => us[2], above(30))
    })
  })
})

describe('mh', () => {
  const run = <A>(m: M.Measure<A>) => M.infer(m, { method: 'mh', seed: 1 })

  it('rejects a switch that reads a value which has drifted into overflow', () => {
    const model = M.gen(function* () {
      const used = yield* M.bernoulli(0.5)
      const h = yield* M.normal(0, 500)
      yield* used ? M.observe(M.poisson(Math.exp(h)), 3) : M.score(-7)
      return Number(used)
    })
    const { mass } = integrate((h) => bell(h, 500) * threeEvents(h), -20, 10)
    expectMean(M.infer(model, { method: 'mh', seed: 1, n: 10_000 }), id, mass / (mass + Math.exp(-7)))
  })

  it('rejects a count that overflows', () =>
    expectMean(
      run(given(M.geometric(0.001), (k) => M.observe(M.normal(2 ** k, 1), 8))),
      (k) => Number(k === 3),
      1 / [0, 1, 2, 3, 4].reduce((sum, k) => sum + 0.999 ** (k - 3) * Math.exp(-((2 ** k - 8) ** 2) / 2), 0)
    ))

  it('rejects a run that a wild count makes too long', () => {
    const model = given(M.normal(0, 20), (h) =>
      M.flatMap(() => M.observe(M.normal(h, 0.2), 0))(M.replicate(Math.ceil(Math.exp(h)), M.of(0)))
    )
    expectMean(M.infer(model, { method: 'mh', seed: 1, budget: 1000, n: 300, warmup: 100 }), id, 0)
  })

  it.each<[string, M.Measure<unknown>]>([
    ['one face of a die', given(M.uniformInt(0, 5), (k) => M.observe(M.normal(0, k), 30))],
    ['a rare branch', given(M.bernoulli(0.02), (rare) => M.observe(M.normal(0, rare ? Infinity : 1), 1))],
    ['half of a scale', given(M.normal(0, 1), (sd) => M.observe(M.normal(0, sd), 1))]
  ])('throws for a parameter that is invalid on %s', (_, model) =>
    expectRefusal(() => run(model), 'invalid-parameter', 'sd')
  )

  it('throws for a branch that never ends', () => {
    const forever = (): M.Measure<number> => M.flatMap(forever)(M.of(0))
    const model = M.flatMap((stuck: boolean) => (stuck ? forever() : M.of(0)))(M.bernoulli(0.05))
    expectRefusal(() => M.infer(model, { method: 'mh', seed: 1, budget: 1e4 }), 'budget-exceeded')
  })

  it('finds a whole number far in the prior', () => {
    // Given k of a Poisson count's events at chance p, the rest are Poisson with rate (1 − p) × 3.
    expectMean(run(given(M.poisson(3), (n) => M.observe(M.binomial(n, 0.5), 60))), id, 61.5)
  })
})
