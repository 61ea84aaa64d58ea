'use giry'
import * as M from 'giry-ts'
import { erm, guarantee, learn, realizable, risk, thresholds } from 'giry-ts/learning'
import { expect, test } from 'vitest'

const largestPositive = (sample) => M.vec.max(M.vec.map(sample, ([x, positive]) => (positive ? x : 0)))

const thresholdTask = (mu, target) => {
  const examples = M.map((x) => [x, x <= target])(mu)
  return { examples, learner: largestPositive, risk: (h) => risk(examples, (x) => x <= h) }
}

test('a learner in plain operators has a closed form', () => {
  const answer = guarantee({ ...thresholdTask(M.exponential(1), 1), epsilon: 0.1, draws: 22 })
  expect(answer.kind).toBe('closed-form')
  expect(answer.value).toBeCloseTo(1 - 0.9 ** 22, 13)
})

test('and is exact on a billion atoms', () => {
  const answer = guarantee({ ...thresholdTask(M.uniformInt(1, 1e9), 5e8), epsilon: 0.1, draws: 5 })
  expect(String(answer.rational)).toBe(String(M.ratio(1).sub(M.ratio(899_999_999, 1e9).pow(5))))
})

test('=== sees a hidden atom', () => {
  const examples = M.map((x) => [x, x === 7])(M.uniformInt(1, 1e6))
  expect(String(risk(examples, () => false).rational)).toBe('1/1000000')
})

test('an interval learner', () => {
  const examples = M.map((x) => [x, 0.2 <= x && x <= 0.7])(M.uniform(0, 1))
  const learner = (sample) => ({
    lo: M.vec.min(M.vec.map(sample, ([x, positive]) => (positive ? x : Infinity))),
    hi: largestPositive(sample)
  })
  const riskOf = ({ lo, hi }) => risk(examples, (x) => lo <= x && x <= hi)
  const answer = guarantee({ examples, learner, risk: riskOf, epsilon: 0.1, draws: 30 })
  expect(answer.kind).toBe('exact')
  expect(answer.value).toBeCloseTo(1 - 0.9 ** 30 - 3 * 0.9 ** 29, 13)
})

test('erm follows compiled hypotheses, and gives back the very one', () => {
  const hypotheses = [0.1, 0.3, 0.5, 0.9].map((cut) => (x) => x <= cut)
  const { examples } = thresholdTask(M.uniform(0, 1), 0.5)
  const expected = String(M.ratio(1).sub(M.ratio(4, 5).pow(20)))
  const { entries } = M.enumerate(learn(examples, 20, erm(hypotheses)))
  expect(String(entries.find(({ value }) => value === hypotheses[2]).rational)).toBe(expected)
  const task = { examples, learner: erm(hypotheses), risk: (h) => risk(examples, h) }
  expect(String(guarantee({ ...task, epsilon: 0.1, draws: 20 }).rational)).toBe(expected)
})

test('a squared loss on a continuous law', () => {
  const examples = M.map((x) => [x, 2 * x])(M.uniform(0, 1))
  expect(
    risk(
      examples,
      (x) => x,
      (guess, y) => (guess - y) ** 2
    ).value
  ).toBeCloseTo(1 / 3, 12)
})

const THREE = (Math.exp(-4) * 4 ** 3) / 6

test('a label may be the drawn number, or be computed from it', () => {
  expect(risk(M.map((y) => ['point', y])(M.poisson(4)), () => 3).value).toBeCloseTo(1 - THREE, 12)
  expect(String(risk(M.map((y) => [0, [y]])(M.uniformInt(1, 1001)), () => [3]).rational)).toBe('1000/1001')
  expect(risk(M.map((x) => [x, 2 * x])(M.uniform(0, 1)), (x) => 2 * x).value).toBe(0)
  expect(risk(M.map((x) => [x, Math.abs(x)])(M.normal(0, 1)), (x) => Math.abs(x)).value).toBe(0)
})

test('=== in a learner or a risk sees the atoms of a class that is written with R', () => {
  const task = { ...realizable(thresholds(0), M.poisson(4), 3), epsilon: 0.1, draws: 5 }
  const learner = (sample) => (M.vec.some(sample, ([x]) => x === 3) ? 3 : 0)
  for (const change of [{ risk: (h) => (h === 3 ? 0 : 1) }, { learner }])
    expect(guarantee({ ...task, ...change }).value).toBeCloseTo(1 - (1 - THREE) ** 5, 10)
})
