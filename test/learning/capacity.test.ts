import fc from 'fast-check'
import * as M from 'giry-ts'
import * as L from 'giry-ts/learning'
import { describe, expect, test } from 'vitest'
import { hypothesesOf, tables, upTo } from './support.js'

const POINTS = 7
const points = upTo(POINTS)
const subsets = upTo(2 ** POINTS).map((bits) => points.filter((x) => (bits >> x) & 1))
const labellings = (table, subset) => new Set(table.map((row) => subset.map((x) => row[x]).join())).size
const holds = (numRuns, predicate) =>
  !fc.check(fc.property(tables(POINTS, 40), predicate), { numRuns, seed: 3 }).failed
const check = (predicate) => fc.assert(fc.property(tables(POINTS, 40), predicate), { numRuns: 100, seed: 3 })

describe('against every subset, and every choice of signs', () => {
  test('vcDimension', () =>
    check((table) => {
      const { dimension, shattered } = L.vcDimension(hypothesesOf(table), points)
      const sizes = subsets.filter((s) => labellings(table, s) === 2 ** s.length).map((s) => s.length)
      expect([dimension, shattered.length]).toEqual([Math.max(...sizes), dimension])
      expect(labellings(table, shattered)).toBe(2 ** dimension)
    }))

  test('growth, with two labels and with three', () =>
    check((two) => {
      const three = two.map((row) => row.map((label, x) => Number(label) + Number(row[(x + 1) % POINTS])))
      for (const table of [two, three])
        for (const size of upTo(POINTS + 1))
          expect(L.growth(hypothesesOf(table), points, size)).toBe(
            Math.max(...subsets.filter((s) => s.length === size).map((s) => labellings(table, s)))
          )
    }))

  test('rademacher', () =>
    check((table) => {
      const score = (row, plus) => points.reduce((sum, x) => sum + (row[x] === plus.includes(x) ? 1 : -1), 0)
      const total = subsets.reduce((sum, plus) => sum + Math.max(...table.map((row) => score(row, plus))), 0)
      expect(String(L.rademacher(hypothesesOf(table), points).rational)).toBe(
        String(M.ratio(total, POINTS * 2 ** POINTS))
      )
    }))
})

describe('lemmas', () => {
  const sauer = (bound) => (table) => {
    const hypotheses = hypothesesOf(table)
    const { dimension } = L.vcDimension(hypotheses, points)
    return upTo(POINTS + 1).every((size) => L.growth(hypotheses, points, size) <= bound(dimension, size))
  }
  const massart = (share) => (table) =>
    L.rademacher(hypothesesOf(table), points).value <= share * L.massartBound(table.length, POINTS)

  test("Sauer's holds, and fails with one term fewer", () => {
    expect(holds(100, sauer(L.sauerBound))).toBe(true)
    expect(
      holds(
        100,
        sauer((d, n) => L.sauerBound(Math.max(0, d - 1), n))
      )
    ).toBe(false)
    expect(L.sauerBound(2, 10)).toBe(56)
  })

  test("Massart's holds, and fails without its 2", () => {
    expect(holds(100, massart(1))).toBe(true)
    expect(holds(100, massart(Math.SQRT1_2))).toBe(false)
  })
})

describe('large classes', () => {
  const fifty = upTo(50)
  const cuts = (count, seed) => M.sample(M.replicate(count, M.uniformInt(0, 50)), { n: 10_000, seed })

  test('10,000 pairs of intervals on 50 points have dimension 4', () => {
    const pairs = cuts(4, 1).map((ends) => (x) => ends.filter((end) => end <= x).length % 2 === 1)
    expect(L.vcDimension(pairs, fifty).dimension).toBe(4)
  })

  test('a search that is too long is refused with what it found', () => {
    const rows = M.sample(M.replicate(50, M.bernoulli(0.5)), { n: 10_000, seed: 1 })
    expect(() => L.vcDimension(hypothesesOf(rows), fifty)).toThrow(/at least 1[01], .* at most 13/)
  })

  test('thresholds on 50 points: the mean maximum of a random walk', () => {
    // The score of a threshold is 2 S(k) − S(n), and by reflection P(max S ≥ k) = P(S ≥ k) + P(S > k).
    const heads = M.law(M.binomial(50, 0.5))
    const maximum = fifty.reduce((sum, k) => sum + heads.sf((50 + k) / 2) + heads.sf((51 + k) / 2), 0)
    const answer = L.rademacher(
      upTo(51).map((h) => (x) => x < h),
      fifty
    )
    expect(answer.kind).toBe('exact')
    expect(answer.value).toBeCloseTo((2 * maximum) / 50, 12)
  })

  test('rademacher is sampled where it cannot be exact', () => {
    const hypotheses = hypothesesOf(M.sample(M.replicate(50, M.bernoulli(0.5)), { n: 100, seed: 1 }))
    const answer = L.rademacher(hypotheses, fifty, { n: 2000 })
    // The mean of the largest of 100 standard normals is 2.5076. The allowance is over 10 standard errors.
    expect(answer.kind).toBe('sampled')
    expect(Math.abs(answer.value - 2.5076 / Math.sqrt(50))).toBeLessThan(0.02)
  })
})

test('edges and refusals', () => {
  expect(L.vcDimension([() => true], [])).toEqual({ dimension: 0, shattered: [] })
  expect(L.rademacher([(x) => x / 2, () => 0], [1]).value).toBe(0.25)
  expect(() => L.vcDimension([(x) => x], [1, 2, 3])).toThrow(/at most two/)
  expect(() => L.growth([], [1], 1)).toThrow(/hypotheses/)
  expect(() => L.rademacher([() => 'yes'], [1])).toThrow(/a label/)
})
