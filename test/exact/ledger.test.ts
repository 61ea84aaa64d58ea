import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { TableResults } from '../../src/exact/core/results.js'
import { requestOf } from '../../src/exact/options.js'
import { explore, jobFor, withRetries } from '../../src/exact/plan.js'

const { R, sets, vec } = M

/** The numeric error that the evaluator books for a program's probabilities. */
const errorOf = (m: M.Measure<unknown>): number => {
  const job = jobFor(m.node, requestOf('enumerate', {}))
  const { results } = withRetries(job, (current) => explore(current, (pass) => new TableResults(pass)))
  return results.ledger.errorOver(results.total())
}

describe('numeric error', () => {
  const ramp = M.symbolic(
    M.distribution({
      name: 'ramp',
      support: sets.icc(0, 1),
      logDensity: (x) => Math.log(2 * x),
      draw: (random) => Math.sqrt(random())
    })
  )
  const isLow = (x: M.Real) => R.lt(x, 0.5)
  const low = M.map(isLow)(ramp)

  it('grows with the length of a vector, whether its element or its fold asks', () => {
    expect(errorOf(low)).toBeGreaterThan(0)
    const byElement = M.map(vec.count((is: boolean) => is))(vec.iid(50, low))
    const byFold = M.map(vec.count(isLow))(vec.iid(50, ramp))
    for (const m of [byElement, byFold]) expect(errorOf(m) / errorOf(low)).toBeCloseTo(50, 6)
  })

  it("is magnified by one element's evidence, and not by the whole vector's", () => {
    const given = M.flatMap((x: M.Real) => M.map(() => 1)(M.condition(isLow(x))))(ramp)
    expect(errorOf(M.map(vec.sum)(vec.iid(50, given))) / errorOf(given)).toBeCloseTo(50, 6)
  })

  it("is booked for a user's integer law wherever it is drawn", () => {
    const waiting = M.distribution({
      name: 'waiting',
      support: { integers: [1, Infinity] },
      logDensity: (k) => -k * Math.LN2,
      draw: (random) => Math.ceil(-Math.log2(random()))
    })
    const short = M.truncate(waiting, sets.icc(1, 5))
    const chain = pipe(
      M.Do,
      M.bind('a', () => short),
      M.bind('b', () => M.bernoulli(0.5)),
      M.bind('c', () => M.bernoulli(0.5)),
      M.map(({ a }) => a)
    )
    expect(errorOf(short)).toBeGreaterThan(0)
    for (const m of [M.flatMap(M.of)(short), M.replicate(1, short), chain])
      expect(errorOf(m) / errorOf(short)).toBeCloseTo(1, 6)
  })
})

describe("the note that a loop's states were cut", () => {
  const hasNote = (m: M.Measure<unknown>) =>
    M.enumerate(m)
      .probability(() => true)
      .notes?.some((note) => note.includes('too many states to follow'))
  const isZero = M.map((k: number) => k === 0)(M.poisson(1))

  it('is given beside the notes of its steps', () => {
    expect(hasNote(M.loop(0, (n) => M.map((stop) => (stop ? right(n) : left(n + 1)))(isZero)))).toBe(true)
  })

  it('is not given where only a step left mass out', () => {
    expect(hasNote(M.loop(0, (n) => M.map((stop) => (stop ? right(n) : left(1 - n)))(isZero)))).toBe(false)
  })
})
