import fc from 'fast-check'
import * as M from 'giry-ts'
import * as I from 'giry-ts/information'
import { expect, it } from 'vitest'
import {
  EVENTS,
  expectAnswer,
  kernels,
  massesOf,
  massOn,
  mix,
  OUTCOMES,
  programOf,
  sum,
  weights
} from './support.js'

const RUNS = { seed: 16, numRuns: 100 }
const kl = (p: number[], q: number[]) =>
  sum(p.map((mass, i) => (mass > 0 ? mass * Math.log(mass / q[i]) : 0)))
const through = (rows: number[][]) => M.flatMap((i: number) => programOf(rows[i]))

/** Outcome 0 stays an atom, and each other is spread over an interval of its own. No divergence changes. */
const spread = M.flatMap((i: number) => (i === 0 ? M.of(0) : M.uniform(i, i + 1 / i)))

it('tables agree with sums over their outcomes and events', () =>
  fc.assert(
    fc.property(weights, weights, (x, y) => {
      const [a, b, p, q] = [programOf(x), programOf(y), massesOf(x), massesOf(y)]
      const gaps = OUTCOMES.map((i) => sum(p.slice(0, i + 1)) - sum(q.slice(0, i + 1)))
      expectAnswer(I.entropy(a), -kl(p, [1, 1, 1, 1]))
      expectAnswer(I.klDivergence(a, b), kl(p, q))
      expectAnswer(I.totalVariation(a, b), Math.max(...EVENTS.map((s) => massOn(s, p) - massOn(s, q))))
      expectAnswer(I.wasserstein(a, b), sum(gaps.map(Math.abs)))
      expectAnswer(I.kolmogorov(a, b), Math.max(...gaps.map(Math.abs)))
      expect([I.totalVariation(a, b).kind, I.wasserstein(a, b).kind]).toEqual(['exact', 'exact'])
      expect(I.stochasticDominance(a, b).holds).toBe(gaps.every((gap) => gap < 1e-12))
    }),
    RUNS
  ))

it('mixed programs agree with the tables that they spread out', () =>
  fc.assert(
    fc.property(weights, weights, (x, y) => {
      const [a, b, p, q] = [spread(programOf(x)), spread(programOf(y)), massesOf(x), massesOf(y)]
      expectAnswer(I.entropy(a), -kl(p, [1, 1, 1 / 2, 1 / 3]))
      expectAnswer(I.klDivergence(a, b), kl(p, q))
      expectAnswer(I.totalVariation(a, b), sum(p.map((mass, i) => Math.abs(mass - q[i]))) / 2)
      const dominates = OUTCOMES.every((i) => sum(p.slice(i)) > sum(q.slice(i)) - 1e-12)
      expect(I.stochasticDominance(a, b).holds).toBe(dominates)
    }),
    { ...RUNS, numRuns: 20 }
  ))

const lines = fc
  .tuple(fc.integer({ min: 0, max: 4 }), fc.integer({ min: -2, max: 2 }), fc.integer({ min: 1, max: 3 }))
  .map(
    ([family, at, scale]) =>
      [
        M.normal(at, scale),
        M.laplace(at, scale),
        M.uniform(at, at + scale),
        mix(0.25, M.of(at), M.exponential(scale)),
        M.of(at)
      ][family]
  )

const expectInequalities = (a: M.Measure<number>, b: M.Measure<number>, step: (m: typeof a) => typeof a) => {
  const [c, d] = [step(a), step(b)]
  for (const distance of [I.klDivergence, I.totalVariation, I.hellinger, I.jensenShannon])
    expect(distance(c, d).value).toBeLessThanOrEqual(distance(a, b).value + 1e-7)
  expect(2 * I.totalVariation(c, d).value ** 2).toBeLessThanOrEqual(I.klDivergence(c, d).value + 1e-12)
}

it("Pinsker's inequality and data processing hold for finite kernels", () =>
  fc.assert(
    fc.property(weights, weights, kernels, (x, y, rows) =>
      expectInequalities(programOf(x), programOf(y), through(rows))
    ),
    RUNS
  ))

it('they hold for kernels to continuous and mixed programs', () =>
  fc.assert(
    fc.property(weights, weights, fc.array(lines, { minLength: 4, maxLength: 4 }), (x, y, rows) =>
      expectInequalities(
        programOf(x),
        programOf(y),
        M.flatMap((i: number) => rows[i])
      )
    ),
    { ...RUNS, numRuns: 15 }
  ))

it("Pinsker's inequality fails with a larger constant", () => {
  const [a, b] = [M.bernoulli(0.5), M.bernoulli(0.51)]
  expect(2.01 * I.totalVariation(a, b).value ** 2).toBeGreaterThan(I.klDivergence(a, b).value)
})

it('mutual information is that of the joint table, and a second kernel adds none', () =>
  fc.assert(
    fc.property(weights, kernels, kernels, (x, first, second) => {
      const joined = (channel: (i: number) => M.Measure<number>) =>
        M.flatMap((i: number) => M.map((j: number) => [i, j] as const)(channel(i)))(programOf(x))
      const [p, rows] = [massesOf(x), first.map(massesOf)]
      const q = OUTCOMES.map((j) => sum(p.map((mass, i) => mass * rows[i][j])))
      const expected = sum(p.map((mass, i) => (mass > 0 ? mass * kl(rows[i], q) : 0)))
      const once = joined((i) => programOf(first[i]))
      expectAnswer(I.mutualInformation(once), expected)
      expect(I.independence(once).holds).toBe(expected < 1e-12)
      const twice = joined((i) => through(second)(programOf(first[i])))
      expect(I.mutualInformation(twice).value).toBeLessThanOrEqual(expected + 1e-12)
    }),
    RUNS
  ))

it.each([
  ['tables', (m: M.Measure<number>) => m, 100],
  ['mixed programs', spread, 20]
])('privacy of %s is that of the worst event', (_, finish, numRuns) =>
  fc.assert(
    fc.property(weights, weights, fc.constantFrom(0, 0.013, 0.317), (x, y, delta) => {
      const masses = [massesOf(x), massesOf(y)]
      const events = [masses, masses.toReversed()].flatMap((pair) =>
        EVENTS.map((event) => pair.map((each) => massOn(event, each)))
      )
      const mechanism = (input: number[]) => finish(programOf(input))
      const { epsilon, witness } = I.privacy(mechanism, [[x, y]], { delta })
      const ratios = events.map(([p, q]) => (p > delta ? (p - delta) / q : 1))
      expectAnswer(epsilon, Math.log(Math.max(1, ...ratios)), 1e-7)
      const [p, q] = witness.neighbours.map((input) => massesOf(input)[Math.floor(witness.output)])
      expect(Math.log(p / q)).toBeGreaterThanOrEqual(epsilon.value - 1e-7)
      expectAnswer(
        I.privacyDelta(mechanism, [[x, y]], 0.5),
        Math.max(...events.map(([p, q]) => p - Math.exp(0.5) * q))
      )
    }),
    { ...RUNS, numRuns }
  )
)
