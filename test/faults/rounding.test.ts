import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { expectClosedForm, expectCovers, expectExact } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, sets, symbolic } = M
const unit = symbolic(M.uniform(0, 1))
const same = <A>(a: A) => a

describe.each<[string, (f: (x: M.Real) => M.Real, y: number) => M.Answer]>([
  ['a comparison', (f, y) => M.probability(unit, (x) => R.le(f(x), y), { sampling: false })],
  ['a set', (f, y) => M.probability(M.map(f)(unit), sets.ioc(-Infinity, y), { sampling: false })]
])('a threshold that is undone for %s', (_, atMost) => {
  it.each([1e18, Math.PI * 1e17, 1e200])('keeps the small root of x(1 − x/%d)', (k) =>
    expectClosedForm(
      atMost((x) => R.mul(x, R.sub(1, R.div(x, k))), 0.3),
      0.3
    )
  )

  it('keeps the digits of exp(x) − 1', () =>
    expectClosedForm(
      atMost((x) => R.sub(R.exp(x), 1), 1e-20),
      1e-20
    ))

  it('stays exact at roots that are fractions', () =>
    expectExact(
      atMost((x) => R.mul(x, R.sub(1, x)), 3 / 16),
      '1/2'
    ))

  it.each<[string, (x: M.Real) => M.Real, number]>([
    ['x(1 − x)', (x) => R.mul(x, R.sub(1, x)), 2e-20],
    ['−log x', (x) => R.neg(R.log(x)), 1e-20],
    ['log(1 + x)', (x) => R.log(R.add(1, x)), 1e-20]
  ])('shows the mass that rounding hides in %s', (_name, f, truth) =>
    expectCovers(atMost(f, 1e-20), 'numeric', truth, 1e-14)
  )

  it('is refused where it cancels', () => {
    const k = Math.PI * 1e14
    expect(() => atMost((x) => R.div(x, R.add(x, k)), 0.3 / k)).toThrow(/almost equal|doubles/)
  })
})

it('refuses a threshold that falls between the doubles of a narrow law', () =>
  expectRefusal(
    () => M.probability(symbolic(M.normal(1e18, 1)), (x) => R.le(R.sub(x, 1e18), 0.5)),
    'invalid-parameter',
    'doubles'
  ))

it.each([
  [1e160, 1, 5],
  [1e-160, 1e-160, 2.5e-160],
  [1e200, 1e200, 2.5e200]
])('updates a normal prior of sd %d by a reading of sd %d', (sd, noise, mean) => {
  const posterior = M.tap((x: M.Real) => M.observe(M.normal(x, noise), 5 * noise))(symbolic(M.normal(0, sd)))
  expectClosedForm(M.expectation(posterior, same), mean)
})

it('gives the variance of a law that is far from 0', () => {
  expect(M.law(M.uniformInt(1e15 + 1, 1e15 + 6)).variance()).toBeCloseTo(35 / 12, 12)
  expect(M.law(M.uniformFrom([1e15, 1e15, 1e15 + 1])).variance()).toBeCloseTo(2 / 9, 12)
})
