import fc from 'fast-check'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { Weight } from '../../../src/numeric/weight.js'
import { eliminate, plainHost, plainly } from './reference.js'

const coin = M.bernoulli(0.5)
const range = (count: number) => Array.from({ length: count }, (_, i) => i)
const chain = (steps, start: M.Measure<unknown> = M.Do) => steps.reduce((m, step) => step(m), start)
const fractions = ({ values, weights }) =>
  Object.fromEntries(values.map((value, i) => [JSON.stringify(value), String(weights[i].toRational())]))
const solved = (...args: Parameters<typeof eliminate>) => {
  const progress = eliminate(...args)
  if (progress.status !== 'solved') throw new Error(JSON.stringify(progress))
  return progress.support
}
const shareOfTrue = ({ values, weights }) => weights[values.indexOf(true)].div(Weight.sum(weights)).toNumber()

describe('variable elimination', () => {
  it('agrees with plain enumeration on generated chains, errors included', () => {
    const name = fc.constantFrom('a', 'b', 'c', 'd', 'e', '__proto__')
    const step = fc.tuple(fc.nat(11), name, name, name, name, fc.nat(2))
    const number = (x) => (typeof x === 'number' ? x : 1)
    const build = ([kind, target, x, y, z, k]) => {
      const read = (s) => (number(s[x]) === k ? number(s[y]) : number(s[z]) + number(s[x])) % 3
      const draw = (s) =>
        M.categorical([
          [0, 1 + read(s)],
          [1, read(s)],
          [2, k]
        ])
      if (kind < 5) return M.bind(target, draw)
      if (kind === 5) return M.let(target, read)
      if (kind === 6) return M.let(target, (s: object) => (x in s ? k : read(s)))
      if (kind === 7) return M.filter((s) => read(s) !== k)
      if (kind === 8) return M.tap((s) => M.observe(draw(s), k))
      if (kind === 9)
        return M.bind(target, (s) =>
          pipe(
            M.uniformFrom([0, 1, 2]),
            M.filter((v) => v !== read(s))
          )
        )
      if (kind === 10) return M.bind(target, () => M.uniformFrom([0, 1, 2]))
      return M.tap((s) => M.observe(M.bernoulli(read(s) === k && s[y] === 2 ? 2 : 0.25), true))
    }
    const bases = fc.constantFrom<M.Measure<unknown>>(
      M.Do,
      M.uniformFrom([{ a: 0, b: 2 }, { a: 2 }, { c: 0 }])
    )
    const outcome = (run) =>
      pipe(M.attempt(run), (either) => (either._tag === 'Left' ? either.left.code : either.right))
    fc.assert(
      fc.property(bases, fc.array(step, { minLength: 1, maxLength: 9 }), name, name, (base, steps, x, y) => {
        const program = chain(steps.map(build), base)
        for (const result of [(s) => number(s[x]), (s) => [number(s[x]), number(s[y])]]) {
          // An inherited `__proto__` is the one thing here that elimination declines to read.
          const progress = M.attempt(() => eliminate(program, result))
          if (progress._tag === 'Right' && progress.right.status === 'inapplicable')
            expect(JSON.stringify([steps, x, y])).toContain('__proto__')
          else
            expect(outcome(() => fractions(solved(program, result)))).toEqual(
              outcome(() => fractions(plainly(M.map(result)(program).node)))
            )
        }
      }),
      { seed: 4, numRuns: 1200 }
    )
  })

  it('agrees with plain enumeration where steps stop reading early, in fractions and in floats', () => {
    const list = fc.shuffledSubarray(range(10), { minLength: 9 })
    fc.assert(
      fc.property(list, list, list, fc.nat(9), (first, second, third, banned) => {
        const firstSet = (order) => (s) => order.findIndex((i) => s[`x${i}`])
        const program = chain([
          ...range(10).map((i) => M.bind(`x${i}`, (s) => M.bernoulli(s[`x${i - 1}`] ? 0.5 : 0.2))),
          M.bind('y', (s) => M.uniformFrom([firstSet(first)(s), 0])),
          M.filter((s) => firstSet(second)(s) !== banned)
        ])
        const result = (s) => s.y + firstSet(third)(s)
        const expected = plainly(M.map(result)(program).node)
        expect(fractions(solved(program, result))).toEqual(fractions(expected))
        const { values, weights } = solved(program, result, plainHost(false))
        expected.values.forEach((value, i) =>
          expect(weights[values.indexOf(value)].log()).toBeCloseTo(expected.weights[i].log(), 12)
        )
      }),
      { seed: 5, numRuns: 20 }
    )
  })

  it('does not underflow over 10,000 observations, though one state falls far behind and recovers', () => {
    const seen = range(10_000).map((i) => M.tap(({ x }) => M.observe(M.bernoulli(x ? 0.9 : 0.1), i < 5000)))
    const support = solved(chain([M.apS('x', M.bernoulli(0.3)), ...seen]), ({ x }) => x, plainHost(false))
    expect(shareOfTrue(support)).toBeCloseTo(0.3, 9)
    expect(Weight.sum(support.weights).log()).toBeCloseTo(5000 * Math.log(0.09), 6)
  })

  it('does work in proportion to the length of a chain, with impossible errors along it', () => {
    const workFor = (length: number) => {
      const steps = range(length).flatMap(() => [
        M.bind('x', ({ x }) => M.bernoulli(x ? 0.7 : 0.3)),
        M.let('copy', ({ x }) => x),
        M.tap(({ x, copy }) => M.observe(M.bernoulli(x === copy ? 0.5 : 2), true))
      ])
      const host = plainHost(false)
      expect(shareOfTrue(solved(chain(steps), ({ x }) => x, host))).toBeCloseTo(0.5, 9)
      return host.work()
    }
    expect(workFor(1000) / workFor(100)).toBeLessThan(12)
  })

  it('handles a step that may read any of 100 fields', () => {
    const parts = chain(range(100).map((i) => M.apS(`x${i}`, M.bernoulli(0.9))))
    const support = solved(parts, (s) => range(100).every((i) => s[`x${i}`]))
    expect(fractions(support).true).toBe(String(M.ratio(9, 10).pow(100)))
  })

  it('lets an atom outrank a density', () => {
    const seen = M.tap(({ x }) => M.observe<number>(x ? M.uniformFrom([0, 1]) : M.normal(0, 0.01), 0))
    const { weights } = solved(chain([M.apS('x', coin), seen]), () => 0)
    expect([weights[0].toNumber(), weights[0].densities]).toEqual([0.25, 0])
  })

  it('declines a scope that escapes, and a draw that it cannot list', () => {
    const program = chain([M.apS('x', coin), M.apS('z', M.normal(0, 1)), M.let('f', (s) => () => s.x)])
    expect(fractions(solved(program, ({ x }) => x))).toEqual({ true: '1/2', false: '1/2' })
    const getter = (s) => ({
      get x() {
        return s.x
      }
    })
    for (const result of [
      (s) => s,
      (s) => [{ s }],
      (s) => ({ ...s }),
      Object.keys,
      (s) => s.f(),
      (s) => s.z,
      getter
    ])
      expect(eliminate(program, result).status).toBe('inapplicable')
  })

  it('ignores a costly or opaque cell that is impossible', () => {
    for (const trouble of [M.iterate(1, 0, M.of), M.map((z) => z)(M.normal(0, 1))]) {
      const last = M.bind('z', ({ x, y }) => (x === y ? M.of(1) : trouble))
      const program = chain([M.apS('x', coin), M.let('y', ({ x }) => x), last])
      expect(fractions(solved(program, ({ z }) => z))).toEqual({ 1: '1' })
    }
  })

  it('reuses the tables of stable steps for a second query', () => {
    let calls = 0
    const program = chain([
      M.bind(
        'x',
        M.kernel.stable(() => coin)
      ),
      M.bind(
        'y',
        M.kernel.stable(({ x }) => (calls++, M.of(!x)))
      )
    ])
    for (const name of ['x', 'y']) solved(program, (s) => s[name])
    expect(calls).toBe(2)
  })

  it('refuses a dense network with the size of its table', () => {
    const pairs = range(40).flatMap((i) => range(i).map((j) => [`x${i}`, `x${j}`]))
    const ties = pairs.map(([a, b]) => M.tap((s) => M.score(s[a] === s[b] ? 0 : -1)))
    const progress = eliminate(
      chain([...range(40).map((i) => M.apS(`x${i}`, coin)), ...ties]),
      ({ x0 }) => x0
    )
    expect(progress.status === 'too-large' && progress.error.message).toMatch(
      /549,755,813,888 cells at bind 'x/
    )
  })
})
