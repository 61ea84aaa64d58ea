import { inspect } from 'node:util'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import {
  sampledExpectation,
  sampledProbability,
  sampledQuantile,
  type SampledOptions
} from '../../src/inference/draws.js'
import { expectRefusal } from '../support/errors.js'
import { fits } from '../support/frequency.js'
import { quickly } from '../support/posterior.js'

/** Normal, with mean 2 and variance 0.8. */
const conjugate = M.tap((x: number) => M.observe(M.normal(x, 1), 2.5))(M.normal(0, 2))
const covers = ({ lower, upper }: M.Answer, truth: number) => lower <= truth && truth <= upper
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed)

describe('a posterior', () => {
  const m = pipe(
    M.Do,
    M.bind('x', () => conjugate),
    M.bind('pair', () => M.replicate(2, M.bernoulli(0.5))),
    M.bind('sky', () => M.uniformFrom(['sun', 'rain\u001b']))
  )
  const posterior = quickly(m, 'mh')

  it('names its components, prints as a table and survives JSON', () => {
    const names = ['x', 'pair[0]', 'pair[1]', "sky = 'rain\\u001b'", "sky = 'sun'"]
    expect(posterior.components.map(({ name }) => name)).toEqual(names)
    expect(inspect(posterior)).toMatch(
      /^Posterior \(sampled\) by mh: 4 chains of 800 draws\n +mean +sd.*R-hat\nx /
    )
    expect(JSON.parse(JSON.stringify(posterior)).summary.x.mean).toBe(posterior.summary(({ x }) => x).mean)
    expect(posterior.chains.flatMap(({ draws }) => draws)).toEqual(posterior.draws)
  })

  it('becomes a measure that keeps its weights', () => {
    const weighted = quickly(conjugate, 'importance')
    const hits = M.sample(weighted.toMeasure(), { n: 5000, seed: 1 }).filter((x) => x > 2).length
    expect(fits(hits, 5000, weighted.probability(M.sets.ioo(2, Infinity)).value)).toBe(true)
  })

  it('refuses a function that gives no number', () => {
    expectRefusal(() => posterior.summary(() => NaN), 'invalid-parameter', 'NaN')
    expectRefusal(() => posterior.summary(({ x }) => x).quantile(2), 'invalid-parameter', 'p is 2')
  })

  it('warns when chains settle in different modes', () => {
    const twoModes = M.tap((x: number) => M.observe(M.normal(x * x, 0.1), 25))(M.normal(0, 5))
    expect(M.infer(twoModes, { method: 'nuts', seed: 1, n: 200, chains: 12 }).warnings.join()).toContain(
      'disagree'
    )
  })

  // Fewer than 84 of 100 has probability 2e-5 at a true 95%.
  it.each(['importance', 'smc', 'mh', 'nuts'] as const)('from %s has intervals that cover', (method) => {
    const twice = M.tap((x: number) => M.observe(M.normal(x, 1), 2))(conjugate)
    const runs = seeds(100).map((seed) => M.infer(twice, { method, seed, n: 300, warmup: 60, chains: 1 }))
    expect(
      runs.filter((run) =>
        covers(
          run.expectation((x) => x),
          2
        )
      ).length
    ).toBeGreaterThan(83)
    expect(
      runs.filter((run) =>
        covers(
          run.probability((x) => x > 2),
          0.5
        )
      ).length
    ).toBeGreaterThan(83)
  })
})

describe('weighted draws', () => {
  it('give intervals that cover 95% of the time', () => {
    const runs = seeds(400).map((seed) => ({ n: 600, seed }))
    const rate = (answer: (options: SampledOptions) => M.Answer, truth: number) =>
      runs.filter((options) => covers(answer(options), truth)).length
    expect(
      fits(
        rate((options) => sampledExpectation(conjugate, (x) => x, options), 2),
        400,
        0.95
      )
    ).toBe(true)
    expect(
      fits(
        rate((options) => sampledProbability(conjugate, (x) => x > 2, options), 0.5),
        400,
        0.95
      )
    ).toBe(true)
    expect(rate((options) => sampledQuantile(conjugate, 0.5, options), 2)).toBeGreaterThan(350)
  })

  it('leave room for what no draw met', () => {
    const [m, options] = [M.normal(0, 1), { n: 1000, seed: 1 }]
    expect(sampledProbability(m, (x) => x > 9, options)).toMatchObject({
      value: 0,
      lower: 0,
      kind: 'sampled'
    })
    expect(sampledProbability(m, (x) => x > 9, options).upper).toBeGreaterThan(3 / 1000)
    expect(sampledQuantile(m, 0.9999, options).upper).toBe(Infinity)
  })

  it('put no bounds on a mean that does not exist', () => {
    const meanOf = (m: M.Measure<number>) => sampledExpectation(m, (x) => x, { n: 50_000, seed: 1 })
    expect(meanOf(M.cauchy(0, 1)).upper).toBe(Infinity)
    expect(meanOf(M.logNormal(0, 1)).upper).toBeLessThan(1.75)
  })

  it('refuse a low effective size, and name infer', () => {
    const sharp = M.tap((x: number) => M.observe(M.normal(x, 1e-4), 1))(M.normal(0, 1))
    expectRefusal(() => sampledExpectation(sharp, (x) => x, { n: 1000, seed: 1 }), 'budget-exceeded', 'infer')
  })
})

it('keeps its draws as they are, whatever a query does to them', () => {
  const posterior = M.infer(M.replicate(3, M.normal(0, 1)), { method: 'importance', seed: 1, n: 200 })
  const before = structuredClone(posterior.draws)
  const shortened = (xs: ReadonlyArray<number>) => (xs as number[]).pop() as number
  const { value } = posterior.expectation(shortened)
  posterior.probability((xs) => shortened(xs) > 0)
  posterior.summary(shortened)
  expect(posterior.draws).toEqual(before)
  expect(value).toBe(posterior.expectation((xs) => xs[2]).value)
})
