import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { sampledExpectation, sampledProbability } from '../../src/inference/draws.js'
import { expectRefusal } from '../support/errors.js'
import { expectNear } from '../support/sampled.js'

const die = M.uniformInt(1, 6)
const id = <A>(x: A) => x
const players = () => [{ hp: 10 }, { hp: 10 }]
/** Evidence that says nothing of the rest of the program, but makes a filter resample. */
const noise = M.flatMap((x: number) => M.observe(M.normal(x, 0.3), 1))(M.normal(0, 1))

/** A program around `pause`, which holds the user's objects `own`, and its mean. */
type Case = (pause: M.Measure<unknown>, own: Array<{ hp: number }>) => readonly [M.Measure<number>, number]

const hit = (pause: M.Measure<unknown>, target: M.Measure<{ hp: number }>, chance = 1) =>
  M.gen(function* () {
    const chosen = yield* target
    yield* pause
    if (yield* M.bernoulli(chance)) chosen.hp -= yield* die
    yield* pause
    return chosen.hp
  })

const cases: Record<string, Case> = {
  'a listed object': (pause, own) => [hit(pause, M.uniformFrom(own)), 6.5],
  'a prebuilt of': (pause, own) => [hit(pause, M.of(own[0])), 6.5],
  'an object that a map picks': (pause, own) => [
    hit(pause, M.map((i: number) => own[i])(M.uniformInt(0, 1))),
    6.5
  ],
  'a new record': (pause) => [hit(pause, M.map((hp: number) => ({ hp }))(M.uniformInt(9, 11))), 6.5],
  'a change on a rare path': (pause, own) => [hit(pause, M.uniformFrom(own), 0.02), 10 - 0.07],
  'an exact table': (pause, own) => [
    hit(pause, M.normalize(M.tap(() => M.score(-1))(M.uniformFrom(own)))),
    6.5
  ],
  'a rejected try': (pause, own) => [M.filter((hp: number) => hp > 7)(hit(pause, M.uniformFrom(own))), 8.5],
  'a rejected try in a normalize': (pause, own) => [
    M.tap(() => pause)(M.normalize(M.filter((hp: number) => hp > 7)(hit(M.of(0), M.uniformFrom(own))))),
    8.5
  ],
  'two draws of one object': (pause, own) => [
    M.map(([, second]: readonly number[]) => second)(M.replicate(2, hit(pause, M.uniformFrom(own)))),
    10 - 1.5 * 3.5
  ],
  'two filtered draws of one object': (pause, own) => [
    M.map(([first]: readonly number[]) => first)(
      M.replicate(2, M.filter((hp: number) => hp > 6)(hit(pause, M.of(own[0]))))
    ),
    26 / 3
  ],
  'twins compared by ===': (pause, own) => [
    pipe(
      M.uniformFrom(own),
      M.tap(() => pause),
      M.map((chosen) => Number(chosen === own[0]))
    ),
    0.5
  ],
  'the initial state of iterate': (pause, own) => [
    M.map(({ hp }: { hp: number }) => hp)(
      M.iterate(2, own[0], (state) => M.map(() => state)(hit(pause, M.of(state))))
    ),
    3
  ],
  'the initial state of loop': (pause, own) => [
    M.loop(own[0], (state) => M.map(() => (--state.hp > 8 ? left(state) : right(state.hp)))(pause)),
    8
  ],
  'a sorted draw': (pause) => [
    M.gen(function* () {
      const shares = (yield* M.dirichlet([1, 1, 1])) as number[]
      const first = shares[0]
      shares.sort((a, b) => a - b)
      yield* pause
      return first
    }),
    1 / 3
  ],
  'an array that is emptied': (pause) => [
    M.gen(function* () {
      const rolls = (yield* M.replicate(3, die)) as number[]
      yield* pause
      rolls.pop()
      yield* pause
      return rolls.length
    }),
    2
  ],
  'a draw from local objects': (pause) => [
    M.gen(function* () {
      const locals = players()
      const chosen = yield* M.uniformFrom(locals)
      yield* pause
      yield* pause
      return locals.indexOf(chosen)
    }),
    0.5
  ],
  'a helper that pushes to a local': (pause) => [
    M.gen(function* () {
      const hand: number[] = []
      const draw = M.gen(function* () {
        hand.push(yield* die)
        yield* pause
      })
      yield* draw
      yield* draw
      return hand.reduce((a, b) => a + b)
    }),
    7
  ],
  'a step that assigns its parameter': (pause) => [
    M.iterate(3, 0, (s) =>
      M.gen(function* () {
        s += yield* die
        yield* pause
        return s
      })
    ),
    10.5
  ]
}

describe.each(Object.keys(cases))('%s', (name) => {
  const check = (pause: M.Measure<unknown>, mean: (m: M.Measure<number>) => M.Answer) => {
    const own = players()
    const [m, truth] = cases[name](pause, own)
    expectNear(mean(m), truth, 1.5)
    expect(own).toEqual(players())
  }

  it('is sampled', () => {
    const own = players()
    const [m, truth] = cases[name](M.of(0), own)
    const draws = M.sample(m, { n: 2000, seed: 1 })
    // Each of these has a standard deviation under 3, so this is over five standard errors.
    expect(Math.abs(draws.reduce((a, b) => a + b) / 2000 - truth)).toBeLessThan(0.35)
    expect(Array.from({ length: 2000 }, M.sampler(m, { seed: 1 }))).toEqual(draws)
    expect(own).toEqual(players())
    check(M.of(0), (plain) => sampledExpectation(plain, id, { n: 4000 }))
  })

  it.each(['importance', 'smc'] as const)('is inferred by %s', (method) => {
    const n = method === 'smc' ? 2000 : 4000
    const mild = M.flatMap((x: number) => M.observe(M.normal(x, 1), 1))(M.normal(0, 1))
    check(method === 'smc' ? noise : mild, (m) => M.infer(m, { method, seed: 1, n }).expectation(id))
  })
})

it('gives the caller a copy of a changed object, and the unchanged one itself', () => {
  const own = players()
  const wounded = M.gen(function* () {
    const [first, second] = yield* M.of(own)
    first.hp -= yield* die
    return { first, second }
  })
  const draws = M.sample(wounded, { n: 200, seed: 1 })
  expect(new Set(draws.map(({ first }) => first.hp))).toEqual(new Set([4, 5, 6, 7, 8, 9]))
  expect(draws.every(({ second }) => second === own[1])).toBe(true)
  expect(own).toEqual(players())
})

it('lets an event change an outcome', () => {
  const decks = M.uniformFrom([
    [1, 2],
    [2, 1]
  ])
  expectNear(
    sampledProbability(decks, (cards) => (cards as unknown as number[]).pop() === 1, { n: 4000 }),
    0.5,
    0.05
  )
})

it('leaves alone what the caller changes between draws', () => {
  const own = players()
  const next = M.sampler(M.of(own[0]), { seed: 1 })
  next().hp = 3
  expect([next().hp, own[0].hp]).toEqual([3, 3])
})

it('puts objects back when a run throws', () => {
  const own = players()
  const m = M.flatMap((hp: number) => M.bernoulli(hp))(hit(M.of(0), M.uniformFrom(own)))
  expectRefusal(() => M.sample(m, { n: 10, seed: 1 }), 'invalid-parameter', 'bernoulli')
  expect(own).toEqual(players())
})

it('refuses an impure function', () => {
  let calls = 0
  const m = M.map((x: number) => x + calls++)(die)
  expectRefusal(() => M.sample(m, { n: 1000, seed: 1 }), 'invalid-parameter', 'same draws')
  for (const method of ['importance', 'smc', 'mh'] as const)
    expectRefusal(() => M.infer(m, { method, seed: 1 }), 'invalid-parameter', 'same draws')
})
