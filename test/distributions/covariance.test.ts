import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { singularFactor } from '../../src/distributions/vector/covariance.js'
import { expectRefusal } from '../support/errors.js'

const matrix = (size: number, entry: (i: number, j: number) => number) =>
  Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, j) => entry(i, j)))
const smooth = (size: number) => matrix(size, (i, j) => Math.exp(-(((5 * (i - j)) / (size - 1)) ** 2) / 2))
const centred = (covariance: number[][]) =>
  M.multivariateNormal(
    covariance.map(() => 0),
    covariance
  )

it.for<[string, number[][]]>([
  ['smooth on 30 points', smooth(30)],
  ['smooth on 200 points', smooth(200)],
  ['in mixed units', smooth(30).map((row, i) => row.map((entry, j) => entry * 10 ** (3 * (i + j) - 90)))],
  ['of rank one', matrix(5, (i, j) => (i + 0.1) * (j + 0.1))],
  ['with a constant coordinate', matrix(6, (i, j) => Math.min(i, j))],
  ['of shares that sum to 1', matrix(7, (i, j) => Number(i === j) / 7 - 1 / 49)],
  ['zero', matrix(2, () => 0)]
])('factors a covariance that is %s', ([, covariance]) => {
  const columns = singularFactor((i, j) => covariance[i][j], covariance.length)
  const isRebuilt = (entry: number, i: number, j: number) =>
    Math.abs(columns.reduce((sum, column) => sum + column[i] * column[j], 0) - entry) <=
    1e-11 * Math.sqrt(covariance[i][i] * covariance[j][j])
  expect(covariance.every((row, i) => row.every((entry, j) => isRebuilt(entry, i, j)))).toBe(true)
  expect(M.sample(centred(covariance), { n: 1, seed: 1 })[0].every(Number.isFinite)).toBe(true)
})

it('draws with a singular covariance', () => {
  const [covariance, n] = [smooth(30), 20_000]
  const draws = M.sample(
    M.multivariateNormal(
      covariance.map((_, i) => i),
      covariance
    ),
    { n, seed: 1 }
  )
  // Six standard errors for each of five moments: a false alarm about once in 100 million.
  for (const j of [0, 1, 5, 12, 29]) {
    const moment = draws.reduce((sum, x) => sum + x[0] * (x[j] - j), 0) / n
    expect(Math.abs(moment - covariance[0][j])).toBeLessThan(6 * Math.sqrt((1 + covariance[0][j] ** 2) / n))
  }
})

it.for(['importance', 'mh', 'nuts'] as const)('briefly refuses its density under %s', (method) => {
  const prior = centred(smooth(30))
  const model = method === 'importance' ? M.observe(prior, new Array(30).fill(0)) : prior
  const run = () => M.infer<unknown>(model, { method, seed: 1 })
  expectRefusal(run, 'invalid-parameter', 'singular', 'diagonal')
  expect(run).toThrow(/^.{1,300}$/)
})

it.for<[string, number[][]]>([
  ['rounded to three places', smooth(30).map((row) => row.map((entry) => Number(entry.toFixed(3))))],
  [
    'with a constant that covaries',
    [
      [0, 1],
      [1, 1]
    ]
  ],
  [
    'with a tiny negative variance',
    [
      [1, 0],
      [0, -1e-30]
    ]
  ]
])('briefly refuses a matrix %s', ([, covariance]) => {
  expectRefusal(() => centred(covariance), 'invalid-parameter', 'positive definite', 'diagonal')
  expect(() => centred(covariance)).toThrow(/^.{1,300}$/)
})
