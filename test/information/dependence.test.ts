'use giry'
import * as M from 'giry-ts'
import { entropy, independence, mutualInformation } from 'giry-ts/information'
import { expect, it } from 'vitest'
import { expectExact } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'
import { expectAnswer, gauss, simpson } from './support.js'

const joined = <X, Y>(input: M.Measure<X>, channel: (x: X) => M.Measure<Y>) =>
  M.gen(function* () {
    const x = yield* input
    return [x, yield* channel(x)] as const
  })

it('a normal channel carries half the log of one plus its signal-to-noise ratio', () => {
  const pairs = joined(M.normal(0, 3), (x) => M.normal(x, 1))
  expectAnswer(mutualInformation(pairs), Math.log(10) / 2)
  expect(independence(pairs).holds).toBe(false)
  expect(independence(joined(M.normal(0, 3), () => M.normal(0, 1))).holds).toBe(true)
  expectAnswer(mutualInformation(joined(M.normal(0, 1), (x) => M.of(2 * x))), Infinity)
})

it('a bit under normal noise', () => {
  const expected = simpson((y) => gauss(y) * Math.log((2 * gauss(y)) / (gauss(y) + gauss(y - 2))), -12, 12)
  expectAnswer(mutualInformation(joined(M.bernoulli(0.5), (bit) => M.normal(bit ? 2 : 0, 1))), expected)
  expect(independence(joined(M.bernoulli(0.5), () => M.normal(0, 1))).holds).toBe(true)
})

it('a bit that is erased to an atom, or shown by a density', () => {
  const erased = (bit: boolean) =>
    M.gen(function* () {
      return (yield* M.bernoulli(0.25)) ? 0 : yield* M.uniform(bit ? 1 : 3, bit ? 2 : 4)
    })
  expectAnswer(mutualInformation(joined(M.bernoulli(0.5), erased)), 0.75 * Math.LN2)
})

it('a continuous draw and a bit that depends on it', () => {
  expectAnswer(mutualInformation(joined(M.normal(0, 1), (x) => M.of(x > 0))), Math.LN2)
  expectAnswer(mutualInformation(joined(M.uniform(0, 1), (p) => M.bernoulli(p))), Math.LN2 - 0.5)
})

it('compiled arithmetic keeps its density', () => {
  const triangle = M.gen(function* () {
    return (yield* M.uniform(0, 1)) + (yield* M.uniform(0, 1))
  })
  expectAnswer(entropy(triangle), 0.5)
})

it('fractions show any dependence, with the pair that is most in excess', () => {
  const { holds, witness } = independence(joined(M.bernoulli(0.5), (x) => M.bernoulli(x ? 1e-30 : 0)))
  expect([holds, witness?.[0] === witness?.[1]]).toEqual([false, true])
  expectExact(mutualInformation(joined(M.uniformInt(1, 6), () => M.bernoulli(0.3))), '0')
})

it('other pairs of densities are shown dependent by their quartiles, or refused', () => {
  const pairs = joined(M.uniform(0, 1), (x) => M.map((noise: number) => x + noise)(M.uniform(0, 1)))
  const { holds, information } = independence(pairs)
  expect([holds, information.lower < 0.5, information.upper]).toEqual([false, true, Infinity])
  expectRefusal(() => mutualInformation(pairs), 'unsupported', 'mutualInformation', 'bins')
})

it('outcomes must be pairs', () => {
  expectRefusal(() => mutualInformation(M.of([1, 2, 3])), 'invalid-parameter', 'mutualInformation', 'pair')
})
