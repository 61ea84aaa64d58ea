import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { rareEvents } from '../support/rare-events.js'

const events = rareEvents(M)
const sum = (xs) => xs.reduce((a, b) => a + b)
const normals = (count) => M.replicate(count, M.normal(0, 1))

/** Three half-widths are six standard errors, which a sound estimate passes less than once in a million seeds. */
const expectWithin = ({ kind, value, lower, upper }, truth, share) => {
  expect(kind).toBe('sampled')
  expect(upper - lower).toBeLessThan(2 * share * truth)
  expect(Math.abs(value - truth)).toBeLessThan(1.5 * (upper - lower))
}

it('gives a chance of 1.2e-7 to within a few per cent, and says how', () => {
  const [answer, truth] = events['a sum of 15 normals']({})
  expect(truth).toBeCloseTo(1.2088e-7, 11)
  expectWithin(answer, truth, 0.03)
  expect(answer.notes.join()).toContain('steered')
})

it.for(Object.keys(events))('gives %s to within a fifth', (name) => {
  expectWithin(...events[name]({ n: 20_000 }), 0.2)
})

it('has intervals that hold the truth', () => {
  const answers = Array.from({ length: 100 }, (_, seed) => events['both tails']({ n: 5000, seed }))
  const covered = (bias) =>
    answers.filter(([{ lower, upper }, p]) => lower <= bias * p && bias * p <= upper).length
  // Intervals that hold 95% of the time fall below 84 of 100 once in 100,000 tries.
  expect(covered(1)).toBeGreaterThanOrEqual(84)
  expect(covered(1.1)).toBeLessThan(84)
})

it('takes an event that is nearly certain by its complement', () => {
  const { value, lower, upper, kind } = M.probability(normals(15), (xs) => sum(xs) <= 20, { n: 20_000 })
  expectWithin({ kind, value: 1 - value, lower: 1 - upper, upper: 1 - lower }, 1.2088e-7, 0.1)
})

it('allows for a condition', () => {
  const positive = M.filter((xs) => sum(xs) > 0)(normals(15))
  expectWithin(
    M.probability(positive, (xs) => sum(xs) > 20, { n: 20_000 }),
    2 * 1.2088e-7,
    0.1
  )
})

it('sharpens a numeric answer that is lost in its error', () => {
  // The sum of waits at the rates 1 to 5 has the law of the longest of five waits at rate 1.
  const waits = M.sequenceArray([1, 2, 3, 4, 5].map((rate) => M.symbolic(M.exponential(rate))))
  const isLate = (xs) => M.R.gt(M.R.sum(xs), 30)
  expect(M.probability(waits, isLate, { sampling: false }).kind).toBe('numeric')
  expectWithin(M.probability(waits, isLate, { n: 20_000 }), 5 * Math.exp(-30), 0.2)
})

it('keeps the plain interval where it finds no run that meets the event', () => {
  const answer = M.probability(M.replicate(6, M.uniform(0, 1)), (xs) => sum(xs) > 7, { n: 10_000 })
  expect(answer).toMatchObject({ value: 0, lower: 0 })
  expect(answer.upper).toBeGreaterThan(3e-4)
})

it('gives no sharp answer where the program fails on much of the event', () => {
  const fragile = (xs) => {
    if (sum(xs) > 21) throw new RangeError('too far')
    return sum(xs) > 20
  }
  expect(M.probability(normals(15), fragile, { n: 10_000 }).notes.join()).not.toContain('steered')
})
