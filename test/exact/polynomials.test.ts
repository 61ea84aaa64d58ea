import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectClosedForm, expectCovers, expectExact, expectNear, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, sets } = M
const between = (lo, hi) => M.symbolic(M.uniform(lo, hi))
const unit = between(0, 1)
const two = M.product(unit, unit)
const prior = M.symbolic(M.beta(2, 5))
const meanOf = (m) => M.expectation(m, (x) => x)
/** The product of x − root over the roots. */
const withRoots = (x, ...roots) => roots.map((root) => R.sub(x, root)).reduce(R.mul)

it('gives fractions for a whole beta, however its coins are seen', () => {
  const flips = [true, false, true, true, false]
  const oneByOne = (p) => M.traverseArray((flip) => M.observe(M.bernoulli(p), flip))(flips)
  const drawn = (p) => M.filter((seen) => seen.filter(Boolean).length === 3)(M.replicate(5, M.bernoulli(p)))
  const evidence = [
    (p) => M.observe(M.binomial(5, p), 3),
    (p) => M.observeAll(M.bernoulli(p), flips),
    (p) => M.observe(M.binomial(5, R.sub(1, p)), 2),
    (p) => M.filter((heads) => heads === 3)(M.binomial(5, p)),
    (p) => M.score(R.add(R.mul(3, R.log(p)), R.mul(2, R.log(R.sub(1, p))))),
    (p) => M.score(R.log(R.mul(R.pow(p, 3), R.pow(R.sub(1, p), 2)))),
    oneByOne,
    drawn
  ]
  for (const weigh of evidence) {
    expectExact(meanOf(M.tap(weigh)(prior)), '5/12')
    expectExact(M.probability(M.tap(weigh)(prior), sets.icc(0, 0.5)), '743/1024')
  }
  expectNear(M.enumerate(M.flatMap(evidence[0])(prior)).logEvidence, Math.log(10 / 77))
})

it('weighs by any polynomial chance', () => {
  const noisy = (p) => M.bernoulli(R.add(0.25, R.div(p, 2)))
  expectExact(meanOf(M.tap((p) => M.observe(noisy(p), true))(unit)), '7/12')
  expectExact(meanOf(M.tap((p) => M.observe(M.bernoulli(R.mul(p, p)), false))(unit)), '3/8')
  expectExact(meanOf(M.tap((x) => M.observe(M.bernoulli(R.div(x, 4)), true))(between(0, 4))), '8/3')
  const genotype = (p) =>
    M.categorical([
      ['AA', R.mul(p, p)],
      ['Aa', R.mul(2, R.mul(p, R.sub(1, p)))],
      ['aa', R.pow(R.sub(1, p), 2)]
    ])
  expect(fractions(M.enumerate(M.flatMap(genotype)(prior)))).toEqual({ AA: '3/28', Aa: '5/14', aa: '15/28' })
  expectRefusal(
    () => M.enumerate(M.flatMap((p) => M.bernoulli(R.mul(2, p)))(unit)),
    'invalid-parameter',
    'bernoulli'
  )
})

it('keeps apart the paths that have learnt different things', () => {
  const heads = M.flatMap((p) =>
    M.iterate(12, 0, (count) => M.map((flip) => count + Number(flip))(M.bernoulli(R.sub(1, p))))
  )(unit)
  expect(Object.values(fractions(M.enumerate(heads)))).toEqual(new Array(13).fill('1/13'))
})

it('updates a long run of coins, in floats once fractions would be slow', () => {
  const after = (flips) =>
    M.gen(function* () {
      const p = yield* prior
      for (let i = 0; i < flips; i++) yield* M.observe(M.bernoulli(p), i % 4 === 0)
      return p
    })
  expectExact(meanOf(after(400)), '102/407')
  expectClosedForm(meanOf(after(4000)), 1002 / 4007)
})

it('cuts at the roots of a polynomial', () => {
  expectExact(
    M.probability(unit, (x) => R.lt(withRoots(x, 0.1, 1 / 3, 0.8), 0)),
    '17/30'
  )
  expectExact(
    M.probability(between(-2, 2), (x) => R.gt(R.pow(x, 3), x)),
    '1/2'
  )
  expectExact(
    M.probability(unit, (x) => R.le(withRoots(x, 0.5, 0.5, 0.5, 0.5, 2), 0)),
    '1'
  )
  expectClosedForm(
    M.probability(unit, (x) => R.lt(R.mul(x, x), 0.5)),
    Math.SQRT1_2
  )
  expectClosedForm(
    M.probability(unit, (x) => R.lt(R.add(R.mul(x, x), x), 1)),
    (Math.sqrt(5) - 1) / 2
  )
  expectClosedForm(
    M.probability(M.symbolic(M.normal(0, 1)), (x) => R.lt(R.pow(x, 4), R.mul(x, x))),
    0.6826894921370859
  )
  // A polynomial of a function of the draw.
  const wait = M.symbolic(M.exponential(1))
  expectClosedForm(
    M.probability(wait, (x) => R.lt(withRoots(R.exp(x), 2, 4, 5), 0)),
    1 / 2 + 1 / 4 - 1 / 5
  )
})

it('has the law and the moments of a polynomial', () => {
  const cubic = M.map((x) => R.sub(R.pow(x, 3), x))
  expectExact(meanOf(cubic(unit)), '-1/4')
  expectExact(
    M.expectation(prior, (p) => R.mul(p, p)),
    '3/28'
  )
  expectExact(M.probability(cubic(between(0, 3)), sets.icc(0, 6)), '1/3')
  const law = M.law(cubic(between(0, 3)))
  expectNear(law.density(6), 1 / 3 / 11)
  expectNear(law.quantile(2 / 3), 6)
  expectNear(M.law(cubic(M.symbolic(M.normal(0, 1)))).variance(), 15 - 6 + 1)
  expectExact(
    M.expectation(two, ([x, y]) => R.max(x, y)),
    '2/3'
  )
  const reused = (x) => R.gt(R.exp(R.sub(R.pow(x, 3), x)), 1) && R.lt(x, 2)
  expectCovers(M.probability(between(0, 3), reused), 'numeric', 1 / 3, 0.01)
})

it('is exact for conditions that are linear in two uniforms', () => {
  expectExact(
    M.probability(two, ([x, y]) => R.lt(R.add(x, y), 1) && R.gt(x, R.mul(2, y))),
    '1/6'
  )
  const triangle = M.filter(([x, y]) => R.lt(R.add(x, y), 1))(two)
  expectExact(
    M.expectation(triangle, ([x]) => x),
    '1/3'
  )
  expectExact(
    M.expectation(triangle, ([x, y]) => R.abs(R.sub(x, y))),
    '1/3'
  )
  expectExact(
    M.expectation(triangle, ([x]) => R.mul(x, x)),
    '1/6'
  )
  expectExact(
    M.probability(triangle, ([x]) => R.lt(R.mul(x, x), 0.25)),
    '3/4'
  )
  const pieces = ([x, y]) => [R.min(x, y), R.abs(R.sub(x, y)), R.sub(1, R.max(x, y))]
  expectExact(
    M.probability(two, (cuts) => pieces(cuts).every((piece) => R.lt(piece, 0.5))),
    '1/4'
  )
  expectExact(
    M.expectation(two, (cuts) => pieces(cuts).reduce(R.max)),
    '11/18'
  )
})

it('adds many uniforms exactly', () => {
  const sum = pipe(
    M.replicate(5, unit),
    M.map((xs) => xs.reduce(R.add))
  )
  expectExact(
    M.probability(sum, (total) => R.le(total, 2)),
    '9/40'
  )
})
