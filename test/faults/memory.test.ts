import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { sampledExpectation, sampledProbability, sampledQuantile } from '../../src/inference/draws.js'
import { expectRefusal } from '../support/errors.js'
import { expectNear } from '../support/sampled.js'

const die = M.uniformInt(1, 6)
const walk = (steps: number) => M.iterate(steps, 0, (x) => M.normal(x, 1))
const shortened = (answer: M.Answer) => Number(/only (\d+) were made/.exec(answer.notes?.join() ?? '')?.[1])

describe('a sampled query', () => {
  it('keeps no large outcomes', () => {
    expectNear(
      M.probability(M.replicate(2000, die), (rolls) => rolls[0] > 3),
      0.5,
      0.02
    )
    const distinct = M.map((xs: readonly number[]) => new Set(xs))(M.replicate(1000, M.uniformInt(1, 1e6)))
    const noRepeat = Array.from({ length: 1000 }, (_, i) => 1 - i / 1e6).reduce((a, b) => a * b)
    expectNear(
      sampledProbability(distinct, (set) => set.size === 1000),
      noRepeat,
      0.02
    )
  })

  it('makes fewer runs when they are long, and says so', () => {
    const answer = sampledQuantile(walk(10_000), 0.5)
    expectNear(answer, 0, 15)
    expect(shortened(answer)).toBeLessThan(5000)
  })

  it('counts observed values and shuffled cards as work', () => {
    const zeros = M.observeAll(M.uniform(0, 1e-9), new Array<number>(120_000).fill(0))
    const observed = sampledProbability(M.tap(() => zeros)(M.bernoulli(0.5)), (heads) => heads)
    expectNear(observed, 0.5, 0.15)
    expect(shortened(observed)).toBeLessThan(500)
    const deck = M.shuffle(Array.from({ length: 20_000 }, (_, i) => i))
    expect(shortened(sampledProbability(deck, ([top]) => top < 10_000))).toBeLessThan(2000)
  })

  it('refuses when too few runs fit, and obeys n', () => {
    const long = M.map(M.vec.sum)(M.vec.iid(2e6, M.uniform(0, 1)))
    expectRefusal(() => sampledExpectation(long, (x) => x), 'budget-exceeded', 'Pass n')
    const answer = sampledExpectation(long, (x) => x, { n: 20 })
    expectNear(answer, 1e6, 1000)
    expect(answer.notes).toBeUndefined()
  })

  it('pools its blocks of runs', () => {
    const posterior = M.tap((x: number) => M.observe(M.normal(x, 1), 2.5))(M.normal(0, 2))
    const [few, many] = [1e5, 9e5].map((n) => sampledExpectation(posterior, (x) => x, { n }))
    expectNear(many, 2, 0.01)
    expect((few.upper - few.lower) / (many.upper - many.lower)).toBeCloseTo(3, 1)
  })
})

describe('a long list of masses', () => {
  it('is made of floats where its fractions would take gigabytes', () => {
    for (const long of [M.binomial(100_000, 0.001), M.negativeBinomial(1, 0.0005), M.geometric(0.0005)])
      expect(long.node.distribution.masses(0, 20_000, true)[100].exact).toBe(false)
    expect(M.probability(M.geometric(0.0005), (k) => k > 1000).value).toBeCloseTo(0.9995 ** 1001, 11)
  })
})
