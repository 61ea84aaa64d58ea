import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectClosedForm, expectCovers, expectExact, expectNear, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, ratio, sets, vec } = M
const die = M.uniformInt(1, 6)
const unit = M.symbolic(M.uniform(0, 1))
/** Checks a function of a vector against the same function of every listed array. */
const agreesWithListing = (count, m, f) =>
  expect(fractions(M.enumerate(M.map(f)(vec.iid(count, m))))).toEqual(
    fractions(M.enumerate(M.map((items) => f(vec.fromArray(items)))(M.replicate(count, m))))
  )

it('has the known means of dice pools', () => {
  expectExact(M.expectation(vec.iid(2, M.uniformInt(1, 20)), vec.max), '553/40')
  expectExact(M.expectation(vec.iid(3, M.uniformInt(1, 20)), vec.max), '1239/80')
  expectExact(M.expectation(vec.iid(100, die), vec.sum), '350')
  const kept = M.expectation(vec.iid(10, M.uniformInt(1, 10)), (v) =>
    vec.highest(v, 3).reduce((a, b) => a + b)
  )
  expectExact(kept, String(ratio(25.96209171)))
})

it('folds one vector jointly', () => {
  agreesWithListing(4, die, (v) => [vec.max(v), vec.min(v), vec.sum(v)])
  agreesWithListing(4, die, (v) => [
    vec.sum(v),
    vec.lowest(v, 2),
    vec.count(
      vec.map(v, (x) => x % 2),
      (x) => x > 0
    )
  ])
  agreesWithListing(4, die, (v) => vec.count(v, (x) => x === vec.orderStatistic(v, 2)))
  const spread = M.probability(vec.iid(459, M.uniformInt(1, 20)), (v) => vec.max(v) - vec.min(v) < 19)
  expectExact(spread, String(ratio(0.95).pow(459).mul(2).sub(ratio(0.9).pow(459))))
})

it('assumes no commutativity, and adds fractions from left to right', () => {
  agreesWithListing(5, M.uniformFrom(['a', 'b']), (v) =>
    vec.foldMap(v, { empty: '', concat: (a, b) => a + b }, String)
  )
  agreesWithListing(6, M.uniformFrom([0.1, 0.2, 0.7]), vec.sum)
})

it('keeps the weight of a vector that nobody reads', () => {
  const model = pipe(
    M.uniformInt(1, 2),
    M.tap((k) => vec.iid(3, M.filter((x) => x <= k)(die)))
  )
  expectExact(
    M.probability(model, (k) => k === 1),
    '1/9'
  )
})

it('branches at the level that drew the value', () => {
  const nested = (draw) => M.map(([a, b]) => vec.count(b, (x) => x > vec.max(a)))(M.product(draw(2), draw(3)))
  expect(fractions(M.enumerate(nested((n) => vec.iid(n, die))))).toEqual(
    fractions(M.enumerate(nested((n) => M.map(vec.fromArray)(M.replicate(n, die)))))
  )
  // Given h the count is binomial; over a uniform h it is uniform on 0..4.
  const below = M.map(([h, test]) => vec.count(test, (x) => R.le(x, h)))(M.product(unit, vec.iid(4, unit)))
  expectExact(
    M.probability(below, (count) => count === 0),
    '1/5'
  )
})

it('lists a vector that escapes', () => {
  expect(M.enumerate(vec.iid(2, die)).entries.map(({ value }) => vec.toArray(value))).toHaveLength(36)
  const hidden = M.enumerate(M.map((v) => () => vec.sum(v))(vec.iid(2, die)))
  expectExact(
    hidden.probability((read) => read() === 7),
    '1/6'
  )
  expectRefusal(() => M.enumerate(vec.iid(40, die)), 'budget-exceeded', 'fold')
})

it('keeps tails in floats', () => {
  const rare = M.categorical([
    [1, 1],
    [2, 1e-20],
    [3, 1]
  ])
  expectNear(
    M.enumerate(M.map(vec.max)(vec.iid(10, rare)), { weights: 'float' }).entries[1].probability,
    10 * 0.5 ** 10 * 1e-20
  )
  expectNear(M.law(M.map(vec.min)(vec.iid(4, M.binomial(2, 0.2))), { weights: 'float' }).mass(2), 0.04 ** 4)
  const ones = M.law(M.map(vec.sum)(vec.iid(500, die)), { weights: 'float' })
  expectNear(ones.logMass(500), -500 * Math.log(6))
})

it('has order statistics and closed sums of continuous elements', () => {
  expectExact(M.probability(M.map(vec.orderStatistic(2))(vec.iid(3, unit)), sets.icc(0, 0.25)), '5/32')
  expectExact(
    M.probability(vec.iid(5, unit), (v) => R.lt(vec.max(v), 0.9) && R.gt(vec.min(v), 0.1)),
    '1024/3125'
  )
  expectExact(
    M.probability(vec.iid(12, unit), (v) => R.le(vec.sum(v), 1)),
    '1/479001600'
  )
  expectClosedForm(
    M.probability(vec.iid(100, M.symbolic(M.normal(0, 1))), (v) => R.gt(vec.sum(v), 10)),
    0.15865525393145707
  )
  expectCovers(M.expectation(vec.iid(9, M.uniform(0, 1)), vec.max), 'numeric', 0.9, 1e-8)
})

it('sums claims that are mostly 0 in closed form', () => {
  const claim = M.symbolic(
    M.mixture([
      [M.dirac(0), 0.5],
      [M.exponential(1), 0.5]
    ])
  )
  const erlangTails = [1, 3, 5].map((terms) => terms * Math.exp(-2))
  expectClosedForm(
    M.probability(vec.iid(3, claim), (v) => R.gt(vec.sum(v), 2)),
    (3 * erlangTails[0] + 3 * erlangTails[1] + erlangTails[2]) / 8
  )
})

it('refuses folds that have no answer', () => {
  expectRefusal(() => M.enumerate(M.map(vec.max)(vec.iid(0, die))), 'invalid-parameter', 'length')
  expectRefusal(
    () => M.enumerate(M.map(vec.orderStatistic(4))(vec.iid(3, die))),
    'invalid-parameter',
    'from 1 to 3'
  )
})
