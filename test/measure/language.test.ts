import { sequenceS } from 'fp-ts/lib/Apply.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as RA from 'fp-ts/lib/ReadonlyArray.js'
import * as M from 'giry-ts'
import { inspect } from 'node:util'
import { describe, expect, it } from 'vitest'
import { expectExact, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const die = M.uniformInt(1, 6)
const coin = M.bernoulli(0.5)
const only = (m) => {
  const { entries } = M.enumerate(m)
  expect(entries.map(({ rational }) => String(rational))).toEqual(['1'])
  return entries[0].value
}
const size = (values) =>
  M.enumerate(M.flatMap((i) => M.of(values[i]))(M.uniformInt(0, values.length - 1))).entries.length

describe('stack safety', () => {
  const MILLION = 1_000_000
  it.each([5500, MILLION])('traverses %d items', (count) => {
    const doubled = only(M.traverseArray((n) => M.of(2 * n))(RA.makeBy(count, (i) => i + 1)))
    expect([doubled.length, doubled[0], doubled.at(-1)]).toEqual([count, 2, 2 * count])
  })
  it("traverses with fp-ts's own traverse", () => {
    expect(only(RA.traverse(M.Applicative)((n) => M.of(2 * n))(RA.makeBy(5500, (i) => i + 1))).at(-1)).toBe(
      11_000
    )
  })
  it('nests a million binds to the left and to the right', () => {
    let left = M.of(0)
    for (let i = 0; i < MILLION; i++) left = M.flatMap((x) => M.of(x + 1))(left)
    const right = (i) => (i === MILLION ? M.of(i) : M.flatMap(right)(M.of(i + 1)))
    expect([only(left), only(right(0))]).toEqual([MILLION, MILLION])
  })
  it('runs long generators, deep recursion, long Do chains and nested normalize', () => {
    const count = M.gen(function* () {
      let total = 0
      for (let i = 0; i < 200_000; i++) total += yield* M.of(1)
      return total
    })
    const deep = (n) =>
      M.gen(function* () {
        return n === 0 ? 0 : 1 + (yield* deep(n - 1))
      })
    let chain = M.bind('x0', () => M.of(0))(M.Do)
    for (let i = 1; i <= 50_000; i++) chain = M.bind(`x${i}`, (s) => M.of(s[`x${i - 1}`] + 1))(chain)
    let staged = M.of(0)
    for (let i = 0; i < 20_000; i++) staged = M.normalize(M.map((x) => x + 1)(staged))
    expect([only(count), only(deep(100_000)), only(chain).x50000, only(staged)]).toEqual([
      200_000, 100_000, 50_000, 20_000
    ])
  })
})

describe('outcomes', () => {
  it('merge by structure, whatever the order of keys', () => {
    expect(
      M.enumerate(
        M.uniformFrom([
          { a: 1, b: 2 },
          { b: 2, a: 1 }
        ])
      ).entries
    ).toHaveLength(1)
    for (const make of [
      () => [1, [2]],
      () => new Set([1, 2]),
      () => new Map([[1, {}]]),
      () => new Date(5),
      () => M.ratio(1, 3),
      () => Uint8Array.of(1),
      () => NaN
    ])
      expect(size([make(), make()])).toBe(1)
    expect(size([0, -0])).toBe(1)
  })
  it('stay apart when they differ', () => {
    expect(M.enumerate(M.uniformFrom([Infinity, -Infinity, null])).entries).toHaveLength(3)
    expect(
      size([
        1,
        '1',
        1n,
        [1],
        ['1'],
        ['1,1'],
        ['1', '1'],
        Uint8Array.of(1),
        { 0: 1 },
        undefined,
        [undefined],
        [null],
        []
      ])
    ).toBe(13)
    expect(size([() => 1, () => 1, new URL('a:b'), new URL('a:b')])).toBe(4)
  })
  it('are not merged in mid-program where the program can tell them apart', () => {
    const zero = M.map((b) => (b ? 0 : -0))(coin)
    expect(fractions(M.enumerate(M.map((z) => 1 / z)(zero)))).toEqual({ Infinity: '1/2', '-Infinity': '1/2' })
    const cache = M.map((b) => new Set(b ? [1, 2] : [2, 1]))(coin)
    expect(fractions(M.enumerate(M.map((set) => [...set][0])(cache)))).toEqual({ 1: '1/2', 2: '1/2' })
  })
  it('may contain themselves', () => {
    const ring = { next: undefined }
    ring.next = ring
    expect(size([ring, ring, { next: 1 }])).toBe(2)
  })
  it('merge by a key', () => {
    const table = M.enumerate(M.map((n) => new URL(`a:${n % 2}`))(die), { key: String })
    expect(fractions(table)).toEqual({ 'a:0': '1/2', 'a:1': '1/2' })
  })
})

describe('weights', () => {
  it('add up for repeated categories', () => {
    expect(
      fractions(
        M.enumerate(
          M.categorical([
            ['a', 0.2],
            ['a', 0.3],
            ['b', 0.5]
          ])
        )
      ).a
    ).toBe('1/2')
    expect(
      fractions(
        M.enumerate(
          M.categorical([
            ['a', 1],
            ['b', 1]
          ])
        )
      ).a
    ).toBe('1/2')
  })
  it('are floats when computed, or when asked for', () => {
    expect(M.probability(M.bernoulli(1 - 0.9), (x) => x).kind).toBe('closed-form')
    expect(M.enumerate(die, { weights: 'float' }).entries[0]).toEqual({
      value: 1,
      probability: expect.closeTo(1 / 6, 15)
    })
  })
  it('do not underflow over 10,000 observations', () => {
    const model = pipe(
      M.uniformFrom([0.4, 0.6]),
      M.tap((p) =>
        M.observeAll(
          M.bernoulli(p),
          RA.makeBy(10_001, (i) => i % 2 === 0)
        )
      )
    )
    for (const weights of ['rational', 'float'] as const) {
      const table = M.enumerate(model, { weights })
      expect(table.probability((p) => p > 0.5).value).toBeCloseTo(0.6, 10)
      expect(table.logEvidence).toBeCloseTo(5000 * Math.log(0.24) + Math.log(0.5), 7)
    }
  })
  it('are kept inside normalize', () => {
    const inner = (b) => M.filter((x) => x <= (b ? 1 : 5))(die)
    expectExact(
      M.probability(M.tap(inner)(coin), (b) => b),
      '1/6'
    )
    expectExact(
      M.probability(M.tap((b) => M.normalize(inner(b)))(coin), (b) => b),
      '1/2'
    )
  })
})

describe('refusals', () => {
  it('names a bad parameter', () => {
    expectRefusal(
      () => M.enumerate(M.flatMap(() => M.bernoulli(1.1))(coin)),
      'invalid-parameter',
      'p',
      '1.1',
      '[0, 1]'
    )
  })
  it('reports impossible evidence', () => {
    const none = pipe(
      M.product(coin, coin),
      M.filter(([l, t]) => l || t),
      M.filter(([l]) => !l),
      M.filter(([, t]) => !t)
    )
    expectRefusal(() => M.enumerate(none), 'impossible-evidence')
    expectRefusal(() => M.probability(none, () => true), 'impossible-evidence')
    expectRefusal(() => M.sample(none, { n: 1, seed: 1 }), 'impossible-evidence')
  })
  it('refuses a blow-up, and names what to use', () => {
    expectRefusal(() => M.enumerate(M.replicate(40, die)), 'budget-exceeded', 'vec.iid', '1.3e+31')
    const forever = (n) => M.flatMap(forever)(M.of(n + 1))
    expectRefusal(() => M.enumerate(forever(0), { budget: 1e5 }), 'budget-exceeded', 'loop')
  })
  it('explains a function that returns no measure', () => {
    expectRefusal(
      () => M.enumerate(M.flatMap((x) => x)(die)),
      'invalid-parameter',
      'flatMap',
      'wrap a plain value in of'
    )
  })
  it('returns only its own errors from attempt', () => {
    expect(M.attempt(() => M.bernoulli(2))).toMatchObject({
      _tag: 'Left',
      left: { code: 'invalid-parameter' }
    })
    expect(() => M.attempt(() => JSON.parse('{'))).toThrow(SyntaxError)
  })
})

describe('combinators', () => {
  it('agree on the sum of two dice', () => {
    const programs = [
      M.map(({ a, b }) => a + b)(sequenceS(M.Apply)({ a: die, b: die })),
      pipe(
        die,
        M.bindTo('a'),
        M.apS('b', die),
        M.map(({ a, b }) => a + b)
      ),
      pipe(
        die,
        M.map((a) => (b) => a + b),
        M.ap(die)
      ),
      M.flatten(M.map((a) => M.map((b) => a + b)(die))(die)),
      M.kernel.andThen(
        M.kernel.product(
          () => die,
          () => die
        ),
        M.kernel.deterministic(([a, b]) => a + b)
      )([0, 0])
    ]
    for (const program of programs)
      expectExact(
        M.probability(program, (total) => total === 9),
        '1/9'
      )
  })
  it('give results that print and survive JSON', () => {
    const table = M.enumerate(coin)
    expect(inspect(table)).toBe('Table (exact)\n  false  0.500000    1/2\n   true  0.500000    1/2')
    expect(JSON.parse(JSON.stringify(table)).entries[1]).toEqual({
      value: true,
      probability: 0.5,
      rational: '1/2'
    })
    expect(JSON.parse(JSON.stringify(M.law(M.uniform(0, 4)))).quantiles[2]).toEqual({ p: 0.5, x: 2 })
  })
})

it('takes the measure first too', () => {
  const die = M.uniformInt(1, 6)
  const high = M.tap(die, (face) => M.condition(face > 4))
  const doubled = M.map((face: number) => 2 * face)(M.flatMap(high, (face) => M.uniformInt(face, 6)))
  expect(M.enumerate(doubled).entries.map(({ value, rational }) => `${value}: ${rational}`)).toEqual([
    '10: 1/4',
    '12: 3/4'
  ])
  // `Array.prototype.map` passes more than the function.
  expect([M.of].map(M.flatMap)[0](die)).toSatisfy(M.isMeasure)
})
