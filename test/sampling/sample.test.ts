import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { fits } from '../support/frequency.js'

const coin = M.bernoulli(0.5)
const die = M.uniformInt(1, 6)
const one = <A>(m: M.Measure<A>, budget?: number) => M.sample(m, { n: 1, seed: 1, budget })[0]
const hasRate = <A>(m: M.Measure<A>, event: (a: A) => boolean, p: number, n = 20_000) =>
  fits(M.sample(m, { n, seed: 1 }).filter(event).length, n, p)
const even = M.filter((x: number) => x % 2 === 0)(die)

describe('sample', () => {
  it('draws with the right frequencies, and a planted bias is caught', () => {
    const total = M.gen(function* () {
      return (yield* die) + (yield* die)
    })
    expect(hasRate(total, (x) => x === 7, 1 / 6)).toBe(true)
    expect(hasRate(M.bernoulli(0.54), (x) => x, 0.5)).toBe(false)
  })

  it('gives unrelated, repeatable streams', () => {
    const seeds = ['11', '111', 42, 43, '', 0, '0']
    const streams = () => seeds.map((seed) => M.sample(die, { n: 40, seed }).join(''))
    expect(new Set(streams()).size).toBe(seeds.length)
    expect(streams()).toEqual(streams())
  })

  it('gives what sampler gives', () => {
    expect(Array.from({ length: 50 }, M.sampler(even, { seed: 3 }))).toEqual(
      M.sample(even, { n: 50, seed: 3 })
    )
  })

  it('refuses weights, and names infer', () => {
    expectRefusal(() => one(M.observe(die, 1)), 'unsupported', 'observe', 'infer')
    expectRefusal(() => one(M.score(-1)), 'unsupported', 'score', 'infer')
  })

  it('checks its arguments', () => {
    expectRefusal(() => M.sample(die, { n: -1, seed: 1 }), 'invalid-parameter', 'n is -1')
    expectRefusal(() => M.sample(die, { n: 1, seed: NaN }), 'invalid-parameter', 'seed')
    expectRefusal(() => M.sample(die, undefined as never), 'invalid-parameter', 'options')
    expectRefusal(() => one(M.flatMap(() => 3 as never)(die)), 'invalid-parameter', 'flatMap')
    expectRefusal(() => one(M.gen((() => 3) as never)), 'invalid-parameter', 'generator')
  })
})

describe('depth', () => {
  const N = 1_000_000

  it('runs a million binds nested left, and right', () => {
    let m = M.of(0)
    for (let i = 0; i < N; i++) m = M.flatMap((x: number) => M.of(x + 1))(m)
    const from = (x: number): M.Measure<number> => (x === N ? M.of(x) : M.flatMap(from)(M.of(x + 1)))
    expect([one(m), one(from(0))]).toEqual([N, N])
  })

  it('traverses a million items', () => {
    const doubled = one(
      M.traverseArray((x: number) => M.of(2 * x))(Array.from({ length: N }, (_, i) => i + 1))
    )
    expect([doubled.length, doubled[0], doubled[N - 1]]).toEqual([N, 2, 2 * N])
  })

  it('recurses through gen and normalize', () => {
    const depth = (k: number): M.Measure<number> =>
      M.gen(function* () {
        return k === 0 ? 0 : 1 + (yield* M.normalize(depth(k - 1)))
      })
    expect(one(depth(100_000))).toBe(100_000)
  })

  it('ends endless programs and absurd sizes', () => {
    const forever = M.gen(function* () {
      for (;;) yield* coin
    })
    const deeper: M.Measure<number> = M.map((x: number) => x)(M.flatMap(() => deeper)(coin))
    for (const m of [forever, M.loop(0, (x) => M.of(left(x)))] as M.Measure<unknown>[])
      expectRefusal(() => one(m, 100_000), 'budget-exceeded', 'steps')
    expectRefusal(() => one(deeper), 'budget-exceeded', 'deep')
    const nested: M.Measure<number> = M.gen(function* () {
      return 1 + (yield* nested)
    })
    expectRefusal(() => one(nested), 'budget-exceeded', '400000')
    expectRefusal(() => one(M.replicate(1e12, die)), 'budget-exceeded')
    expectRefusal(() => one(M.vec.iid(1e12, die)), 'budget-exceeded')
    expectRefusal(() => one(M.iterate(1e12, 0, M.of)), 'budget-exceeded')
    expectRefusal(() => M.sample(die, { n: 1e12, seed: 1 }), 'budget-exceeded', 'sampler')
    expectRefusal(() => M.sample(M.replicate(1e4, die), { n: 1e6, seed: 1 }), 'budget-exceeded', 'sampler')
  })

  it('runs a loop to its end', () => {
    const tosses = M.loop(1, (k) => M.map((heads: boolean) => (heads ? right(k) : left(k + 1)))(coin))
    expect(hasRate(tosses, (k) => k === 2, 1 / 4)).toBe(true)
  })
})

describe('rejection', () => {
  it('reports impossible evidence', () => {
    const m = pipe(
      M.product(coin, coin),
      M.filter(([l, t]) => l || t),
      M.filter(([l]) => !l),
      M.filter(([, t]) => !t)
    )
    expectRefusal(() => one(m), 'impossible-evidence')
    expectRefusal(
      () => one(M.filter((x: number) => Math.cos(x) > 2)(M.normal(0, 1)), 1e4),
      'impossible-evidence'
    )
  })

  it('finds a narrow event that a grid would miss', () => {
    const narrow = M.filter((x: number) => Math.abs(x - 0.3123) < 5e-6)(M.uniform(0, 1))
    expect(M.sample(M.map((x: number) => x.toFixed(4))(narrow), { n: 4, seed: 1 })).toEqual(
      Array(4).fill('0.3123')
    )
  })

  it('retries independent parts alone', () => {
    const m = pipe(
      M.Do,
      M.bind('first', () => die),
      M.bind('rest', () => M.vec.iid(200, even)),
      M.bind('more', () => M.replicate(200, even))
    )
    const { rest, more } = one(m)
    expect([...M.vec.toArray(rest), ...more].every((x) => x % 2 === 0)).toBe(true)
  })

  it('lets the mass of a part weigh the draws that it depends on', () => {
    const evens = (two: boolean) => M.replicate(two ? 2 : 1, even)
    const inScope = pipe(
      coin,
      M.bindTo('two'),
      M.tap(({ two }) => evens(two))
    )
    expect(hasRate(M.flatMap(evens)(coin), (xs) => xs.length === 2, 1 / 3)).toBe(true)
    expect(hasRate(inScope, ({ two }) => two, 1 / 3)).toBe(true)
  })

  it('draws from a far tail of a symbolic draw', () => {
    expect(one(M.truncate(M.symbolic(M.normal(0, 1)), M.sets.ico(35, Infinity)))).toBeGreaterThan(35)
  })

  it('finds a weight on a rare path of a normalize', () => {
    const lifted = (p: number) =>
      M.normalize(
        M.tap((hit: boolean) => (hit ? M.score(Math.log((1 - p) / p)) : M.of(undefined)))(M.bernoulli(p))
      )
    const m = M.flatMap(() => lifted(1e-9))(coin)
    expect(
      fits(Array.from({ length: 1000 }, M.sampler(m, { seed: 1 })).filter(Boolean).length, 1000, 0.5)
    ).toBe(true)
    for (const method of ['importance', 'smc', 'mh'] as const)
      expect(M.infer(m, { method, n: 1000, seed: 1 }).probability((hit) => hit).value).toBeCloseTo(0.5, 1)
    const late = M.iterate(2000, 0, (hits, i) =>
      M.map((hit: boolean) => hits + Number(hit))(i < 40 ? M.normalize(M.of(false)) : lifted(0.002))
    )
    expect(fits(one(late), 1960, 0.5)).toBe(true)
    expectRefusal(M.sampler(late, { seed: 1 }), 'unsupported', 'from the first run')
  })

  it('keeps conditions inside normalize and truncate', () => {
    const normalized = M.flatMap((b: boolean) => (b ? M.normalize(even) : M.of(0)))(coin)
    const doubled = M.map((x: number) => 2 * x)(die)
    const truncated = M.flatMap((b: boolean) => (b ? M.truncate(doubled, M.sets.icc(0, 4)) : M.of(0)))(coin)
    expect(hasRate(normalized, (x) => x === 2, 1 / 6)).toBe(true)
    expect(hasRate(truncated, (x) => x === 2, 1 / 4)).toBe(true)
  })
})

describe.each([0, 60])('a scope with %i more fields', (extra) => {
  const padding = Object.fromEntries(Array.from({ length: extra }, (_, i) => [`p${i}`, i]))
  const start = Object.entries(padding).reduce<M.Measure<Record<string, unknown>>>(
    (m, [name, value]) => M.apS(name, M.of(value))(m),
    M.Do
  )
  // Later runs reuse the plan of the first.
  const last = <A>(m: M.Measure<A>) => M.sample(m, { n: 4, seed: 1 })[3]

  it('is unchanged once it has escaped', () => {
    const result = last(
      pipe(
        start,
        M.bind('a', () => M.of(1)),
        M.let('whole', (scope) => scope),
        M.let('spread', ({ ...rest }) => rest),
        M.let('later', (scope) => () => [scope.a, 'b' in scope]),
        M.bind('b', () => M.of(2)),
        M.bind('a', () => M.of(3))
      )
    )
    expect(result.whole).toEqual({ ...padding, a: 1 })
    expect(Object.keys(result.spread as object)).toEqual([...Object.keys(padding), 'a', 'whole'])
    expect((result.later as () => unknown)()).toEqual([1, false])
    expect(result.a).toBe(3)
  })

  it('keeps __proto__ as a field', () => {
    const result = last(
      pipe(
        start,
        M.let('__proto__', () => ({ hidden: 1 })),
        M.let('seen', (scope) => scope['__proto__'])
      )
    )
    expect(Object.getPrototypeOf(result)).toBe(Object.prototype)
    expect(Object.entries(result).slice(extra)).toEqual([
      ['__proto__', { hidden: 1 }],
      ['seen', { hidden: 1 }]
    ])
  })
})

it('runs a chain of 100,000 fields, and leaves its starting record alone', () => {
  const base = { x0: 0 }
  let m: M.Measure<Record<string, number>> = M.of(base)
  for (let i = 1; i <= 100_000; i++)
    m = M.bind(`x${i}` as string, (s: Record<string, number>) => M.of(s[`x${i - 1}`] + 1 + s.x0))(m)
  expect(one(m).x100000).toBe(100_000)
  expect(base).toEqual({ x0: 0 })
})
