import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectExact } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const die = M.uniformInt(1, 6)
const five = M.map((xs) => xs.reduce((a, b) => a + b))(M.replicate(5, M.normal(0, 1)))
const chain = (length, parents) => {
  let program = M.Do
  for (let i = 0; i < length; i++)
    program = M.bind(`x${i}`, (s) =>
      M.bernoulli(parents(i).reduce((odd, j) => odd !== s[`x${j}`], false) ? 0.9 : 0.1)
    )(program)
  return program
}
const markov = chain(100, (i) => (i > 0 ? [i - 1] : []))

it('samples when nothing exact applies, repeatably, unless told not to', () => {
  const answer = M.probability(five, (x) => x < 0, { n: 10_000 })
  expect(answer).toEqual(M.probability(five, (x) => x < 0, { n: 10_000 }))
  expect(answer.kind).toBe('sampled')
  // Five standard errors: a false alarm in under one run in a million.
  expect(Math.abs(answer.value - 0.5)).toBeLessThan(0.025)
  expectRefusal(() => M.probability(five, (x) => x < 0, { sampling: false }), 'unsupported', 'sample')
})

it('refuses weighted draws of a low effective size', () => {
  const sharp = pipe(
    five,
    M.tap((x) => M.observe(M.normal(x, 1e-6), 1))
  )
  expectRefusal(() => M.expectation(sharp, (x) => x, { n: 1000 }), 'budget-exceeded', 'infer')
})

it('decides a quantile on a jump in fractions', () => {
  expectExact(M.quantile(die, 0.5), '3')
  expectExact(M.quantile(M.uniformInt(1, 10), 0.7), '7')
  expectExact(M.quantile(M.uniformInt(1, 1000), 0.3), '300')
  expectRefusal(() => M.quantile(die, 1.5), 'invalid-parameter', '[0, 1]')
})

it('keeps only the fields that an event reads', () => {
  expectExact(
    M.probability(markov, (s) => s.x99),
    String(M.ratio(1).sub(M.ratio(0.8).pow(100)).div(2))
  )
})

it('drops a continuous draw that nobody reads', () => {
  const program = pipe(
    M.Do,
    M.bind('face', () => die),
    M.bind('noise', () => M.normal(0, 1))
  )
  expectExact(
    M.probability(program, ({ face }) => face > 4),
    '1/3'
  )
})

it('explains the method, the largest table and the costly step', () => {
  expect(M.explain(M.map((s) => s.x99)(markov))).toMatchObject({
    method: 'enumerate',
    kind: 'exact',
    techniques: ['variable elimination']
  })
  expect(M.explain(M.normal(0, 1))).toMatchObject({ method: 'law', kind: 'closed-form' })
  expect(M.explain(M.replicate(40, die))).toMatchObject({
    method: 'sample',
    largestTable: expect.closeTo(6 ** 40, -20),
    costlyStep: expect.stringContaining('replicate')
  })
  expect(String(M.explain(markov, { budget: 1e5 }))).toMatch(/the scope at step 'x\d+'/)
})

it('refuses a network that is too dense, with the size of its table', () => {
  const dense = chain(60, (i) => [...Array(i).keys()])
  expectRefusal(() => M.enumerate(M.map((s) => s.x59)(dense), { budget: 1e6 }), 'budget-exceeded', 'table')
})
