import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectExact, expectNear, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, ratio, vec } = M
const d = (sides) => M.uniformInt(1, sides)
const ranks = Array.from({ length: 52 }, (_, card) => 2 + (card % 13))
const deck = ranks.map((rank, card) => ({ rank, suit: 'SHDC'[Math.floor(card / 13)] }))
const total = (xs) => xs.reduce((a, b) => a + b)
const EXACT = { sampling: false }

it('has the published odds of cards and dice', () => {
  expectExact(
    M.probability(vec.deal(5, ranks), (hand) => vec.longestRun(hand) === 5),
    '192/54145'
  )
  expectExact(
    M.probability(vec.deal(7, ranks), (hand) => vec.matches(hand).join() === '3,2,1,1'),
    '3168/128639'
  )
  expectExact(
    M.probability(vec.iid(10, d(10)), (v) => vec.matches(v).join('') === '2221111'),
    '11907/62500'
  )
  const pool = vec.independent([4, 6, 6, 8, 8, 10, 12, 20].map(d))
  expectExact(
    M.expectation(pool, (v) => total(vec.highest(v, 3))),
    '10602879/409600'
  )
  // A bridge hand has no honour once in 1,828 deals, and 4-4-3-2 is its commonest shape.
  expectExact(
    M.probability(vec.deal(13, deck), (v) => vec.every(v, ({ rank }) => rank < 10)),
    String(ratio(347373600, 635013559600))
  )
  const shape = (hand) => vec.matches(vec.map(hand, ({ suit }) => suit))
  expectExact(
    M.probability(vec.deal(13, deck), (v) => shape(v).join('') === '4432'),
    String(ratio(136852887600, 635013559600))
  )
})

it('counts the hands of poker from their ranks and suits', () => {
  const category = (hand) => {
    const counts = vec.counts(vec.map(hand, ({ rank }) => rank))
    if (counts.length < 5) return `${counts.length} ranks`
    const isStraight = counts[4][0] - counts[0][0] === 4 || (counts[3][0] === 5 && counts[4][0] === 14)
    return `${isStraight} ${vec.distinct(vec.map(hand, ({ suit }) => suit)) === 1}`
  }
  const hands = {
    '2 ranks': 624 + 3744,
    '3 ranks': 54912 + 123552,
    '4 ranks': 1098240,
    'true true': 40,
    'true false': 10200,
    'false true': 5108,
    'false false': 1302540
  }
  expect(fractions(M.enumerate(M.map(category)(vec.deal(5, deck))))).toEqual(
    Object.fromEntries(Object.entries(hands).map(([name, count]) => [name, String(ratio(count, 2598960))]))
  )
})

it('compares two pools die by die', () => {
  const losses = M.map(([attack, defence]) => {
    const best = vec.highest(attack, 2)
    return vec.highest(defence, 2).filter((face, i) => best[i] > face).length
  })(M.product(vec.iid(3, d(6)), vec.independent([d(6), d(6)])))
  expect(fractions(M.enumerate(losses))).toEqual({ 0: '2275/7776', 1: '2611/7776', 2: '1445/3888' })
})

it('solves the birthday problem however it is asked', () => {
  const people = vec.iid(23, d(365))
  const apart = Array.from({ length: 23 }, (_, i) => ratio(365 - i, 365)).reduce((a, b) => a.mul(b))
  const questions = [
    (v) => vec.distinct(v) === 23,
    (v) => vec.matches(v)[0] === 1,
    (v) => vec.matches(v).length === 23,
    (v) => vec.matches(v).every((count) => count === 1),
    (v) => Math.max(...vec.matches(v)) === 1,
    (v) => vec.matches(v).reverse().pop() === 1
  ]
  for (const isApart of questions) expectExact(M.probability(people, isApart), String(apart))
  expectExact(
    M.probability(M.map(vec.matches)(people), ([most]) => most === 1),
    String(apart)
  )
  const later = M.gen(function* () {
    const matches = vec.matches(yield* people)
    return (yield* M.bernoulli(0.5)) && matches[0] === 1
  })
  expectExact(M.probability(later, Boolean), String(apart.div(2)))
})

it('decides only the counts of a long vector that are read', () => {
  const load = M.expectation(vec.iid(100, d(100)), (v) => {
    const [most] = vec.matches(v)
    return most
  })
  expect(load.kind).toBe('exact')
  expectNear(load.value, 4.2325952388)
  const rolls = vec.iid(
    14,
    M.categorical([
      [1, 1],
      [2, 1],
      [3, 2],
      [4, 3]
    ])
  )
  const byCounts = (v) => [1, 2, 3, 4].map((face) => vec.count(v, (x) => x === face)).sort((a, b) => b - a)
  const second = (read) => fractions(M.enumerate(M.map((v) => `${read(v)[1] ?? 0} ${read(v)[0]}`)(rolls)))
  expect(second(vec.matches)).toEqual(second(byCounts))
  expectNear(M.expectation(vec.iid(1000, d(200)), vec.distinct, EXACT).value, 200 * (1 - 0.995 ** 1000))
})

it('takes a median and a sum of large mixed pools', () => {
  const pool = vec.independent(Array.from({ length: 60 }, (_, i) => d(i % 2 ? 4 : 6)))
  expectExact(M.expectation(pool, vec.sum), '180')
  const low = M.map(([a, b]) => a + b)(M.product(M.binomial(30, 1 / 2), M.binomial(30, 1 / 3)))
  expectExact(
    M.probability(pool, (v) => vec.orderStatistic(v, 30) <= 2),
    String(M.probability(low, (n) => n >= 30).rational)
  )
})

it('folds continuous elements, by listing a mixed pool of them', () => {
  const unit = (hi) => M.symbolic(M.uniform(0, hi))
  expectExact(
    M.probability(vec.independent([unit(1), unit(2), d(2)]), (v) => R.le(vec.max(v), 1)),
    '1/4'
  )
  const sides = (v) => vec.distinct(vec.map(v, (x) => R.lt(x, 0.5)))
  expectExact(
    M.probability(vec.iid(10, unit(1)), (v) => sides(v) === 1),
    '1/512'
  )
})

it('counts values as outcomes, and instances by reference', () => {
  expect(vec.counts(vec.fromArray(['b', { x: 1 }, 2, -0, { x: 1 }, 0, 'a']))).toEqual([
    [0, 2],
    [2, 1],
    ['a', 1],
    ['b', 1],
    [{ x: 1 }, 2]
  ])
  class Box {
    constructor(readonly face) {}
  }
  expectExact(
    M.expectation(vec.iid(3, d(2)), (v) => vec.distinct(vec.map(v, (x) => new Box(x)))),
    '3'
  )
  expect([vec.matches, vec.distinct, vec.longestRun].map((fold) => fold(vec.fromArray([])))).toEqual([
    [],
    0,
    0
  ])
})

it('runs a map that has effects once for each card', () => {
  const sum = M.map((hand) => {
    let seen = 0
    vec.map(hand, (card) => (seen += card))
    return seen
  })(vec.deal(2, [1, 2, 4]))
  expect(fractions(M.enumerate(sum))).toEqual({ 3: '1/3', 5: '1/3', 6: '1/3' })
})

it('lists, samples and observes a deal', () => {
  const hand = M.map(vec.toArray)(vec.deal(2, [1, 1, 2]))
  expect(fractions(M.enumerate(hand))).toEqual({ '1,1': '1/3', '1,2': '1/3', '2,1': '1/3' })
  expect(M.enumerate(M.observe(hand, [1, 2])).logEvidence).toBeCloseTo(Math.log(1 / 3), 12)
  expect(M.sample(M.map(vec.distinct)(vec.deal(52, deck)), { n: 3, seed: 1 })).toEqual([52, 52, 52])
  expect(fractions(M.enumerate(M.map(vec.sum)(vec.deal(0, []))))).toEqual({ 0: '1' })
})

it('explodes a die', () => {
  const wild = M.explode(d(6), (face) => face === 6)
  expectExact(M.expectation(wild), '21/5')
  expectNear(M.probability(wild, (sum) => sum === 15).value, 1 / 216)
  expectNear(M.expectation(vec.iid(3, wild), vec.sum).value, 12.6, 1e-9)
})

it('refuses what has no answer', () => {
  expectRefusal(() => vec.deal(53, deck), 'invalid-parameter', 'from 0 to 52')
  expectRefusal(() => vec.independent([d(6), 3]), 'invalid-parameter', 'vec.independent')
  expectRefusal(
    () => M.enumerate(M.map(vec.longestRun)(vec.deal(2, [1, 1.5]))),
    'invalid-parameter',
    'whole number'
  )
  expectRefusal(() => M.enumerate(vec.deal(7, deck)), 'budget-exceeded', 'fold')
  expectRefusal(
    () => M.enumerate(M.map(vec.counts)(vec.iid(100, d(100))), { budget: 1e6 }),
    'budget-exceeded',
    'fold'
  )
})
