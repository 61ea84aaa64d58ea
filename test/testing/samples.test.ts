import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { assertSamplesFrom } from 'giry-ts/testing'
import { createRng } from '../../src/numeric/random.js'
import { expectRefusal } from '../support/errors.js'

// Fewer than 50 checks at 1e-6 each: right samplers fail this file with probability under 5e-5.
const OPTIONS = { n: 50_000 }
const stream = (seed: number) => {
  const rng = createRng(seed)
  return () => rng.unit()
}

describe("users' own random code", () => {
  const shuffled = (unit: () => number, reach: (i: number) => number) => () => {
    const cards = [...'abcd']
    for (let i = 3; i >= 0; i--) {
      const j = Math.floor(unit() * reach(i))
      ;[cards[i], cards[j]] = [cards[j], cards[i]]
    }
    return cards
  }

  it('passes Fisher-Yates, and names an order that the naive shuffle gets wrong', () => {
    const fair = M.shuffle([...'abcd'])
    assertSamplesFrom(
      shuffled(stream(1), (i) => i + 1),
      fair,
      OPTIONS
    )
    expect(() =>
      assertSamplesFrom(
        shuffled(stream(1), () => 4),
        fair,
        OPTIONS
      )
    ).toThrow(/the outcome \[.*came up too/)
  })

  it('catches a byte modulo 6 with the default number of draws', () => {
    const unit = stream(2)
    expect(() => assertSamplesFrom(() => Math.floor(unit() * 256) % 6, M.uniformInt(0, 5))).toThrow(
      /the outcome [45] came up too rarely/
    )
  })

  const capped = M.concrete(M.map((x: M.Real) => M.R.min(x, 2))(M.symbolic(M.exponential(1))))
  it.each([
    ['continuous', M.exponential(1), (u, rate) => -Math.log(u) / rate],
    ['mixed', capped, (u, rate) => Math.min(2, -Math.log(u) / rate)],
    ['infinite', M.geometric(1 - Math.exp(-1)), (u, rate) => Math.floor(-Math.log(u) / rate)],
    ['opaque', M.map(Math.sqrt)(M.uniform(0, 1)), (u, rate) => u ** (rate / 2)],
    ['boolean', M.bernoulli(0.5), (u, rate) => u * rate < 0.5]
  ])('tells right from a tenth off, for a law that is %s', (_, m, draw) => {
    const unit = stream(3)
    assertSamplesFrom<unknown>(() => draw(unit(), 1), m, OPTIONS)
    expect(() => assertSamplesFrom<unknown>(() => draw(unit(), 1.1), m, OPTIONS)).toThrow('came up too')
  })

  it('catches a missing atom, and a value outside the support', () => {
    const unit = stream(4)
    expect(() => assertSamplesFrom(() => Math.min(1.999999, -Math.log(unit())), capped, OPTIONS)).toThrow(
      'came up too'
    )
    for (const value of [0, 2.5, NaN, '3', undefined])
      expect(() => assertSamplesFrom<unknown>(() => value, M.uniformInt(1, 6))).toThrow('outside the support')
  })

  it('raises no more false alarms than it states', () => {
    const unit = stream(5)
    const alarms = Array.from({ length: 300 }).filter(() => {
      try {
        return assertSamplesFrom(() => Math.ceil(unit() * 6), M.uniformInt(1, 6), { n: 300, falseAlarm: 0.1 })
      } catch {
        return true
      }
    })
    // More than 60 of 300 has probability under 1e-6 at a rate of 0.1.
    expect(alarms.length).toBeLessThanOrEqual(60)
  })

  it('refuses bad arguments', () => {
    expectRefusal(() => assertSamplesFrom(3 as never, M.of(3)), 'invalid-parameter', 'draw')
    expectRefusal(() => assertSamplesFrom(() => 3, M.of(3), { n: 0 }), 'invalid-parameter', 'n')
    expectRefusal(
      () => assertSamplesFrom(() => 3, M.of(3), { falseAlarm: 1 }),
      'invalid-parameter',
      'falseAlarm'
    )
  })
})

describe("the library's samplers", () => {
  const many = Array.from({ length: 500 }, (_, i) => [`item ${i}`, 1 + (i % 17) ** 2] as const)
  const at = (i: number) => M.map((xs: ReadonlyArray<number>) => xs[i])
  const dirichlet = M.dirichlet([0.3, 2, 5])
  const multinomial = M.multinomial(1000, [0.2, 0.3, 0.5])
  const normals = M.multivariateNormal(
    [1, -2],
    [
      [4, -3],
      [-3, 9]
    ]
  )
  const itself = (name: string, m) => [name, m, m] as const

  it.each([
    itself('bernoulli', M.bernoulli(0.3)),
    itself('a rare bernoulli', M.bernoulli(M.ratio(1, 1000))),
    itself(
      'a small categorical',
      M.categorical([
        ['a', 1],
        ['b', 0],
        ['c', 7],
        ['a', 2]
      ])
    ),
    itself('a large categorical', M.categorical(many)),
    itself('uniformFrom', M.uniformFrom([1, 2, 2, 3.5, 3.5, 3.5, -1])),
    itself('multinomial', M.multinomial(5, [0.2, 0.3, 0.5])),
    itself('shuffle', M.shuffle([1, 2, 2, 3, 4])),
    itself(
      'mixture',
      M.mixture([
        [M.of(0), 3],
        [M.gamma(2, 1), 5],
        [M.poisson(4), 2]
      ])
    ),
    ['the first count of a multinomial', at(0)(multinomial), M.binomial(1000, 0.2)],
    ['the last count of a multinomial', at(2)(multinomial), M.binomial(1000, 0.5)],
    ['the first share of a dirichlet', at(0)(dirichlet), M.beta(0.3, 7)],
    ['the last share of a dirichlet', at(2)(dirichlet), M.beta(5, 2.3)],
    ['the first coordinate of a multivariateNormal', at(0)(normals), M.normal(1, 2)],
    ['the last coordinate of a multivariateNormal', at(1)(normals), M.normal(-2, 3)],
    ['the sum of a multivariateNormal', M.map(([x, y]) => x + y)(normals), M.normal(-1, Math.sqrt(7))]
  ])('draws %s', (seed, drawn, expected) =>
    expect(() => assertSamplesFrom(M.sampler(drawn, { seed }), expected, OPTIONS)).not.toThrow()
  )
})
