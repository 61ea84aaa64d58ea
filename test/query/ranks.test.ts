import fc from 'fast-check'
import * as M from 'giry-ts'
import { describe, expect, test } from 'vitest'

const { R, vec } = M
const check = (numRuns, ...property) => fc.assert(fc.property(...property), { numRuns, seed: 9 })

/** The chance that the k-th least of n draws is at most a value whose cdf is p. */
const atMost = (p, k, n) => {
  let [sum, ways] = [M.ratio(0), 1]
  for (let j = 0; j <= n; ways = (ways * (n - j)) / ++j)
    if (j >= k)
      sum = sum.add(
        p
          .pow(j)
          .mul(
            M.ratio(1)
              .sub(p)
              .pow(n - j)
          )
          .mul(ways)
      )
  return sum
}

const ranksAmong = fc
  .integer({ min: 1, max: 5 })
  .chain((n) => fc.tuple(fc.integer({ min: 1, max: n }), fc.constant(n)))

describe('one order statistic of many listed values', () => {
  const values = Array.from({ length: 6000 }, (_, i) => [i, i % 4])
  const total = values.reduce((sum, [, weight]) => sum + weight, 0)
  const mu = M.categorical(values)

  test('agrees with the binomial tail, for any function of a draw and any event', () =>
    check(15, ranksAmong, fc.integer({ min: 2, max: 40 }), fc.nat(5), ([k, n], modulus, residue) => {
      const [score, holds] = [(x) => (x * x) % modulus, (y) => y % 3 === residue % 3]
      const cdf = (y) =>
        M.ratio(
          values.reduce((sum, [x, weight]) => sum + (score(x) <= y ? weight : 0), 0),
          total
        )
      let expected = M.ratio(0)
      for (let y = 0; y < modulus; y++)
        if (holds(y)) expected = expected.add(atMost(cdf(y), k, n)).sub(atMost(cdf(y - 1), k, n))
      const program = M.map((v) => vec.orderStatistic(vec.map(v, score), k))(vec.iid(n, mu))
      expect(String(M.probability(program, holds).rational)).toBe(String(expected))
    }))

  test('leaves other programs to the evaluator', () => {
    const pair = vec.iid(2, M.uniformInt(1, 6000))
    const half = (x) => Number(x > 3000)
    const differ = (v) => vec.max(vec.map(v, half)) !== vec.min(vec.map(v, half))
    expect(String(M.probability(pair, differ).rational)).toBe('1/2')
    expect(String(M.probability(M.map((v) => vec.count(v, half))(pair), M.sets.point(2)).rational)).toBe(
      '1/4'
    )
  })

  test('takes a set as its event', () => {
    const largest = M.map(vec.max)(vec.iid(3, M.uniformInt(1, 6000)))
    expect(String(M.probability(largest, M.sets.ioc(0, 2000)).rational)).toBe('1/27')
    expect(() =>
      M.probability(M.map((v) => `${vec.max(v)}`)(vec.iid(3, M.uniformInt(1, 6000))), M.sets.ioc(0, 9))
    ).toThrow(M.GiryError)
  })
})

describe('ranksOf', () => {
  const laws = [
    M.uniformInt(1, 2000),
    M.uniform(0, 2000),
    M.mixture([
      [M.uniform(0, 2000), 2],
      [M.of(500), 1],
      [M.of(1500), 1]
    ])
  ]

  test('agrees with the binomial tail, on atoms and beside them', () =>
    check(
      60,
      fc.constantFrom(...laws),
      ranksAmong,
      fc.nat(9),
      fc.boolean(),
      (mu, [k, n], place, isStrict) => {
        const cut = 250 * place
        const below = M.law(mu).measure(M.sets.interval(-Infinity, cut, false, !isStrict)).rational
        const holds = (v) => (isStrict ? R.lt : R.le)(vec.orderStatistic(v, k), cut)
        expect(String(M.ranksOf(M.symbolic(mu)).probability(n, holds).rational)).toBe(
          String(atMost(below, k, n))
        )
      }
    ))

  test('refuses arithmetic, and declines what it cannot rank', () => {
    const ranks = M.ranksOf(M.symbolic(laws[0]))
    expect(() => ranks.probability(2, (v) => R.lt(R.add(vec.max(v), 1), 9))).toThrow(/needs more of a point/)
    expect(M.ranksOf(M.symbolic(M.uniformInt(1, 6)))).toBeUndefined()
    expect(M.ranksOf(M.map((x) => x === 7)(M.symbolic(laws[0])))).toBeUndefined()
  })

  test('a mean sees === on an atom, and a small mass in the upper tail', () => {
    expect(M.expectationOnRanks(M.symbolic(laws[0]), (x) => Number(x === 7))).toBeUndefined()
    expect(String(M.expectationOnRanks(M.symbolic(laws[2]), (x) => Number(x === 500)).rational)).toBe('1/4')
    const tail = M.expectationOnRanks(M.symbolic(M.exponential(1)), (x) => Number(R.gt(x, 50)))
    expect(tail.value / Math.exp(-50)).toBeCloseTo(1, 12)
  })
})
