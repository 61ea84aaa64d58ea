import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { fits } from '../support/frequency.js'

type Scope = Record<string, number>
type Step = (scope: Scope) => M.Measure<number>

const coin = M.bernoulli(0.5)
const die = M.uniformInt(1, 6)
const pass = M.of(undefined)
const rare = M.filter((x: number) => x > 0.9)(M.uniform(0, 1))
const chainOf = (steps: ReadonlyArray<Step>) =>
  steps.reduce<M.Measure<Scope>>((m, step, i) => M.bind(`x${i}` as string, step)(m), M.Do)
const hasRate = <A>(m: M.Measure<A>, event: (a: A) => boolean, p: number, n = 20_000) =>
  fits(M.sample(m, { n, seed: 1 }).filter(event).length, n, p)

it('gives a second sample what it gave the first', () => {
  const m = M.normalize(
    pipe(
      M.Do,
      M.bind('a', () => M.bernoulli(1e-6)),
      M.bind('b', () => coin),
      M.bind('c', () => coin),
      M.tap(({ a }) => (a ? M.score(40) : pass))
    )
  )
  const draws = () => M.sample(m, { n: 100, seed: 1 })
  const first = draws()
  expect(first.every(({ a }) => a)).toBe(true)
  M.enumerate(m)
  expect(draws()).toEqual(first)
})

describe('a step that ignores its scope is retried alone', () => {
  const forms: Record<string, Step> = {
    arrow: () => rare,
    function: function () {
      return rare
    },
    bound: ((m: M.Measure<number>) => m).bind(null, rare),
    wrapped: (...args) => Reflect.apply(() => rare, undefined, args),
    fresh: () => M.filter((x: number) => x > 0.9)(M.uniform(0, 1))
  }

  it.each(Object.keys(forms))('written as %s, with the same draws', (form) => {
    for (const length of [12, 40]) {
      const draws = (step: Step) => M.sample(chainOf(Array(length).fill(step)), { n: 3, seed: 1 })
      expect(Object.values(draws(forms[form])[0]).filter((x) => x > 0.9)).toHaveLength(length)
      expect(draws(forms[form])).toEqual(draws(forms.arrow))
    }
  })

  it('in a chain that each run builds anew', () => {
    const m = M.flatMap(() => chainOf(Array(12).fill(forms.function)))(M.of(0))
    expect(M.sample(m, { n: 3, seed: 1 }).map((scope) => scope.x11 > 0.9)).toEqual([true, true, true])
  })
})

describe('a step that reads its scope late weighs the earlier draws', () => {
  const atMost = (scope: Scope) => M.filter((x: number) => x <= scope.x0)(die)
  const sometimes = (scope: Scope) => M.flatMap((reads: boolean) => (reads ? atMost(scope) : die))(coin)
  const even = M.filter((x: number) => x % 2 === 0)(die)
  const cases: Record<string, readonly [Step, (x0: number) => number]> = {
    'in a filter': [atMost, (x0) => x0],
    'on some paths': [sometimes, (x0) => x0 + 6],
    'in the items of an array': [
      (scope) =>
        M.map(() => 0)(
          M.traverseArray(() =>
            M.filter(
              (
                (most) => (x: number) =>
                  x <= most
              )(scope.x0)
            )(die)
          )([0, 1])
        ),
      (x0) => x0 ** 2
    ],
    'before a part that is retried alone': [
      (scope) => M.map(() => 0)(M.sequenceArray([sometimes(scope), even, atMost(scope)])),
      (x0) => (x0 + 6) * x0
    ],
    'from an inner chain': [
      (scope) => M.map(() => 0)(chainOf([() => even, () => atMost(scope)])),
      (x0) => x0
    ],
    'unless a normalize holds the reading': [
      (scope) => M.map((x: number) => x)(M.normalize(atMost(scope))),
      () => 1
    ]
  }

  it.each(Object.keys(cases))('%s', (name) => {
    const [step, mass] = cases[name]
    const total = [1, 2, 3, 4, 5, 6].reduce((sum, x0) => sum + mass(x0), 0)
    expect(hasRate(chainOf([() => die, step]), ({ x0 }) => x0 > 4, (mass(5) + mass(6)) / total)).toBe(true)
  })
})

it('gives each step a scope of its own, which a cache can tell apart', () => {
  const cache = new WeakMap<Scope, number>()
  const size: Step = (scope) =>
    M.of(cache.get(scope) ?? cache.set(scope, Object.keys(scope).length).get(scope) ?? -1)
  const sizes = Array.from({ length: 12 }, (_, i) => i)
  for (const scope of M.sample(chainOf(Array(12).fill(size)), { n: 5, seed: 1 }))
    expect(Object.values(scope)).toEqual(sizes)
})

describe.each([3, 60])('structuredClone of a scope of %i fields', (length) => {
  const count = (scope: Scope) => Object.keys(structuredClone(scope)).length
  const after = (step: Step) =>
    M.map((s: Scope) => s[`x${length}`])(chainOf([...Array(length).fill(() => M.normal(0, 1)), step]))

  it('works under exact evaluation', () => {
    const m = chainOf([...Array(length).fill(() => M.of(0)), (scope: Scope) => M.of(count(scope))])
    expect(M.expectation(m, (scope) => scope[`x${length}`])).toMatchObject({ kind: 'exact', value: length })
  })

  it('works in a step, and in a closure of one', () => {
    const late: Step = (scope) => M.map(() => count(scope))(rare)
    for (const m of [after((scope) => M.of(count(scope))), after(late)]) {
      expect(M.sample(m, { n: 5, seed: 1 })).toEqual(Array(5).fill(length))
      for (const method of ['importance', 'smc'] as const)
        expect(new Set(M.infer(m, { method, seed: 1, n: 200 }).draws)).toEqual(new Set([length]))
    }
    const posterior = M.infer(
      after((scope) => M.of(count(scope))),
      { method: 'mh', seed: 1, n: 2, warmup: 0 }
    )
    expect(new Set(posterior.draws)).toEqual(new Set([length]))
  })
})

describe('a weight on a rare branch of a normalize is not ignored', () => {
  const branches: Record<string, M.Measure<boolean>> = {
    bernoulli: M.bernoulli(1e-7),
    categorical: M.categorical([
      [false, 1],
      [true, 1e-12]
    ]),
    mixture: M.mixture([
      [M.of(false), 1],
      [M.of(true), 1e-20]
    ]),
    'a count': M.map((k: number) => k > 0)(M.poisson(1e-7)),
    'an upper tail': M.map((x: number) => x > 5.5)(M.normal(0, 1)),
    'a lower tail': M.map((x: number) => x < 1e-8)(M.uniform(0, 1)),
    'several choices together': M.map((all: readonly boolean[]) => all.every(Boolean))(
      M.replicate(4, M.bernoulli(0.01))
    )
  }
  const weighted = (branch: M.Measure<boolean>, logWeight: number) =>
    M.normalize(
      M.gen(function* () {
        const total = (yield* M.replicate(30, die)).reduce((a, b) => a + b)
        const taken = yield* branch
        if (taken) yield* M.score(logWeight)
        return { total, taken }
      })
    )

  it.each(Object.keys(branches))('%s', (name) => {
    expectRefusal(() => M.sample(weighted(branches[name], 70), { n: 10, seed: 1 }), 'unsupported', 'infer')
  })

  it('unless it can change nothing', () => {
    expect(M.sample(weighted(M.bernoulli(1e-15), -1), { n: 1, seed: 1 })[0].taken).toBe(false)
  })
})

describe("a user's distribution that reads a variable", () => {
  it('follows it from query to query', () => {
    let r = 0.25
    const draw = () => 0
    const coin = M.distribution({
      name: 'coin',
      support: [0, 1],
      logDensity: (x) => Math.log(x ? r : 1 - r),
      draw
    })
    const wait = M.distribution({
      name: 'wait',
      support: M.sets.ico(0, Infinity),
      logDensity: (x) => Math.log(r) - r * x,
      draw: (random) => -Math.log(random()) / r
    })
    const tries = M.distribution({
      name: 'tries',
      support: { integers: [0, Infinity] },
      logDensity: (k) => Math.log(r) + k * Math.log1p(-r),
      draw: (random) => Math.floor(Math.log(random()) / Math.log1p(-r))
    })
    for (r of [0.25, 0.5]) {
      expect(M.law(coin).mean()).toBeCloseTo(r, 12)
      expect(M.law(wait).mean()).toBeCloseTo(1 / r, 7)
      expect(M.law(tries).mean()).toBeCloseTo(1 / r - 1, 7)
    }
  })
})
