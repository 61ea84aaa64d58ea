import * as M from 'giry-ts'
import { text } from 'giry-ts/plot'
import { assertSamplesFrom } from 'giry-ts/testing'
import { describe, expect, it } from 'vitest'

const { sets } = M
const LINE = sets.ioo(-Infinity, Infinity)
const POSITIVE = sets.ioo(0, Infinity)

/** A built-in law, defined again as a user would. */
const rewritten = (m: M.Measure<number>, support: M.LineDefinition['support'], withCdf = false) => {
  const law = M.law(m, { weights: 'float' })
  return M.distribution({
    name: 'normal',
    support,
    logDensity: (x) => ('integers' in support ? law.logMass(x) : law.logDensity(x)),
    draw: (random) => law.quantile(random()),
    cdf: withCdf ? (x) => law.cdf(x) : undefined
  })
}

const decay = (rate: number, changes: Partial<M.LineDefinition> = {}) =>
  M.distribution({
    name: 'decay',
    support: sets.ico(0, Infinity),
    logDensity: (x) => Math.log(rate) - rate * x,
    draw: (random) => -Math.log(random()) / rate,
    ...changes
  })

/** P(K ≥ k) = k to the minus `index`. */
const powerTail = (index: number) =>
  M.distribution({
    name: 'powerTail',
    support: { integers: [1, Infinity] },
    logDensity: (k) => -index * Math.log(k) + Math.log(-Math.expm1(-index * Math.log1p(1 / k))),
    draw: (random) => Math.floor(random() ** (-1 / index))
  })

const expectCovers = (answer: M.Answer, truth: number, width = 1e-6) => {
  expect(answer.kind).toBe('numeric')
  expect(answer.lower).toBeLessThanOrEqual(truth)
  expect(answer.upper).toBeGreaterThanOrEqual(truth)
  expect(answer.upper - answer.lower).toBeLessThan(width * Math.max(1, Math.abs(truth)))
}
const FEW_DRAWS = { n: 50_000 }
const strictly = { sampling: false }

describe.for<[string, M.Measure<number>, M.LineDefinition['support']]>([
  ['normal', M.normal(3, 2), LINE],
  ['a narrow, distant normal', M.normal(1e4, 0.01), LINE],
  ['gamma with a pole', M.gamma(0.3, 2), POSITIVE],
  ['beta with two poles', M.beta(0.5, 0.5), sets.ioo(0, 1)],
  ['logNormal', M.logNormal(0, 1), POSITIVE],
  ['laplace', M.laplace(1, 3), LINE],
  ['studentT', M.studentT(5, 0, 1), LINE],
  ['poisson', M.poisson(4), { integers: [0, Infinity] }],
  ['a wide geometric', M.geometric(0.002), { integers: [0, Infinity] }]
])('%s, rewritten', ([, builtIn, support]) => {
  const [truth, own] = [M.law(builtIn), rewritten(builtIn, support)]

  it('has the same probabilities, quantiles and moments', () => {
    for (const p of [1e-3, 0.3, 0.9]) {
      const x = truth.quantile(p)
      expectCovers(M.probability(own, sets.ioc(-Infinity, x), strictly), truth.cdf(x), 1e-5)
      expectCovers(M.quantile(own, p, strictly), x, 1e-3)
    }
    expect(M.law(own).mean()).toBeCloseTo(truth.mean(), 5)
    expect(M.law(own).variance() / truth.variance()).toBeCloseTo(1, 5)
  })

  it('has closed-form probabilities, given a cdf', () => {
    const x = truth.quantile(0.3)
    const answer = M.probability(rewritten(builtIn, support, true), sets.ioo(x, Infinity))
    expect(answer.kind).toBe('closed-form')
    expect(answer.value).toBeCloseTo(truth.sf(x), 12)
  })
})

describe("a user's law", () => {
  it('has numeric means, with a cdf or without', () => {
    for (const m of [decay(2), decay(2, { cdf: (x) => 1 - Math.exp(-2 * x) })]) {
      expectCovers(
        M.expectation(M.symbolic(m), (x) => x, strictly),
        0.5
      )
      expectCovers(
        M.expectation(m, (x) => x * x, strictly),
        0.5,
        1e-4
      )
      expect(M.law(m).sf(100) / Math.exp(-200)).toBeCloseTo(1, 9)
    }
  })

  it('can be truncated, also far out', () => {
    expect(M.law(M.truncate(decay(1), sets.ico(1000, Infinity))).cdf(1001)).toBeCloseTo(1 - Math.exp(-1), 9)
    expectCovers(M.probability(M.truncate(decay(1), sets.ico(2, Infinity)), sets.icc(0, 3)), 1 - Math.exp(-1))
    expect(M.law(M.truncate(decay(1), sets.ico(2, Infinity))).mean()).toBeCloseTo(3, 7)
    const counts = M.truncate(rewritten(M.geometric(0.5), { integers: [0, Infinity] }), sets.ico(3, Infinity))
    expect(M.law(counts).mean()).toBeCloseTo(4, 9)
    expectCovers(M.probability(counts, sets.point(3)), 0.5)
  })

  it('finds a distant mode that its first draws miss', () => {
    const twoModes = decay(1, {
      logDensity: (x) => Math.log(0.999 * Math.exp(-x) + (x > 5000 ? 0.001 * Math.exp(5000 - x) : 0)),
      draw: (random) => (random() < 0.001 ? 5000 : 0) - Math.log(random())
    })
    expectCovers(M.probability(twoModes, sets.ico(100, Infinity)), 0.001, 1e-4)
  })

  it('can be folded and compared', () => {
    const most = M.map((v: M.Vec<M.Real>) => M.vec.max(v))(M.vec.iid(20, M.symbolic(decay(1))))
    expectCovers(M.probability(most, sets.icc(0, 3), strictly), (1 - Math.exp(-3)) ** 20)
    const pair = M.product(M.symbolic(decay(1)), M.symbolic(decay(3)))
    expectCovers(
      M.probability(pair, ([a, b]) => M.R.lt(a, b), strictly),
      0.25,
      1e-4
    )
  })

  it('takes no conjugate update from its name', () => {
    const model = M.gen(function* () {
      const mean = yield* M.symbolic(decay(1, { name: 'normal' }))
      yield* M.observe(M.normal(mean, 1), 1)
      return mean
    })
    expect(M.probability(model, sets.icc(0, 1), strictly).value).toBeCloseTo(0.682689492, 5)
  })

  // The tolerance is over five standard errors, so a false alarm has a chance below 1e-6.
  it.for(['importance', 'smc', 'mh', 'nuts'] as const)('is a prior and a likelihood under %s', (method) => {
    const model = M.gen(function* () {
      const rate = yield* decay(1)
      yield* M.observeAll(decay(rate), [0.5, 1.5, 1])
      return rate
    })
    const { value } = M.infer(model, { method, seed: 1, n: 6000 }).expectation((rate) => rate)
    expect(Math.abs(value - 1)).toBeLessThan(0.06)
  })

  it('can be plotted and tested', () => {
    expect(text(M.law(decay(1)))).toContain('density')
    assertSamplesFrom(M.sampler(decay(1), { seed: 1 }), decay(1), FEW_DRAWS)
    expect(() => assertSamplesFrom(M.sampler(decay(1.2), { seed: 1 }), decay(1), FEW_DRAWS)).toThrow(
      /came up/
    )
  })

  it('sums a heavy tail, and refuses a moment that may be infinite', () => {
    expectCovers(M.probability(powerTail(2), sets.ico(10, Infinity)), 0.01)
    expect(M.law(powerTail(2)).mean()).toBeCloseTo(Math.PI ** 2 / 6, 7)
    expect(() => M.law(powerTail(2)).variance()).toThrow(/may be infinite/)
    expect(() => M.law(powerTail(1)).mean()).toThrow(/may be infinite/)
    expect(() => M.law(rewritten(M.cauchy(0, 1), LINE)).mean()).toThrow(/may be infinite/)
  })

  it('may be on a list, or a short range', () => {
    const sky = M.distribution({
      name: 'sky',
      support: ['sun', 'rain'],
      logDensity: (x) => Math.log(x === 'sun' ? 0.75 : 0.25),
      draw: (random) => (random() < 0.75 ? 'sun' : 'rain')
    })
    expect(M.probability(M.replicate(2, sky), ([a, b]) => a === b).value).toBeCloseTo(0.625, 14)
    assertSamplesFrom(M.sampler(sky, { seed: 1 }), sky, FEW_DRAWS)
    const dice = M.vec.iid(2, rewritten(M.uniformInt(1, 6), { integers: [1, 6] }))
    expect(M.probability(dice, (v) => M.vec.sum(v) === 7).value).toBeCloseTo(1 / 6, 14)
  })

  it.for<[Partial<M.LineDefinition>, RegExp]>([
    [{ logDensity: (x) => -x / 2 }, /total mass of 2 /],
    [{ logDensity: () => NaN }, /logDensity\(.*\) is NaN/],
    [{ draw: () => -1 }, /a draw is -1/],
    [{ cdf: (x) => 1 - Math.exp(-2 * x) }, /agree with logDensity/],
    [{ support: sets.point(1) }, /support is/],
    [{ support: { integers: [0.5, 3] } }, /support is/],
    [{ support: { integers: [0, 3] }, draw: () => 0 }, /total mass of 1.55/]
  ])('names its fault: %#', ([changes, message]) => {
    const ask = () => M.law(decay(1, changes)).cdf(1)
    expect(ask).toThrow(message)
    expect(ask).toThrow(/^distribution\('decay'\)/)
  })
})

describe('a definition', () => {
  it('may be an instance of a class', () => {
    class Decay {
      readonly name = 'decay'
      readonly support = sets.ico(0, Infinity)
      readonly #rate = 2
      logDensity(x: number) {
        return Math.log(this.#rate) - this.#rate * x
      }
      draw(random: M.Random) {
        return -Math.log(random()) / this.#rate
      }
      cdf(x: number) {
        return -Math.expm1(-this.#rate * x)
      }
    }
    const law = M.law(M.distribution(new Decay()))
    expect(law.cdf(1)).toBeCloseTo(1 - Math.exp(-2), 12)
    expect(law.logDensity(1)).toBeCloseTo(Math.LN2 - 2, 12)
  })

  it('is told how to write an interval, if it lists two ends', () => {
    const listing = (support: number[], log: number) =>
      M.distribution({ name: 'flat', support, logDensity: () => log, draw: (random) => random() })
    const advice = 'an interval is written sets.icc(0, 1).'
    expect(() => M.enumerate(listing([0, 1], 0))).toThrow(advice)
    expect(() => M.enumerate(listing([0, 1], 1))).toThrow(advice)
    expect(() => M.sample(listing([0, 1], -Math.LN2), { n: 1, seed: 1 })).toThrow(advice)
    expect(() => M.enumerate(listing([0, Infinity], 0))).toThrow('sets.ico(0, Infinity)')
    expect(() => M.enumerate(listing([0, 1, 2], 0))).not.toThrow('interval')
  })
})
