import fc from 'fast-check'
import { left, right } from 'fp-ts/lib/Either.js'
import { identity } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { polynomialOf } from '../../../src/measure/polynomial.js'
import { expectCovers, expectExact, expectNear, fractions } from '../../support/answers.js'
import { expectRefusal } from '../../support/errors.js'
import { answersOf, chains, totalOf } from './reference.js'

const coin = M.bernoulli(0.5)
const die = M.uniformInt(1, 6)
const until = (p: number) =>
  M.loopSteps(0, () => M.map((done) => (done ? right(0) : left(0)))(M.bernoulli(p)))

/** Each token stays or moves on, and two that meet vanish. */
const herman = (size: number, start: number[]) =>
  M.loopSteps(start, (tokens) =>
    M.map((moves: ReadonlyArray<boolean>) => {
      const places = tokens.map((place, i) => (place + Number(moves[i])) % size)
      const kept = places.filter((place) => places.indexOf(place) === places.lastIndexOf(place))
      return kept.length === 1 ? right(0) : left(kept.sort((a, b) => a - b))
    })(M.replicate(tokens.length, coin))
  )

describe('the moments of a total', () => {
  it.each([3, 12])('agree with Gaussian elimination on %i states', (size) => {
    const agrees = (rows) => {
      const { stops, trapped, first, second } = answersOf(rows)
      if (stops.equals(0) || !trapped.equals(0)) return
      const [mean, square] = [first.div(stops), second.div(stops)]
      expectExact(M.expectation(totalOf(rows)), String(mean))
      expectExact(
        M.expectation(totalOf(rows), (x) => x * x),
        String(square)
      )
      expect(M.expectation(totalOf(rows), { weights: 'float' }).value).toBeCloseTo(mean.toNumber(), 9)
      expect(M.law(totalOf(rows)).variance()).toBeCloseTo(square.sub(mean.pow(2)).toNumber(), 8)
    }
    fc.assert(fc.property(chains(size, [0, 1, 3, -2, 0.1]), agrees), { seed: size, numRuns: 80 })
  })

  it("give Herman's ring 4abc/n steps", () => {
    expectExact(M.expectation(herman(15, [0, 5, 10])), '100/3')
    expectExact(M.expectation(herman(9, [0, 1, 4]), identity), String(M.ratio(4 * 1 * 3 * 5, 9)))
  })

  it("give a fair gambler's ruin its mean and variance", () => {
    const ruin = M.loopSteps(30, (s) =>
      M.map((won) => (Math.abs(s + (won ? 1 : -1) - 50) === 50 ? right(0) : left(won ? s + 1 : s - 1)))(coin)
    )
    const law = M.law(ruin)
    expect([law.mean(), law.variance()]).toEqual([30 * 70, (30 * 70 * (30 ** 2 + 70 ** 2 - 2)) / 3])
  })

  it('pass through polynomials, branches and tables', () => {
    expectExact(
      M.expectation(until(1 / 6), (n) => (n - 6) ** 2),
      '30'
    )
    expectExact(
      M.expectation(M.map((n: number) => 2 * n + 1)(until(0.25)), (n) => n * n),
      String(4 * 12 + 81)
    )
    expectExact(M.expectation(M.flatMap((k: number) => (k === 6 ? M.of(0) : until(1 / k)))(die)), '5/2')
    expectExact(
      M.enumerate(until(0.25)).expectation((n) => n),
      '4'
    )
    const mixed = M.law(M.flatMap((b) => (b ? until(0.25) : M.normal(0, 1)))(coin))
    expectNear(mixed.variance(), (12 + 1) / 2 + 4)
  })

  it('are not used for any other function', () => {
    const cube = M.expectation(until(0.5), (n) => n * n * n)
    expect([cube.kind, cube.value]).toEqual(['bounded', expect.closeTo(26, 9)])
    expectNear(M.expectation(until(0.5), (n) => Math.min(n, 2), { range: [0, 2] }).value, 1.5, 1e-11)
    expectNear(M.law(M.map((n: number) => n * n)(until(0.5))).variance(), 150 - 36, 1e-6)
  })

  it('hold through states that were forgotten', () => {
    const sum = M.loopTotal(1, (i) =>
      M.map((face: number) => [face, i < 20_000 ? left(i + 1) : right(0)] as const)(coinFace)
    )
    const law = M.law(sum)
    expect([law.mean(), law.variance()]).toEqual([10_000, 5000])
  })
  const coinFace = M.uniformInt(0, 1)

  it('are infinite if the loop may never stop', () => {
    const stuck = (amount: number) =>
      M.loopTotal(false, (isStuck) =>
        M.map((b) => [amount, b && !isStuck ? right(0) : left(true)] as const)(coin)
      )
    expect([1, 0, -1].map((amount) => M.expectation(stuck(amount)).value)).toEqual([
      Infinity,
      Infinity,
      -Infinity
    ])
    expect(M.law(stuck(1)).variance()).toBe(Infinity)
    expect(M.expectation(M.loopSteps(0, () => M.of(left(0)))).value).toBe(Infinity)
    expect(M.enumerate(stuck(1)).unresolved).toBe(0.5)
    const both = M.loopTotal(0, () => M.uniformFrom([[1, left(0)] as const, [-1, left(0)] as const]))
    expectRefusal(() => M.expectation(both), 'invalid-parameter', 'both signs')
  })

  it('are only estimated where the states are endless', () => {
    const fall = M.loopSteps(1, (s) =>
      M.map((up) => (up ? left(s + 1) : s === 1 ? right(0) : left(s - 1)))(M.bernoulli(0.1))
    )
    expect(M.expectation(fall)).toMatchObject({ kind: 'bounded', value: expect.closeTo(1.25, 9) })
  })
})

describe('the law of a total', () => {
  it('has true bounds on its tail', () => {
    expectCovers(
      M.probability(until(1 / 6), (n) => n > 30),
      'bounded',
      (5 / 6) ** 30,
      1e-11
    )
    expect(M.quantile(until(1 / 6), 0.5).value).toBe(4)
    expectNear(M.law(until(1 / 6)).sf(30), (5 / 6) ** 30, 1e-9)
  })

  it('is exact where the totals are finitely many', () => {
    const twoOdd = M.loopTotal(0, (seen) =>
      M.map((face: number) =>
        face % 2 === 0 ? ([0, left(seen)] as const) : ([face, seen ? right(0) : left(1)] as const)
      )(die)
    )
    expect(fractions(M.enumerate(twoOdd))).toEqual({ 2: '1/9', 4: '2/9', 6: '1/3', 8: '2/9', 10: '1/9' })
  })

  it('is that of a loop that counts for itself, draw for draw', () => {
    const counted = M.loop(1, (n) => M.map((done) => (done ? right(n) : left(n + 1)))(M.bernoulli(0.2)))
    expect(M.sample(until(0.2), { n: 50, seed: 1 })).toEqual(M.sample(counted, { n: 50, seed: 1 }))
  })

  it('refuses a step that gives no amount', () => {
    for (const outcome of [right(0), [NaN, right(0)], ['1', right(0)]]) {
      const bad = M.loopTotal(0, () => M.of(outcome as never))
      expectRefusal(() => M.expectation(bad), 'invalid-parameter', 'loopTotal')
      expectRefusal(() => M.sample(bad, { n: 1, seed: 1 }), 'invalid-parameter', 'loopTotal')
    }
  })
})

describe('reading a polynomial from its text', () => {
  const read = (text: string) =>
    polynomialOf((0, eval)(`(${text})`))
      ?.map((term) => String(term.toRational()))
      .join(' ')
  it.each([
    ['x => x', '0 1'],
    ['function twice(n) { return 2 * n; }', '0 2'],
    ['($) => { return ($ - 1.5) ** 2 }', '9/4 -3 1'],
    ['e => 1e-1-e/4 - -e*e', '1/10 -1/4 1']
  ])('reads %s', (text, terms) => expect(read(text)).toBe(terms))
  it.each([
    'x => y',
    'x => x * x * x',
    'x => 1 / x',
    'x => x / 0',
    'x => x ** 2 ** 2',
    'x => 2 ** x',
    'x => x++',
    'x => --x',
    'x => 010 * x',
    'x => 2n * x',
    'x => x + "1"',
    'x => x.x',
    'x => x(x)',
    'x => { return\nx }',
    'x => { x }',
    'async x => x',
    'function* (x) { return x }',
    '(x => x).bind(null)',
    '(x, y) => x'
  ])('does not read %s', (text) => expect(read(text)).toBeUndefined())
})
