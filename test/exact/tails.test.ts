'use giry'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectCovers, expectExact, expectNear, fractions } from '../support/answers.js'

const tails = M.geometric(0.5)
const bounded = (holds: (n: number) => boolean) =>
  M.gen(function* () {
    const n = yield* tails
    yield* M.condition(holds(n))
    return n
  })

describe('a condition that bounds an infinite draw', () => {
  it('makes the answer exact', () => {
    const want = { 0: '4/7', 1: '2/7', 2: '1/7' }
    expect(fractions(M.enumerate(bounded((n) => n < 3)))).toEqual(want)
    expect(fractions(M.enumerate(bounded((n) => 2 * n + 1 <= 5)))).toEqual(want)
    expect(fractions(M.enumerate(M.filter((n: number) => n < 3)(tails)))).toEqual(want)
    expectExact(M.expectation(bounded((n) => n === 1 || n === 2)), '4/3')
  })

  it('may lie beyond the tolerance', () => {
    const total = M.ratio(2).sub(M.ratio(0.5).pow(200))
    expectExact(
      M.probability(
        bounded((n) => n <= 200),
        (n) => n === 0
      ),
      String(M.ratio(1).div(total))
    )
  })

  it('may be on a sum of draws, in do-notation', () => {
    const pair = pipe(
      M.Do,
      M.bind('a', () => tails),
      M.bind('b', () => tails),
      M.tap(({ a, b }) => M.condition(a + b === 20))
    )
    expectExact(
      M.probability(pair, ({ a }) => a < 7),
      '1/3'
    )
  })

  it('gives a closed form where the masses are no fractions', () => {
    const answer = M.expectation(M.filter((n: number) => n <= 2)(M.poisson(3)))
    expect(answer.kind).toBe('closed-form')
    expectNear(answer.value, (3 + 9) / (1 + 3 + 4.5))
  })
})

describe('the tail of an infinite draw', () => {
  it('is exact under a cap or a threshold', () => {
    expectExact(
      M.probability(tails, (n) => n > 3),
      '1/16'
    )
    expectExact(
      M.expectation(tails, (n) => Math.min(n, 2)),
      '3/4'
    )
  })

  it('stays bounded where its values differ', () => {
    expectCovers(
      M.probability(tails, (n) => n % 2 === 0),
      'bounded',
      2 / 3,
      1e-11
    )
    expect(M.enumerate(bounded((n) => n > 3)).kind).toBe('bounded')
    expect(M.enumerate(M.map((n: number) => () => n)(tails)).kind).toBe('bounded')
  })

  it('is not taken to equal another, nor to differ from it', () => {
    const two = M.replicate(2, tails)
    const events: Array<(pair: ReadonlyArray<number>) => boolean> = [
      ([a, b]) => a === b,
      ([a, b]) => a - b === 0,
      ([a, b]) => M.sameOutcome(a, b),
      ([a, b]) => [a].includes(b),
      (pair) => new Set(pair).size === 1,
      (pair) => M.vec.distinct(M.vec.fromArray(pair)) === 1
    ]
    for (const event of events) expectCovers(M.probability(two, event), 'bounded', 1 / 3, 1e-11)
    expectCovers(
      M.probability(M.vec.iid(2, tails), (v) => M.vec.distinct(v) === 1),
      'bounded',
      1 / 3,
      1e-11
    )
  })

  it('may hold an observed value', () => {
    const shifted = M.map((n: number) => n + 1)(tails)
    const m = M.tap((b: boolean) => M.observe(b ? shifted : tails, 20))(M.bernoulli(0.5))
    expectNear(M.probability(m, (b) => b).value, 2 / 3, 1e-9)
  })
})
