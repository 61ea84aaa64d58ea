import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectCovers, expectExact, expectNear, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, ratio } = M
const coin = M.bernoulli(0.5)
const die = M.uniformInt(1, 6)

describe('iterate', () => {
  it('bounds a chain with too many states by leaving out the rarest', () => {
    const counts = M.iterate(150, [0, 0], ([a, b]) =>
      M.categorical([
        [[a + 1, b], 0.01],
        [[a, b + 1], 0.01],
        [[a, b], 0.98]
      ])
    )
    expectCovers(
      M.probability(counts, ([a]) => a === 0, { budget: 8e6 }),
      'bounded',
      0.99 ** 150,
      1e-11
    )
  })
  it('filters a hidden Markov model of 1,000 steps', () => {
    const hmm = M.iterate(1000, true, (state, t) =>
      pipe(
        M.bernoulli(state ? 0.7 : 0.3),
        M.tap((next) => M.observe(M.bernoulli(next ? 0.9 : 0.1), t % 3 !== 2))
      )
    )
    for (const weights of ['rational', 'float'] as const)
      expectNear(M.probability(hmm, (x) => x, { weights }).value, 0.8439436809860317)
  })
})

describe('loop', () => {
  it('makes a die from coin flips', () => {
    const rolled = M.ChainRec.chainRec(0, () =>
      M.map((bits) => {
        const n = bits.reduce((sum, bit) => 2 * sum + Number(bit), 0)
        return n < 6 ? right(n + 1) : left(0)
      })(M.replicate(3, coin))
    )
    expect(fractions(M.enumerate(rolled))).toEqual(fractions(M.enumerate(die)))
  })
  it("solves gambler's ruin with 1,000 states", () => {
    const ruin = M.loop(400, (s) =>
      s === 0 || s === 1000
        ? M.of(right(s > 0))
        : M.map((won) => left(won ? s + 1 : s - 1))(M.bernoulli(0.49))
    )
    const odds = ratio(51, 49)
    expectExact(
      M.probability(ruin, (won) => won),
      String(odds.pow(400).sub(1).div(odds.pow(1000).sub(1)))
    )
  })
  it('bounds an endless set of states', () => {
    const tails = M.loop(0, (n) => M.map((heads) => (heads ? right(n) : left(n + 1)))(coin))
    expectCovers(
      M.probability(tails, (n) => n % 2 === 0),
      'bounded',
      2 / 3,
      1e-11
    )
  })
  it('reports mass that never terminates', () => {
    const stuck = M.loop('start', (s) =>
      s === 'start' ? M.map((b) => (b ? right(1) : left('stuck')))(coin) : M.of(left(s))
    )
    const table = M.enumerate(stuck)
    expect([table.unresolved, table.entries[0].probability, table.kind]).toEqual([0.5, 0.5, 'bounded'])
    const drifting = M.loop(1, (s) =>
      s === 0 ? M.of(right(true)) : M.map((up) => left(up ? s + 1 : s - 1))(M.bernoulli(0.75))
    )
    const returns = M.enumerate(drifting, { budget: 2e6 })
    expectNear(returns.unresolved, 2 / 3, 1e-9)
  })
  it('refuses a cycle that gains weight', () => {
    const gaining = M.loop(0, () =>
      pipe(
        coin,
        M.tap(() => M.score(1)),
        M.map((b) => (b ? left(0) : right(0)))
      )
    )
    expectRefusal(() => M.enumerate(gaining), 'unsupported', 'loop')
  })
  it('keeps a closed form for a rejection loop, and branches an outer value outside', () => {
    const unit = M.symbolic(M.uniform(0, 1))
    expectExact(
      M.law(M.loop(0, () => M.map((x) => (R.le(x, 0.3) ? right(x) : left(0)))(unit))).measure(
        M.sets.icc(0, 0.1)
      ),
      '1/3'
    )
    const retries = M.flatMap((x) =>
      M.loop(0, (n) => (n === 2 ? M.of(right(2)) : M.of(R.le(x, 0.5) ? left(n + 1) : right(n))))
    )(unit)
    expect(fractions(M.enumerate(retries))).toEqual({ 0: '1/2', 2: '1/2' })
  })
})

describe('infinite supports', () => {
  const exploding = M.flatMap((x) => (x === 6 ? M.map((rest) => rest + 6)(exploding) : M.of(x)))(die)
  it('have true bounds', () => {
    expectCovers(
      M.probability(exploding, (x) => x > 12),
      'bounded',
      1 / 36,
      1e-11
    )
    expectCovers(
      M.probability(M.poisson(3), (n) => n % 2 === 0),
      'bounded',
      (1 + Math.exp(-6)) / 2,
      1e-11
    )
    expectCovers(
      M.probability(M.geometric(0.1), (n) => n % 2 === 0, { tolerance: 1e-3 }),
      'bounded',
      1 / 1.9,
      1e-3
    )
  })
  it('bound an expectation only within a range', () => {
    expect(M.expectation(exploding, (x) => x)).toMatchObject({
      value: expect.closeTo(4.2, 9),
      lower: -Infinity,
      upper: Infinity
    })
    expectCovers(
      M.expectation(M.poisson(3), (n) => 0.5 ** n, { range: [0, 1] }),
      'bounded',
      Math.exp(-1.5),
      1e-11
    )
    expectRefusal(
      () => M.expectation(M.poisson(3), (n) => n, { range: [0, 1] }),
      'invalid-parameter',
      'range'
    )
  })
  it('are explored relative to the evidence', () => {
    const far = M.expectation(
      pipe(
        M.poisson(3),
        M.tap((n) => M.observe(M.normal(n, 1), 40))
      ),
      (n) => n
    )
    expect([far.kind, far.value.toFixed(2)]).toEqual(['numeric', '37.46'])
    const sharp = pipe(
      M.poisson(3),
      M.tap((n) => M.score(n === 45 ? 300 : 0))
    )
    expectNear(M.expectation(sharp, (n) => n).value, 45)
    expectCovers(
      M.probability(M.filter((n) => n >= 400)(M.geometric(0.5)), (n) => n === 400),
      'bounded',
      0.5,
      1e-11
    )
  })
  it('leave a deep but finite recursion exact', () => {
    const streak = (n) =>
      n === 1000 ? M.of(true) : M.flatMap((b) => (b ? streak(n + 1) : M.of(false)))(coin)
    expectExact(
      M.probability(streak(0), (all) => all),
      String(ratio(0.5).pow(1000))
    )
  })
})
