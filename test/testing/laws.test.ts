import fc from 'fast-check'
import { pipe } from 'fp-ts/lib/function.js'
import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { arbitraryKernel, arbitraryMeasure, arbitrarySet, assertSameLaw, monadLaws } from 'giry-ts/testing'
import { expectRefusal } from '../support/errors.js'

const RUNS = { seed: 1, numRuns: 60 }
const [measure, kernel] = [arbitraryMeasure(), arbitraryKernel()]

/** Holds the laws to fractions, with no help from the assertion under test elsewhere. */
const sameFractions = (a, b) => {
  const [first, second] = [a, b].map((m) => M.enumerate(m))
  expect([first.kind, second.kind]).toEqual(['exact', 'exact'])
  const rows = ({ entries }) => entries.map(({ value, rational }) => JSON.stringify([value, rational])).sort()
  expect(rows(first)).toEqual(rows(second))
}

describe('monadLaws', () => {
  it.each(['discrete', 'continuous', 'mixed'] as const)('holds for %s measures', (kind) =>
    expect(() => monadLaws({ kind, seed: 1 })).not.toThrow()
  )

  const broken = {
    'left identity': (f) =>
      M.flatMap((x) =>
        pipe(
          M.product(f(x), f(x)),
          M.map(([a, b]) => M.R.max(a, b))
        )
      ),
    'right identity': (f) => (m) =>
      pipe(
        M.product(m, m),
        M.flatMap(([a, b]) => f(M.R.min(a, b)))
      )
  }
  for (const kind of ['discrete', 'mixed'] as const)
    it.each(Object.entries(broken))(`finds a flatMap that breaks %s, on ${kind} measures`, (name, flatMap) =>
      expect(() => monadLaws({ kind, seed: 1, instance: { flatMap } })).toThrow(`${name} fails`)
    )

  it('finds a flatMap that forgets the weights, and prints the shrunk measure as code', () => {
    const flatMap = (f) => (m) =>
      M.flatMap(f)(M.uniformFrom(M.enumerate(m).entries.map(({ value }) => value)))
    expect(() => monadLaws({ seed: 1, instance: { flatMap } })).toThrow(
      /seed: 1[^]*categorical\(\[\[[^]*the outcome/
    )
  })

  it('refuses bad options', () => {
    expectRefusal(() => monadLaws({ numRuns: 0 }), 'invalid-parameter', 'numRuns')
    expectRefusal(() => arbitraryMeasure({ kind: 'smooth' as never }), 'invalid-parameter', 'smooth')
  })
})

describe('in fractions', () => {
  const functions = pipe(measure.map(M.map((a: number) => (x: number) => a * x + 1)))
  const compose = (f) => (g) => (x) => f(g(x))
  const point = fc.integer({ min: -3, max: 3 })
  const { andThen, id } = M.kernel
  const law = (name, arbitraries, sides) =>
    it(name, () =>
      fc.assert(
        fc.property(fc.tuple(...arbitraries), (drawn) =>
          sameFractions(...(sides(...drawn) as [never, never]))
        ),
        RUNS
      )
    )

  law('left identity', [point, kernel], (x, f) => [M.Monad.chain(M.of(x), f), f(x)])
  law('right identity', [measure], (m) => [M.Monad.chain(m, M.of), m])
  law('associativity', [measure, kernel, kernel], (m, f, g) => [
    pipe(m, M.flatMap(f), M.flatMap(g)),
    M.flatMap((x) => M.flatMap(g)(f(x)))(m)
  ])
  law('functor identity', [measure], (m) => [M.Functor.map(m, (x) => x), m])
  law('functor composition', [measure], (m) => [
    pipe(m, M.map(Math.floor), M.map(Math.abs)),
    M.map(compose(Math.abs)(Math.floor))(m)
  ])
  law('applicative identity', [measure], (m) => [M.ap(m)(M.of((x) => x)), m])
  law('applicative homomorphism', [point], (x) => [M.ap(M.of(x))(M.of(Math.abs)), M.of(Math.abs(x))])
  law('applicative interchange', [functions, point], (u, x) => [M.ap(M.of(x))(u), M.ap(u)(M.of((f) => f(x)))])
  law('applicative composition', [functions, functions, measure], (u, v, w) => [
    pipe(M.of(compose), M.ap(u), M.ap(v), M.ap(w)),
    M.Applicative.ap(u, M.Applicative.ap(v, w))
  ])
  law('Kleisli left identity', [point, kernel], (x, f) => [andThen(id, f)(x), f(x)])
  law('Kleisli right identity', [point, kernel], (x, f) => [andThen(f, id)(x), f(x)])
  law('Kleisli associativity', [point, kernel, kernel, kernel], (x, f, g, h) => [
    andThen(andThen(f, g), h)(x),
    andThen(f, andThen(g, h))(x)
  ])
  law('Fubini', [measure, measure], (a, b) => [
    M.flatMap((x) => M.map((y) => [x, y])(b))(a),
    M.flatMap((y) => M.map((x) => [x, y])(a))(b)
  ])

  const recursive = (n, mu) =>
    n === 0 ? M.map((x) => [x])(mu) : M.flatMap((v) => M.map((x) => [x, ...v])(mu))(recursive(n - 1, mu))
  law("vec.probMeasure is Lean's recursion", [fc.nat(3), measure], (n, mu) => [
    M.map(M.vec.toArray)(M.vec.probMeasure(n, mu)),
    recursive(n, mu)
  ])
})

describe.each(['discrete', 'continuous', 'mixed'] as const)('on %s measures', (kind) => {
  const mass = (m, set) => M.probability(m, set, { sampling: false }).value

  it('generates measures of that kind', () =>
    fc.assert(
      fc.property(arbitraryMeasure({ kind }), (m) => M.law(m).kind === kind),
      RUNS
    ))

  it('gives a rectangle the product of the masses', () =>
    fc.assert(
      fc.property(
        arbitraryMeasure({ kind }),
        arbitraryMeasure({ kind }),
        arbitrarySet(),
        arbitrarySet(),
        (a, b, A, B) => {
          const both = mass(
            M.product(M.symbolic(a), M.symbolic(b)),
            ([x, y]) => M.R.isIn(x, A) && M.R.isIn(y, B)
          )
          expect(both).toBeCloseTo(mass(a, A) * mass(b, B), 12)
        }
      ),
      RUNS
    ))

  // The integrand f(x)(B) is at a plain x, so it involves no bind of a continuous draw. The midpoint rule
  // over quantiles errs by at most the integrand's variation over twice the number of cells.
  it('gives flatMap its defining integral', () => {
    const CELLS = 400
    fc.assert(
      fc.property(arbitraryMeasure({ kind }), arbitraryKernel({ kind }), arbitrarySet(), (m, f, set) => {
        const law = M.law(m)
        const heights = Array.from({ length: CELLS }, (_, i) => mass(f(law.quantile((i + 0.5) / CELLS)), set))
        const integral = heights.reduce((a, b) => a + b) / CELLS
        const variation = heights.slice(1).reduce((sum, y, i) => sum + Math.abs(y - heights[i]), 2)
        const bound = mass(M.flatMap(f)(M.symbolic(m)), set)
        expect(Math.abs(bound - integral)).toBeLessThan(variation / CELLS)
      }),
      { seed: 1, numRuns: 20 }
    )
  })

  it('compares whole laws of generated kernels', () =>
    fc.assert(
      fc.property(arbitraryMeasure({ kind }), arbitraryKernel(), (m, f) => {
        const bound = M.flatMap(f)(M.symbolic(m))
        assertSameLaw(bound, M.flatMap(M.of)(bound))
        expect(() => assertSameLaw(bound, M.map((x) => M.R.add(x, 0.125))(bound))).toThrow('has probability')
      }),
      { seed: 1, numRuns: 15 }
    ))
})
