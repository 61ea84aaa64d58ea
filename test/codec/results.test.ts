import fc from 'fast-check'
import * as M from 'giry-ts'
import { AnswerCodec, decode, NumberCodec, TableCodec } from 'giry-ts/codec'
import * as t from 'io-ts'
import { describe, expect, it } from 'vitest'
import { expectLeft, right, throughJson } from './support.js'

const roundTrip = <A, O>(codec: t.Type<A, O>, value: A) =>
  right(decode(codec, throughJson(codec.encode(value))))
const Numbers = TableCodec(NumberCodec)

describe('AnswerCodec', () => {
  it('keeps any fraction whole', () => {
    const property = fc.property(fc.bigInt(), fc.bigInt({ min: 1n }), (p, q) => {
      const rational = M.ratio(p, q)
      const value = rational.toNumber()
      const answer = { kind: 'exact', value, rational, lower: value, upper: value } as const
      expect(roundTrip(AnswerCodec, answer)).toEqual(answer)
    })
    fc.assert(property, { seed: 1 })
  })

  it('keeps any bounds, infinite ones too', () => {
    const number = fc.double({ noNaN: true }).map((x) => x + 0)
    const kinds = fc.constantFrom('bounded', 'numeric', 'sampled')
    const property = fc.property(kinds, fc.tuple(number, number, number), (kind, three) => {
      const [lower, value, upper] = three.sort((a, b) => (a < b ? -1 : 1))
      expect(roundTrip(AnswerCodec, { kind, value, lower, upper })).toEqual({ kind, value, lower, upper })
    })
    fc.assert(property, { seed: 1 })
  })

  it('keeps notes, and adds none', () => {
    const plain = { kind: 'sampled', value: 1, lower: 0, upper: 2 } as const
    const noted = { ...plain, notes: ['Use R.add.', 'é\n\u001b'] }
    for (const answer of [plain, noted]) {
      expect(roundTrip(AnswerCodec, answer)).toStrictEqual(answer)
      expect(AnswerCodec.is(answer)).toBe(true)
    }
  })

  const third = AnswerCodec.encode(M.probability(M.uniformInt(1, 3), (x) => x === 1))
  it.each([
    [{ version: 2 }, '$.version, found 2'],
    [{ kind: 'sure' }, "$.kind, found 'sure'"],
    [{ rational: '1/2' }, '$.rational, found 1/2'],
    [{ rational: undefined }, '$.rational, found nothing'],
    [{ notes: 'why' }, "$.notes, found 'why'"],
    [{ notes: [1] }, '$.notes[0], found 1'],
    [{ upper: 0 }, '$.value'],
    [{ lower: null }, '$.lower, found null']
  ])('refuses %j', (change, part) =>
    expectLeft(decode(AnswerCodec, { ...third, ...change }), part, 'expected')
  )
})

describe('TableCodec', () => {
  it('keeps entries and answers', () => {
    const entries = fc.array(
      fc.tuple(fc.oneof(fc.string(), fc.constant('__proto__')), fc.integer({ min: 1 })),
      { minLength: 1 }
    )
    const property = fc.property(entries, fc.constantFrom('rational', 'float'), (pairs, weights) => {
      const table = M.enumerate(M.categorical(pairs), { weights })
      const copy = roundTrip(TableCodec(t.string), table)
      expect(throughJson(copy)).toEqual(throughJson(table))
      expect(copy.probability((s) => s < 'a').rational).toEqual(table.probability((s) => s < 'a').rational)
    })
    fc.assert(property, { seed: 1 })
  })

  it('keeps the doubt of a bounded table and of a numeric one', () => {
    const bounded = roundTrip(Numbers, M.enumerate(M.geometric(0.5), { tolerance: 1e-3 })).probability(
      (k) => k % 2 === 0
    )
    const rounded = M.enumerate(M.map(Math.round)(M.uniform(0, 3)))
    const numeric = roundTrip(Numbers, rounded).probability((k) => k > 0 && k < 3)
    expect([bounded.kind, numeric.kind]).toEqual(['bounded', 'numeric'])
    for (const { lower, upper } of [bounded, numeric]) expect(lower < 2 / 3 && 2 / 3 < upper).toBe(true)
  })

  it('refuses a table that is not one', () => {
    const json = Numbers.encode(M.enumerate(M.uniformInt(1, 2)))
    expectLeft(
      decode(Numbers, { ...json, entries: json.entries.slice(1) }),
      '$.entries, found 0.5',
      'sum to 1'
    )
    expectLeft(decode(TableCodec(t.string), json), '$.entries[0].value, found 1, but expected string')
    expectLeft(decode(Numbers, { ...json, entries: [7] }), '$.entries[0], found 7, but expected an object')
    expectLeft(decode(Numbers, { ...json, unresolved: 0.1 }), '$.unresolved')
  })
})
