import fc from 'fast-check'
import { left, right } from 'fp-ts/lib/Either.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectCovers, expectExact, expectNear } from '../../support/answers.js'
import { expectRefusal } from '../../support/errors.js'
import { answersOf, chains, loopOf, RESULTS } from './reference.js'

const { ratio } = M
const coin = M.bernoulli(0.5)
const FLOAT = { weights: 'float', sampling: false } as const
const EXACT = { sampling: false } as const
const holds = (x: boolean) => x
const either = (p: number, a, b) => M.map((first) => (first ? a : b))(M.bernoulli(p))
const weighed = (weight: M.Measure<unknown>, next) => M.map(() => next)(weight)

describe('cycles', () => {
  it.each([3, 8, 14])('of %i states agree with Gaussian elimination', (size) => {
    const agrees = (rows) => {
      const { results, stops, trapped } = answersOf(rows)
      const total = stops.add(trapped)
      if (total.equals(0)) return expectRefusal(() => M.enumerate(loopOf(rows)), 'impossible-evidence')
      for (const options of [EXACT, FLOAT]) {
        const table = M.enumerate(loopOf(rows), options)
        expect(table.unresolved).toBeCloseTo(trapped.div(total).toNumber(), 12)
        for (let result = 0; result < RESULTS; result++) {
          const [answer, want] = [table.probability((x) => x === result), results[result].div(total)]
          if (options === EXACT && trapped.equals(0)) expectExact(answer, String(want))
          else expect(answer.value).toBeCloseTo(want.toNumber(), 12)
        }
      }
    }
    fc.assert(
      fc.property(chains(size, [0]), (rows) => void agrees(rows)),
      { seed: size, numRuns: 80 }
    )
  })

  it('keep relative accuracy over 20,000 states in floats', () => {
    const step = M.bernoulli(0.45)
    const ruin = M.loop(10_000, (s) =>
      s === 0 || s === 20_000 ? M.of(right(s > 0)) : M.map((won) => left(won ? s + 1 : s - 1))(step)
    )
    expect(M.enumerate(M.filter(holds)(ruin), FLOAT).logEvidence).toBeCloseTo(-10_000 * Math.log(55 / 45), 8)
  })

  it('do not cancel when a state almost never leaves', () => {
    const rare = M.loop(0, () =>
      M.categorical([
        [left(0), 1],
        [right(false), 1e-20],
        [right(true), 3e-20]
      ])
    )
    expectNear(M.probability(rare, holds, FLOAT).value, 0.75, 1e-14)
  })

  it('are refused if they gain weight or keep it while leaking', () => {
    for (const factor of [2, 3]) {
      const gaining = M.loop(0, (s) =>
        s === 0 ? either(0.5, left(1), right(0)) : weighed(M.score(Math.log(factor)), left(0))
      )
      expectRefusal(() => M.enumerate(gaining), 'unsupported', 'gains weight')
    }
  })

  it('may gain weight on one move if they lose more on another', () => {
    const m = M.loop(0, (s) =>
      s === 0 ? either(0.25, left(1), right(0)) : weighed(M.score(Math.log(2)), left(0))
    )
    expectNear(M.enumerate(m).logEvidence, Math.log(0.75 / (1 - 0.5)))
  })

  it('let the paths with the fewest densities win', () => {
    const density = M.observe(M.uniform(0, 0.1), 0.05)
    const m = M.loop('start', (s) =>
      M.flatMap((face: number) => {
        if (s === 'start') return weighed(density, left(face === 1 ? 'start' : 'inner'))
        return face === 1 ? weighed(density, right('outranked')) : M.of(face === 2 ? left(s) : right('won'))
      })(M.uniformInt(1, 3))
    )
    const table = M.enumerate(m)
    expect(table.entries.map(({ value }) => value)).toEqual(['won'])
    expectNear(table.logEvidence, Math.log(((2 / 3) * 10) / 2))
  })

  it('stop when the budget is gone', () => {
    const tangle = M.loop(0, (s) =>
      M.map((k: number) => (s === 1999 ? right(0) : left((s * k + k) % 2000)))(M.uniformFrom([1, 7, 31, 101]))
    )
    expectRefusal(() => M.enumerate(tangle, { budget: 5e5 }), 'budget-exceeded')
  })
})

describe('forgetting states', () => {
  it('keeps a race exact, whose states are reached after different numbers of steps', () => {
    const goal = 30_000
    const race = M.loop(0, (s) =>
      s >= goal ? M.of(right(s === goal)) : either(0.5, left(s + 1), left(s + 2))
    )
    // A square is met with chance 2/3 + (-1/2)^n / 3.
    expectExact(M.probability(race, holds, EXACT), String(ratio(-0.5).pow(goal).add(2).div(3)))
  })

  it('still solves a cycle that closes only after its start is forgotten', () => {
    const ring = M.loop(0, (s) =>
      s < 40_000
        ? M.of(left(s + 1))
        : M.uniformFrom([left(0), left(20_000), right(true), right(false), right(false)])
    )
    expectExact(M.probability(ring, holds, EXACT), '1/3')
  })

  it('passes through small cycles on the way', () => {
    const rounds = 150
    const heads = M.loop([0, 0], ([round, count]) =>
      round === rounds
        ? M.of(right(count))
        : M.uniformFrom([left([round, count]), left([round + 1, count]), left([round + 1, count + 1])])
    )
    const want = M.probability(M.binomial(rounds, 0.5), (k) => k === 70).rational
    expectExact(
      M.probability(heads, (k) => k === 70, EXACT),
      String(want)
    )
  })

  it('follows more states than the budget lets it hold', () => {
    const count = M.loop(0, (n) => M.of(n === 200_000 ? right(true) : left(n + 1)))
    expectExact(M.probability(count, holds, { ...EXACT, budget: 4e6 }), '1')
  })

  it('leaves out rare states of a loop that has too many', () => {
    const steps = 300
    const counts = M.loop([0, 0, 0], ([t, a, b]) =>
      t === steps
        ? M.of(right(a === 0))
        : M.map((k: number) => left([t + 1, a + Number(k === 0), b + Number(k === 1)]))(tick)
    )
    expectCovers(M.probability(counts, holds, { ...EXACT, budget: 1.5e7 }), 'bounded', 0.999 ** steps, 1e-11)
  })
  const tick = M.categorical([0.001, 0.001, 0.998].map((p, k) => [k, p] as const))
})

describe('endless chains', () => {
  it('are explored by falling mass where they branch widely', () => {
    const letter = M.categorical([
      ['', 0.5],
      ['a', 0.4999999999],
      ['b', 1e-10]
    ])
    const word = M.loop('', (s) => M.map((c: string) => (c ? left(s + c) : right(s.length)))(letter))
    expectCovers(
      M.probability(word, (n) => n % 2 === 0, EXACT),
      'bounded',
      2 / 3,
      1e-11
    )
  })

  it('keep the order of their questions about an outer value', () => {
    // It stops at the first length n with x < n / 20, whichever letters came before.
    const letter = M.categorical([
      ['a', 0.98],
      ['b', 0.01],
      ['c', 0.01]
    ])
    const length = M.flatMap((x: M.Real) =>
      M.loop('', (s) =>
        s.length > 0 && M.R.lt(x, s.length / 20)
          ? M.of(right(s.length))
          : s.endsWith('c')
            ? M.of(right(0))
            : M.map((c: string) => left(s + c))(letter)
      )
    )(M.symbolic(M.uniform(0, 0.6)))
    const answer = M.probability(length, (n) => n === 11, EXACT)
    expect(answer.value).toBeCloseTo(0.99 ** 10 / 12, 12)
  })

  it('give no results so far out that they overflow', () => {
    const tails = M.loop(0, (n) => either(0.5, right(2 ** n), left(n + 1)))
    expect(M.enumerate(tails).entries.every(({ value }) => Number.isFinite(value))).toBe(true)
  })

  it('are finite where a condition bounds them', () => {
    const tails = M.loop(0, (n) => M.flatMap(() => either(0.5, right(n), left(n + 1)))(M.condition(n < 3)))
    expectExact(
      M.probability(tails, (n) => n === 0),
      '4/7'
    )
  })
})

describe('iterate', () => {
  it('integrates a plain continuous draw of one step', () => {
    const m = M.iterate(3, 0, (s, t) =>
      t === 1 ? M.map((x: number) => s + Number(x < 0.25))(M.uniform(0, 1)) : M.of(s)
    )
    expectNear(M.probability(m, (s) => s === 1, EXACT).value, 0.25, 1e-6)
  })

  it('adds up what each step leaves out, whatever its densities', () => {
    const m = M.iterate(3, 0, (s) => M.map((n: number) => (s + n) % 2)(M.poisson(1)))
    expectCovers(
      M.probability(m, (s) => s === 0),
      'bounded',
      (1 + Math.exp(-6)) / 2,
      1e-11
    )
  })

  it('tells 0 from -0 in a state', () => {
    const m = M.iterate(2, 1, (s, t) => (t === 0 ? M.map((b) => (b ? 0 : -0))(coin) : M.of(1 / s)))
    expectExact(
      M.probability(m, (x) => x > 0),
      '1/2'
    )
  })
})
