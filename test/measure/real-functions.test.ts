import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'

const { R } = M

it('gives plain numbers their usual values', () => {
  expect([R.sum([]), R.sum([1, 2, 4]), R.dot([1, 2], Float64Array.of(3, 4))]).toEqual([0, 7, 11])
  expect([R.log1p(1e-20), R.expm1(1e-20), R.logistic(0), R.logistic(800)]).toEqual([1e-20, 1e-20, 0.5, 1])
  expect(R.logistic(-720)).toBe(Math.exp(-720))
  expect([R.sin(1), R.cos(1), R.tanh(1)]).toEqual([Math.sin(1), Math.cos(1), Math.tanh(1)])
  expect(R.logSumExp([1000, -Infinity, 1000 + Math.log(3)])).toBeCloseTo(1000 + Math.log(4), 10)
  expect(R.logSumExp([])).toBe(-Infinity)
})

it('refuses operands that have no result', () => {
  expectRefusal(() => R.log1p(-2), 'invalid-parameter', 'R.log1p(-2)')
  expectRefusal(() => R.dot([1], [1, 2]), 'invalid-parameter', 'R.dot', 'equal')
  expectRefusal(() => R.sum(3 as never), 'invalid-parameter', 'R.sum', 'an array')
  expectRefusal(() => R.cholesky([[1, 2]]), 'invalid-parameter', 'square')
  expectRefusal(
    () =>
      R.cholesky([
        [1, 2],
        [2, 1]
      ]),
    'invalid-parameter',
    'positive definite'
  )
})

it.for<[string, (x: M.Real) => M.Real, number]>([
  ['log1p', R.log1p, 2 * Math.LN2 - 1],
  ['expm1', R.expm1, Math.E - 2],
  ['logistic', R.logistic, Math.log((1 + Math.E) / 2)],
  ['sin', R.sin, 1 - Math.cos(1)],
  ['cos', R.cos, Math.sin(1)],
  ['tanh', R.tanh, Math.log(Math.cosh(1))],
  ['logSumExp', (x) => R.logSumExp([x, x]), 0.5 + Math.LN2],
  ['dot', (x) => R.dot([x, 2], [3, x]), 2.5],
  [
    'cholesky',
    (x) =>
      R.cholesky([
        [4, x],
        [x, 2]
      ])[1][0],
    0.25
  ]
])('finds the mean of %s of an undecided draw', ([, f, mean]) => {
  expect(M.law(M.map(f)(M.symbolic(M.uniform(0, 1)))).mean()).toBeCloseTo(mean, 7)
})
