import { pipe } from 'fp-ts/lib/function.js'
import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { assertProbability, assertSameLaw } from 'giry-ts/testing'
import { expectRefusal } from '../support/errors.js'

const die = M.uniformInt(1, 6)
const unit = M.uniform(0, 1)
const forever = M.loop(0, () => M.of({ _tag: 'Left', left: 0 } as const))

describe('assertSameLaw', () => {
  const negLog = (u) => M.R.neg(M.R.log(u))
  const sum = (a, b) =>
    pipe(
      M.product(a, b),
      M.map(([x, y]) => M.R.add(x, y))
    )

  it.each([
    ['records in any key order', M.of({ a: 1, b: 2 }), M.of({ b: 2, a: 1 })],
    ['a conditioned measure', M.filter((x: number) => x < 4)(die), M.uniformInt(1, 3)],
    ['infinite supports', sum(M.poisson(1), M.poisson(2)), M.poisson(3)],
    [
      'a support too large to list',
      M.uniformInt(1, 1e12),
      M.truncate(M.uniformInt(0, 1e12), M.sets.ioo(0, Infinity))
    ],
    ['a closed form', M.map(negLog)(M.symbolic(unit)), M.exponential(1)],
    ['a plain function of a draw', M.map(negLog)(unit), M.exponential(1)],
    [
      'a mixed law',
      M.map((x) => M.R.min(x, 1))(M.symbolic(M.uniform(0, 2))),
      M.mixture([
        [unit, 1],
        [M.of(1), 1]
      ])
    ],
    ['a comparison of draws', M.map((x: number) => x < 0.25)(unit), M.bernoulli(0.25)]
  ])('passes %s', (_, a, b) => expect(() => assertSameLaw<unknown>(a, b)).not.toThrow())

  it.each([
    ['the outcome 1 has probability 1/6 (exact)', die, M.uniformInt(1, 5)],
    ['the outcome', M.bernoulli(0.5), M.bernoulli(M.ratio(1, 2).add(1e-30))],
    ['the outcome', M.of(1), M.of('1')],
    ['the outcome', M.poisson(3), M.poisson(3.0001)],
    ['the set (-Infinity', M.normal(0, 1), M.normal(0, 1.0001)],
    [
      'the set {0.5}',
      unit,
      M.mixture([
        [unit, 1e6],
        [M.of(0.5), 1]
      ])
    ],
    ['the set', M.map((x: number) => x * x)(unit), unit],
    ['the set', M.normal(0, 1), M.truncate(M.normal(0, 1), M.sets.icc(-5, 5))]
  ])('names %s', (words, a, b) => expect(() => assertSameLaw<unknown>(a, b)).toThrow(words))

  it('allows a tolerance', () => {
    assertSameLaw(M.binomial(1000, 0.003), M.poisson(3), { tolerance: 1e-3 })
    expect(() => assertSameLaw(M.binomial(1000, 0.003), M.poisson(3), { tolerance: 1e-5 })).toThrow('outcome')
  })

  it('does not pass what it cannot decide', () => {
    const halfLost = M.mixture<unknown>([
      [M.of('done'), 1],
      [forever, 1]
    ])
    expectRefusal(() => assertSameLaw(halfLost, M.of('done')), 'unsupported', 'too vague')
    expectRefusal(() => assertSameLaw(M.product(unit, unit), M.product(unit, unit)), 'unsupported')
    expectRefusal(() => assertSameLaw(die, 3 as never), 'invalid-parameter', 'assertSameLaw')
  })
})

describe('assertProbability', () => {
  const isSix = (face: number) => face === 6

  it('decides ties in fractions', () => {
    expect(assertProbability(die, isSix, { equals: 1 / 6, atLeast: M.ratio(1, 6), atMost: 1 / 6 }).kind).toBe(
      'exact'
    )
    expect(() => assertProbability(die, isSix, { atLeast: M.ratio(1, 6).add(1e-30) })).toThrow('not at least')
    expect(() => assertProbability(die, isSix, { atMost: 0 })).toThrow('1/6 (exact), which is not at most 0')
    expect(() => assertProbability(die, isSix, { equals: 0.1667 })).toThrow('not equal to')
    assertProbability(die, isSix, { equals: 0.1667, tolerance: 1e-4 })
    assertProbability(die, isSix, { equals: 1 - 5 / 6 })
  })

  it('holds a small probability to its own size', () => {
    const far = M.sets.ioo(50, Infinity)
    assertProbability(M.exponential(1), far, { equals: Math.exp(-50) })
    expect(() => assertProbability(M.exponential(1), far, { equals: Math.exp(-51) })).toThrow('not equal')
  })

  it('passes an interval only if all of it meets the claim', () => {
    const halfLost = M.mixture<unknown>([
      [M.of(6), 1],
      [forever, 1]
    ])
    assertProbability(halfLost, (x) => x === 6, { atLeast: 0.5, sampling: false })
    expect(() => assertProbability(halfLost, (x) => x === 6, { atMost: 0.6, sampling: false })).toThrow(
      'not certainly'
    )

    const five = M.replicate(5, unit)
    const firstIsLeast = (xs: ReadonlyArray<number>) => xs[0] === Math.min(...xs)
    expect(assertProbability(five, firstIsLeast, { equals: 0.2, tolerance: 0.02, n: 20_000 }).kind).toBe(
      'sampled'
    )
    expect(() => assertProbability(five, firstIsLeast, { equals: 0.2, n: 20_000 })).toThrow('sampled, from')
  })

  it('refuses a claim that says nothing or is no probability', () => {
    for (const claim of [{}, undefined, { atLeast: NaN }, { atMost: 95 }, { equals: 0.5, tolerance: -1 }])
      expectRefusal(() => assertProbability(die, isSix, claim), 'invalid-parameter', 'assertProbability')
  })
})
