'use giry'
// Values at the edge of what the continuous rules and lazy shuffles can hold.
import * as M from 'giry-ts'
import { expect, it } from 'vitest'

const EXACT = { sampling: false }
const chance = (m, event) => M.probability(m, event, EXACT).value
const standard = M.normal(0, 1)

it('a sum that was observed directly equals what was observed', () => {
  for (const y of [1, 3, 0.1 + 0.2, Math.PI, -1e6 / 7, 0]) {
    const fixed = M.gen(function* () {
      const [a, b] = [yield* M.normal(0.3, 2), yield* standard]
      const sum = a + b
      yield* M.observe(M.dirac(a + b), y)
      yield* M.observe(M.dirac(a + b), y)
      return a + b >= y && a + b <= y && sum === y
    })
    expect(chance(fixed, (holds) => holds)).toBe(1)
  }
})

it('observations that close a loop agree', () => {
  const loop = M.gen(function* () {
    const [a, b, c] = [yield* standard, yield* standard, yield* standard]
    for (const [difference, y] of [
      [a - b, 1],
      [b - c, 2]
    ])
      yield* M.observe(M.dirac(difference), y)
    yield* M.observe(M.dirac(a - c), 3)
    return a
  })
  expect(M.expectation(loop, EXACT).value).toBeCloseTo(4 / 3, 12)
})

it('a small difference of large means is kept, and is not exact', () => {
  const gap = M.gen(function* () {
    const [start, noise] = [yield* M.normal(1.7e12, 1000), yield* standard]
    return start + noise + 0.125 - noise - start
  })
  expect(M.expectation(gap, EXACT)).toMatchObject({ kind: 'closed-form', value: expect.closeTo(0.125, 1.5) })
})

it('a root that rounds onto an end gives no exact answer', () => {
  const { kind, lower, upper } = M.probability(M.uniform(0, 1), (x) => (1 - x) * (1 - x) * (2 - x) < 1e-40)
  expect([kind === 'exact', lower <= 1e-20 && upper >= 1e-20]).toEqual([false, true])
})

it('a long shuffle that is cloned is sampled', () => {
  const deck = M.shuffle(Array.from({ length: 20 }, (_, i) => i))
  const { kind, value } = M.expectation(deck, (cards) => structuredClone(cards)[0], { n: 4000 })
  // Five standard errors.
  expect([kind, Math.abs(value - 9.5) < 0.46]).toEqual(['sampled', true])
})
