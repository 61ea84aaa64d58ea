import fc from 'fast-check'
import { ratio, sets } from 'giry-ts'
import { expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'

const end = fc.oneof(
  fc.integer({ min: -3, max: 3 }),
  fc.constantFrom(-Infinity, Infinity, ratio(2), ratio(1, 2))
)
const pieces = fc.array(fc.tuple(end, end, fc.boolean(), fc.boolean()), { maxLength: 4 })
const build = (list) => sets.union(...list.map(([a, b, c, d]) => sets.interval(a, b, c, d)))
const plain = (x) => (typeof x === 'number' ? x : x.toNumber())
const inside = (list, x) =>
  list.some(([a, b, c, d]) => (c ? x >= plain(a) : x > plain(a)) && (d ? x <= plain(b) : x < plain(b)))
const grid = Array.from({ length: 33 }, (_, i) => i / 4 - 4)

it('agrees with membership point by point', () => {
  fc.assert(
    fc.property(pieces, pieces, (a, b) =>
      grid.every(
        (x) =>
          sets.has(sets.union(build(a), build(b)), x) === (inside(a, x) || inside(b, x)) &&
          sets.has(sets.intersection(build(a), build(b)), x) === (inside(a, x) && inside(b, x)) &&
          sets.has(sets.complement(build(a)), x) === !inside(a, x)
      )
    ),
    { seed: 1, numRuns: 500 }
  )
})

it('has one form for each set', () => {
  expect(String(sets.union(sets.ico(0, 1), sets.ioc(1, 2), sets.point(1), sets.point(5)))).toBe(
    '[0, 2] ∪ {5}'
  )
  expect(sets.complement(sets.all)).toEqual(sets.empty)
})

it('decides ties with rational ends as written', () => {
  expect(sets.has(sets.ioc(0, ratio(1, 3)), 1 / 3)).toBe(true)
  expect(sets.has(sets.ioo(0, ratio(1, 10)), 0.1)).toBe(false)
})

it('refuses NaN as an end', () => {
  expectRefusal(() => sets.icc(NaN, 1), 'invalid-parameter', 'NaN')
})
