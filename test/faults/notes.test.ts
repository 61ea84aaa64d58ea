import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectNear } from '../support/answers.js'

const { R, symbolic, vec } = M
const id = (x) => x
const die = M.uniformInt(1, 6)
const coin = M.bernoulli(0.5)
const SMALL = { budget: 200_000, n: 2000 }
const sum = (xs) => xs.reduce((a, b) => a + b, 0)
const untilHeads = M.gen(function* () {
  let flips = 1
  while (!(yield* coin)) flips++
  return flips
})
const twoOf = (m, f) => M.map(([a, b]) => f(a, b))(M.product(m, m))

describe('a weaker answer says why', () => {
  it.each([
    ['bounded', () => M.probability(M.poisson(3), (k) => k > 1), 'tails', 'Truncate'],
    ['bounded', () => M.quantile(untilHeads, 0.5), 'recursion', 'loop'],
    [
      'bounded',
      () =>
        M.probability(
          M.loop(0, (s) =>
            M.map((c) => (s === 0 && c ? { _tag: 'Right', right: 1 } : { _tag: 'Left', left: 1 }))(coin)
          ),
          (x) => x === 1,
          SMALL
        ),
      'never stop',
      'interval'
    ],
    ['numeric', () => M.probability(M.normal(0, 1), (x) => x > 1), 'plain number', 'symbolic'],
    [
      'numeric',
      () => M.expectation(symbolic(M.normal(0, 1)), (x) => R.sqrt(R.abs(x))),
      'no formula',
      'integrated'
    ],
    [
      'numeric',
      () => M.probability(twoOf(symbolic(M.logistic(0, 1)), R.add), (x) => R.gt(x, 1)),
      'closed family',
      'numeric'
    ],
    ['sampled', () => M.expectation(M.replicate(40, die), sum, SMALL), 'too many outcomes', 'vec.iid']
  ])('%s: %#', (kind, ask, why, instead) => {
    const answer = ask()
    expect(answer.kind).toBe(kind)
    expect(answer.notes.join(' ')).toContain(why)
    expect(answer.notes.join(' ')).toContain(instead)
  })

  it('and an exact one has nothing to say', () =>
    expect(M.probability(die, (x) => x > 1).notes).toBeUndefined())
})

describe('no note advises what the program already does', () => {
  const notesOf = ({ notes }) => notes.join(' ')

  it('sampling, symbolic, a fold or iterate', () => {
    const reused = M.map((xs) => xs.reduce((total, x, i) => R.add(total, R.mul(x, xs[(i + 1) % 6])), 0))(
      M.replicate(6, symbolic(M.normal(0, 1)))
    )
    expect(notesOf(M.probability(reused, (x) => R.gt(x, 0), { n: 2000 }))).not.toMatch(/symbolic|use sample/i)
    const history = M.iterate(30, [], (rolls) => M.map((v) => [...rolls, vec.max(v)])(vec.iid(2, die)))
    expect(notesOf(M.expectation(history, sum, SMALL))).not.toMatch(/vec\.iid|, iterate|use sample/i)
  })
})

describe('paths that make different numbers of observations', () => {
  const uneven = M.gen(function* () {
    const b = yield* coin
    yield* M.observe(M.normal(0, 1), 1)
    if (!b) yield* M.observe(M.normal(0, 1), 0.5)
    return b
  })

  it('are ranked, with a note', () => {
    const { value, notes } = M.probability(uneven, id)
    expect(value).toBe(1)
    expect(notes.join()).toContain("densities: 'multiply'")
  })

  it('or have their densities multiplied', () => {
    const { value, notes } = M.probability(uneven, id, { densities: 'multiply' })
    expectNear(value, 1 / (1 + Math.exp(-1 / 8) / Math.sqrt(2 * Math.PI)))
    expect(notes).toBeUndefined()
  })

  it('need no note where an atom outranks a density', () => {
    const atomOrDensity = pipe(
      coin,
      M.tap((c) => M.observe(c ? M.dirac(1) : M.normal(0, 1), 1))
    )
    expect(M.probability(atomOrDensity, id)).toMatchObject({ value: 1 })
    expect(M.probability(atomOrDensity, id).notes).toBeUndefined()
  })

  it.each([70, 200])('find an atom far in a tail, at %d', (value) => {
    const counted = M.map((k) => k + 1)(M.poisson(3))
    const m = M.tap((c) => M.observe(c ? counted : M.normal(50, 10), value))(coin)
    expectNear(M.probability(m, id).value, 1, 1e-9)
  })
})
