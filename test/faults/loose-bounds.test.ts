// Sampled intervals are tripled in width, which a right sampler misses less than once in a hundred million.
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectNear } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const id = (x) => x
const SMALL = { budget: 400_000, n: 20_000 }
const untilSix = M.gen(function* () {
  let rolls = 1
  while ((yield* M.uniformInt(1, 6)) !== 6) rolls++
  return rolls
})
const shifted = M.map((k) => k + 1)(M.poisson(3))
const powers = (base) => M.map((k) => base ** k)(M.geometric(0.5))

describe('a query whose bounds are too loose to use', () => {
  it.each([
    ['a mean', () => M.expectation(untilSix, id, SMALL), 6],
    [
      'a mean with a range',
      () => M.expectation(untilSix, (n) => Math.min(n, 2), { ...SMALL, range: [1, 2] }),
      11 / 6
    ],
    ['a quantile', () => M.quantile(untilSix, 0.9, SMALL), 13],
    ['a probability', () => M.probability(untilSix, (n) => n > 20, SMALL), (5 / 6) ** 20]
  ])('samples %s', (_, ask, truth) => {
    const { kind, lower, upper, notes } = ask()
    expect(kind).toBe('sampled')
    expect(Math.abs((lower + upper) / 2 - truth)).toBeLessThanOrEqual(1.5 * (upper - lower))
    expect(upper - lower).toBeLessThan(0.2 * truth)
    expect(notes.length).toBeGreaterThan(0)
  })

  it('keeps its bounds when it may not sample, or when they are tight', () => {
    expect(M.expectation(untilSix, id, { ...SMALL, sampling: false }).kind).toBe('bounded')
    const { kind, value, notes } = M.expectation(shifted, id)
    expect(kind).toBe('bounded')
    expectNear(value, 4)
    expect(notes.join()).toContain('range')
  })
})

describe('a bare number of a bounded law', () => {
  it('is refused where the unexplored mass could change it', () => {
    const loose = M.law(untilSix, SMALL)
    for (const ask of [
      () => loose.mean(),
      () => loose.variance(),
      () => loose.sf(20),
      () => loose.cdf(20),
      () => loose.mass(30),
      () => loose.quantile(0.9)
    ])
      expectRefusal(ask, 'unsupported', 'unexplored')
    expectRefusal(() => M.law(powers(2)).mean(), 'unsupported', 'may be infinite')
    expectRefusal(() => M.law(powers(1.5)).variance(), 'unsupported', 'may be infinite')
  })

  it('looks further for a mean when all that it met is one value', () => {
    let [term, tail] = [Math.exp(-1), 0]
    for (let k = 1; k < 40; k++) tail += Number(k > 17) * (term /= k)
    expectNear(M.law(M.map((k) => (k > 17 ? 1e9 : 0))(M.poisson(1))).mean() / (1e9 * tail), 1, 1e-6)
    expectNear(M.law(M.map(() => 3)(M.poisson(1))).mean(), 3)
  })

  it('is right far in a tail, and for a mean that settles slowly', () => {
    const law = M.law(M.map((k) => k + 1)(M.geometric(0.5)))
    expectNear(law.sf(200), 2 ** -200, 1e-6)
    expectNear(law.logMass(300), -300 * Math.LN2, 1e-6)
    expect([law.cdf(0), law.mass(1.5), law.quantile(0.9)]).toEqual([0, 0, 4])
    expectNear(M.law(powers(1.8)).mean(), 5, 1e-6)
    expectNear(M.law(shifted).variance(), 3)
  })
})
