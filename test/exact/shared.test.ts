import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectClosedForm, expectExact, expectNear, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const id = (x) => x
const coin = M.bernoulli(0.5)
const die = M.uniformInt(1, 6)

describe('memo', () => {
  it("gives quicksort's mean of 2 (n + 1) H(n) − 4n, with each size built once", () => {
    let built = 0
    const comparisons = M.memo((n) => {
      built++
      return M.gen(function* () {
        if (n < 2) return 0
        const pivot = yield* M.uniformInt(0, n - 1)
        return n - 1 + (yield* comparisons(pivot)) + (yield* comparisons(n - 1 - pivot))
      })
    })
    const harmonic = Array.from({ length: 25 }, (_, i) => M.ratio(1, i + 1)).reduce((a, b) => a.add(b))
    expectExact(M.expectation(comparisons(25), id), String(harmonic.mul(52).sub(100)))
    expect(built).toBe(26)
  })

  it('solves levels of nested normalize within a small budget', () => {
    const guess = M.memo((depth) =>
      depth === 0
        ? M.bernoulli(0.55)
        : M.normalize(
            M.gen(function* () {
              const mine = yield* M.bernoulli(0.55)
              yield* M.condition(mine === (yield* guess(depth - 1)))
              return mine
            })
          )
    )
    // Each level multiplies the odds by 11/9.
    expectExact(M.probability(guess(40), id, { budget: 100_000 }), `${11n ** 41n}/${11n ** 41n + 9n ** 41n}`)
  })

  it('shares a table with the steps of a loop', () => {
    const total = M.memo((dice) =>
      dice === 0 ? M.of(0) : M.flatMap((sum) => M.map((face) => sum + face)(die))(total(dice - 1))
    )
    const step = (n) =>
      M.map((sum) => (n === 300 ? { _tag: 'Right', right: sum } : { _tag: 'Left', left: n + 1 }))(
        M.map((sum) => sum % 2)(total(20))
      )
    expectExact(M.expectation(M.loop(0, step), id, { budget: 1e6, sampling: false }), '1/2')
  })

  it('makes each draw anew', () => {
    const flip = M.memo(() => coin)
    expectExact(
      M.probability(M.product(flip(), flip()), ([a, b]) => a === b),
      '1/2'
    )
    expect(new Set(M.sample(M.product(flip(), flip()), { n: 200, seed: 1 }).map(String)).size).toBe(4)
  })

  it('compares arguments by what they hold at the call', () => {
    const roll = M.memo((spec) => M.map((face) => face + spec.bonus)(die))
    const spec = { bonus: 1 }
    expect(roll(spec)).toBe(roll({ bonus: 1 }))
    spec.bonus = 10
    expectExact(M.expectation(roll({ bonus: 1 }), id), '9/2')
    expectExact(M.expectation(roll(spec), id), '27/2')
  })

  it('keeps an undecided argument apart on each path', () => {
    const isAbove = M.memo((x, level) => M.map((flip) => flip && M.R.gt(x, level))(coin))
    const both = M.gen(function* () {
      const x = yield* M.symbolic(M.uniform(0, 1))
      return (yield* isAbove(x, 0.75)) && (yield* isAbove(x, 0.75))
    })
    expectExact(M.probability(both, id), '1/16')
  })

  it('keeps the evidence of what it wraps', () => {
    const high = M.memo((least) =>
      M.filter((sum) => sum >= least)(M.map(M.vec.sum)(M.vec.iid(30, M.uniformInt(0, 1))))
    )
    const m = M.gen(function* () {
      const isHard = yield* coin
      for (let i = 0; i < 2; i++) yield* high(isHard ? 30 : 29)
      return isHard
    })
    expectExact(M.probability(m, id), `1/${1 + 31 ** 2}`)
  })
})

describe('table.toMeasure', () => {
  it('keeps fractions, and has mass 1', () => {
    const even = M.enumerate(M.filter((face) => face % 2 === 0)(die)).toMeasure()
    expect(fractions(M.enumerate(even))).toEqual({ 2: '1/3', 4: '1/3', 6: '1/3' })
    expect(M.enumerate(even).logEvidence).toBe(0)
    expect(new Set(M.sample(even, { n: 100, seed: 1 }))).toEqual(new Set([2, 4, 6]))
  })

  it('does not pass floats off as fractions, nor lose a tiny one', () => {
    const halves = M.enumerate(M.map((x) => M.R.lt(x, 0))(M.symbolic(M.normal(0, 1))))
    expectClosedForm(M.probability(halves.toMeasure(), id), 0.5)
    const rare = M.enumerate(M.tap((flip) => M.score(flip ? -2000 : 0))(coin)).toMeasure()
    expectNear(M.enumerate(M.filter(id)(rare)).logEvidence, -2000)
    expectNear(M.enumerate(M.observe(rare, true), { weights: 'float' }).logEvidence, -2000)
  })

  it('refuses a table with an error', () =>
    expectRefusal(() => M.enumerate(M.poisson(3)).toMeasure(), 'unsupported', 'bounded', 'normalize'))
})
