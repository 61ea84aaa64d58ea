import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { sampledExpectation, sampledProbability, sampledQuantile } from '../../src/inference/draws.js'
import { expectRefusal } from '../support/errors.js'
import { expectNear } from '../support/sampled.js'

const id = <A>(x: A) => x
const sum = (xs: readonly number[]) => xs.reduce((a, b) => a + b)
const pass = M.of(undefined)
const four = M.replicate(4, M.normal(0, 1))
/** P(Z > 5) for a standard normal Z. */
const BEYOND_FIVE = 2.866515719e-7

describe('a rare cause with a large likelihood', () => {
  const causes: Record<string, readonly [M.Measure<boolean>, number]> = {
    bernoulli: [M.bernoulli(1e-6), 1e-6],
    'one that a few runs meet': [M.bernoulli(1e-4), 1e-4],
    mixture: [
      M.mixture([
        [M.of(false), 1],
        [M.of(true), 1e-30]
      ]),
      1e-30
    ],
    count: [M.map((k: number) => k > 0)(M.poisson(1e-8)), 1e-8],
    tail: [M.map((x: number) => x > 5)(M.normal(0, 1)), BEYOND_FIVE],
    'three faults at once': [
      M.map((all: readonly boolean[]) => all.every(Boolean))(M.replicate(3, M.bernoulli(0.002))),
      8e-9
    ]
  }
  /** The cause has posterior odds of 3 to 1. */
  const explained = ([cause, p]: (typeof causes)[string]) =>
    M.gen(function* () {
      yield* four
      const faulty = yield* cause
      yield* faulty ? M.score(Math.log((3 * (1 - p)) / p)) : pass
      return faulty
    })

  it.each(Object.keys(causes))('is weighed rightly: %s', (name) => {
    const m = explained(causes[name])
    const answer = sampledProbability(m, id)
    expectNear(answer, 0.75, 0.15)
    expect(answer.notes?.join()).toContain('Rare branches')
    const posterior = M.infer(m, { method: 'importance', seed: 1, n: 48_000 })
    expectNear(posterior.probability(id), 0.75, 0.25)
    expect(Math.abs((posterior.logEvidence ?? NaN) - Math.log(4))).toBeLessThan(0.5)
  })

  it('moves a quantile, and makes a filter warn', () => {
    const m = explained(causes.bernoulli)
    expect(sampledQuantile(M.map(Number)(m), 0.5, { n: 20_000 }).value).toBe(1)
    expect(M.infer(m, { method: 'smc', seed: 1 }).warnings.join()).toContain('too rare')
  })

  it('is found when it is the only way to meet the evidence, or has the only atom', () => {
    expectNear(sampledProbability(M.filter(id<boolean>)(M.bernoulli(1e-9)), id, { n: 5000 }), 1, 0.02)
    const atom = M.tap((isAtom: boolean) => M.observe(isAtom ? M.of(0) : M.normal(0, 1), 0))(
      M.bernoulli(1e-9)
    )
    expectNear(sampledProbability(atom, id, { n: 5000 }), 1, 0.02)
  })

  it('is refused when it lies beyond all that is explored', () => {
    const far = M.tap((x: number) => M.observe(M.normal(x, 1), 24))(M.normal(0, 1))
    expectRefusal(() => sampledExpectation(far, id, { n: 20_000 }), 'budget-exceeded', 'nuts')
    expect(M.infer(far, { method: 'importance', seed: 1 }).warnings.join()).toContain('too rare')
  })
})

describe.each([1e-9, 1, 1e9])('in units of %d', (unit) => {
  it('a rare loss is within the interval', () => {
    const loss = (xs: readonly number[]) => (xs[0] > 5 ? -unit : 0)
    expectNear(sampledExpectation(four, loss), -unit * BEYOND_FIVE, unit * BEYOND_FIVE)
  })

  it('a range allows for a loss that no run can find', () => {
    const loss = ([x]: readonly number[]) => (Math.abs(x) < 1e-7 ? -unit : 0)
    const answer = sampledExpectation(four, loss, { range: [-unit, 0] })
    expect(answer.lower).toBeLessThan(-unit * 8e-8)
    expect(answer.lower).toBeGreaterThan(-unit * 1e-3)
    expect(answer.upper).toBe(0)
  })

  it('an infinite mean has no upper bound, weighted or not, and a finite one has', () => {
    const weighted = M.tap((xs: readonly number[]) => M.observe(M.normal(xs[2], 1), 1))(four)
    const ratio = (xs: readonly number[]) => unit * (xs[0] / xs[1]) ** 2
    expect(sampledExpectation(weighted, ratio).upper).toBe(Infinity)
    expect(M.infer(weighted, { method: 'importance', seed: 1 }).expectation(ratio).upper).toBe(Infinity)
    expect(sampledExpectation(M.replicate(3, M.pareto(unit, 1)), sum).upper).toBe(Infinity)
    expectNear(sampledExpectation(M.replicate(3, M.pareto(unit, 3)), sum), 4.5 * unit, 0.05 * unit)
    expectNear(
      sampledExpectation(weighted, (xs) => unit * Math.exp(xs[0])),
      unit * Math.exp(0.5),
      0.1 * unit
    )
  })
})

it('a filter on a fixed parameter covers it, or warns', () => {
  const drifting = (late: number) =>
    M.flatMap((mu: number) =>
      M.iterate(40, mu, (s, i) => M.map(() => s)(M.observe(M.normal(s, 1), i < 20 ? 0 : late)))
    )(M.normal(0, 1))
  let [misses, quiet] = [0, 0]
  for (const late of [0.5, 1.2, 1.6, 2, 2.4])
    for (let seed = 0; seed < 12; seed++) {
      const posterior = M.infer(drifting(late), { method: 'smc', seed })
      if (posterior.warnings.length > 0) continue
      const { lower, upper } = posterior.expectation(id)
      quiet++
      if (!(lower <= (20 * late) / 41 && (20 * late) / 41 <= upper)) misses++
    }
  expect(quiet).toBeGreaterThanOrEqual(12)
  // Of about 24 sound intervals, 8 or more miss about once in 70,000 times.
  expect(misses).toBeLessThan(8)
})

it('a filter keeps some light particles, which later evidence may favour', () => {
  const detour = M.flatMap(() => M.score(-700))(M.score(700))
  const m = M.tap((heads: boolean) => (heads ? detour : pass))(M.bernoulli(0.3))
  expectNear(M.infer(m, { method: 'smc', seed: 1, n: 5000 }).probability(id), 0.3, 0.2)
})

it('an atom outranks an infinite density beside it', () => {
  const spike = M.gamma(0.5, 1)
  for (const parts of [
    [M.dirac(0), spike],
    [spike, M.dirac(0)]
  ]) {
    const m = M.observe(M.mixture(parts.map((part) => [part, 1] as const)), 0)
    for (const method of ['importance', 'smc'] as const)
      expect(M.infer(m, { method, seed: 1, n: 100 }).logEvidence).toBeCloseTo(Math.log(0.5), 12)
  }
  const noAtom = M.observe(
    M.mixture([
      [M.normal(0, 1), 1],
      [spike, 1]
    ]),
    0
  )
  expectRefusal(() => M.infer(noAtom, { method: 'importance', seed: 1 }), 'invalid-parameter', 'infinite')
})

describe('paths with different numbers of observations', () => {
  const m = M.gen(function* () {
    const b = yield* M.bernoulli(0.5)
    yield* M.observe(M.normal(0, 1), 1)
    if (!b) yield* M.observe(M.normal(0, 1), 0.5)
    return b
  })
  const MULTIPLIED = 1 / (1 + Math.exp(-0.125) / Math.sqrt(2 * Math.PI))

  it('get a note, or have their densities multiplied', () => {
    expect(sampledProbability(m, id, { n: 1000 })).toMatchObject({
      value: 1,
      notes: [expect.stringContaining("'multiply'")]
    })
    const answer = sampledProbability(m, id, { densities: 'multiply' })
    expectNear(answer, MULTIPLIED, 0.01)
    expect(answer.notes).toBeUndefined()
  })

  it.each(['importance', 'smc'] as const)('get a warning from %s, or the same', (method) => {
    expect(M.infer(m, { method, seed: 1 }).warnings).toEqual([expect.stringContaining("'multiply'")])
    const posterior = M.infer(m, { method, seed: 1, n: 10_000, densities: 'multiply' })
    expectNear(posterior.probability(id), MULTIPLIED, 0.03)
    expect(posterior.warnings).toEqual([])
    expectRefusal(
      () => M.infer(m, { method, seed: 1, densities: 'all' as never }),
      'invalid-parameter',
      'densities'
    )
  })

  it('are not confused with an atom that outranks a density', () => {
    const atom = M.tap((b: boolean) => M.observe(b ? M.of(0) : M.normal(0, 1), 0))(M.bernoulli(0.5))
    expect(sampledProbability(atom, id, { n: 1000 }).notes).toBeUndefined()
  })
})

describe('a rare branch', () => {
  const standard = M.multivariateNormal(
    [0, 0],
    [
      [1, 0],
      [0, 1]
    ]
  )

  // The evidence favours the branch by e^32, so its posterior is above 0.99999 in each.
  it.each([
    ['a multivariate normal', M.map((x) => x[0] > 5.5)(standard)],
    ['a dirichlet', M.map((x) => x[0] < 1e-8)(M.dirichlet([1, 1]))],
    ['a wide range of integers', M.map((k) => k === 1)(M.uniformInt(1, 1e8))]
  ])('is found in the tail of %s', (_, branch) => {
    const program = M.gen(function* () {
      yield* M.replicate(4, M.uniform(0, 1))
      const isTaken = yield* branch
      yield* M.observe(M.normal(isTaken ? 8 : 0, 1), 8)
      return isTaken
    })
    expect(M.probability(program, (isTaken) => isTaken, { seed: 1 }).lower).toBeGreaterThan(0.9)
  })

  it('is not sought by a million costly quantiles', () => {
    const mean = M.infer(M.betaBinomial(1e6, 2, 3), { method: 'importance', seed: 1 }).expectation((k) => k)
    // Over 7 standard errors.
    expect(Math.abs(mean.value - 4e5)).toBeLessThan(15_000)
  })
})
