import fc from 'fast-check'
import { pipe } from 'fp-ts/lib/function.js'
import { isNone, isSome, toUndefined } from 'fp-ts/lib/Option.js'
import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import * as S from 'giry-ts/stump'
import { arbitraryMeasure, arbitrarySet, assertProbability, type MeasureKind } from 'giry-ts/testing'

const { R, sets, vec } = M
const ROUNDING = 1e-11

const place = fc.integer({ min: 0, max: 16 }).map((quarters) => quarters / 4)
const proportion = fc.constantFrom(0.05, 0.1, 0.2, 0.25, 1 / 3, 0.5, 0.75)

const problems = (kind: MeasureKind) =>
  fc.record({
    mu: arbitraryMeasure({ kind, nonNegative: true }),
    t: place,
    h: place,
    epsilon: proportion,
    delta: proportion,
    n: fc.nat(12),
    set: arbitrarySet(),
    seed: fc.nat()
  })
type Problem = ReturnType<typeof problems> extends fc.Arbitrary<infer P> ? P : never

const check = (kind: MeasureKind, lemma: (problem: Problem) => void) =>
  fc.assert(fc.property(problems(kind), lemma), { seed: 1, numRuns: 60, includeErrorInReport: true })

const mass = (m, event) => M.probability(m, event, { sampling: false })

/** The sign of an answer minus a number: in fractions where it is exact, and otherwise 0 within rounding. */
const versus = ({ value, rational }: M.Answer, level: M.Scalar) => {
  const gap = value - M.ratio(level).toNumber()
  return rational ? rational.compare(level) : Math.abs(gap) < ROUNDING ? 0 : Math.sign(gap)
}

/** θ is a double, so a piece with a density may hold a rounding more or less than it does at the true θ. */
const rounded = (kind: MeasureKind, answer: M.Answer) =>
  kind === 'discrete' ? answer : { ...answer, rational: undefined }

const same = (a: M.Answer, b: M.Answer) =>
  expect(versus(b.rational ? a : { ...a, rational: undefined }, b.rational ?? b.value)).toBe(0)
const draws = ({ mu, n }: Problem) => vec.probMeasure(n, M.symbolic(mu))
const learned = (t: number, points) => S.choose(S.labelSample(t)(points))
const surely = (m, event) => assertProbability(m, event, { equals: 1, sampling: false })

/** θ, for problems past `always_succeed`. */
const thetaOf = ({ mu, t, epsilon }: Problem) => {
  fc.pre(versus(mass(mu, sets.ioc(0, t)), epsilon) > 0)
  const theta = S.theta(mu, t, epsilon)
  expect(isSome(theta)).toBe(true)
  return toUndefined(theta)
}

const choosePac =
  (shortfall: number) =>
  ({ mu, t, epsilon, delta }: Problem) => {
    const n = S.sampleIndex(epsilon, delta) - shortfall
    fc.pre(n >= 0)
    expect(versus(S.success(mu, t, n, epsilon), M.ratio(1).sub(delta)), 'success').toBeGreaterThanOrEqual(0)
  }

describe.each(['discrete', 'continuous', 'mixed'] as const)('for %s mu', (kind) => {
  const lemma = (name: string, statement: (problem: Problem) => void) =>
    it(name, () => check(kind, statement))

  lemma('choose_property_1', ({ mu, t, n }) => void surely(S.denot(mu, t, n), sets.icc(0, t)))

  lemma('choose_property_2', (problem) => {
    const { mu, t, h, n, seed } = problem
    // No positive example lies above a bound on the choice.
    surely(draws(problem), (v) => R.gt(learned(t, v), h) || vec.every(v, (x) => R.gt(x, t) || R.le(x, h)))
    for (const v of M.sample(vec.probMeasure(n, mu), { n: 5, seed }))
      for (const x of vec.toArray(v)) if (x <= t) expect(learned(t, v)).toBeGreaterThanOrEqual(x)
  })

  const errorInterval = (mu: M.Measure<number>, t: number, h: number, interval: M.BorelSet) => {
    const mislabelled = mass(M.symbolic(mu), (x) => S.label(h)(x)[1] !== S.label(t)(x)[1])
    same(mass(mu, interval), mislabelled)
    same(S.error(mu, t, h), mislabelled)
    expect(sets.equals(S.errorSet(t, h), interval)).toBe(true)
  }
  lemma('error_interval_1', ({ mu, t, h }) => errorInterval(mu, t + h, h, sets.ioc(h, t + h)))
  lemma('error_interval_2', ({ mu, t, h }) => errorInterval(mu, t, t + h, sets.ioc(t, t + h)))

  lemma('error_mono', ({ mu, t, h, n }) => {
    const [h1, h2, target] = [t, h, n / 4].sort((a, b) => a - b)
    expect(S.error(mu, target, h2).value).toBeLessThanOrEqual(S.error(mu, target, h1).value + ROUNDING)
  })

  lemma('error_measurable', ({ mu, t, epsilon }) => {
    const good = S.successSet(mu, t, epsilon)
    expect(good.intervals).toHaveLength(1)
    for (let h = 0; h <= t; h += 0.125) {
      const error = S.error(mu, t, h)
      const order = versus(error, epsilon)
      if (order !== 0 || error.rational) expect(sets.has(good, h), `h = ${h}`).toBe(order <= 0)
    }
  })

  lemma('choose_measurable', (problem) => {
    const { t, h } = problem
    const side = sets.complement(sets.ioc(h, t))
    surely(draws(problem), (v) => R.le(learned(t, v), h) === vec.every(v, (x) => R.isIn(x, side)))
  })

  lemma('always_succeed', ({ mu, t, n, epsilon }) => {
    fc.pre(versus(mass(mu, sets.ioc(0, t)), epsilon) <= 0)
    expect(versus(S.success(mu, t, n, epsilon), 1)).toBe(0)
    expect(isNone(S.theta(mu, t, epsilon))).toBe(versus(mass(mu, sets.icc(0, t)), epsilon) < 0)
  })

  lemma('extend_to_epsilon_1', (problem) => {
    const { mu, t, epsilon } = problem
    const theta = thetaOf(problem)
    expect(versus(rounded(kind, mass(mu, sets.icc(theta, t))), epsilon)).toBeGreaterThanOrEqual(0)
    expect(versus(rounded(kind, mass(mu, sets.ioc(theta, t))), epsilon)).toBeLessThanOrEqual(0)
    // θ is the supremum.
    expect(versus(mass(mu, sets.icc(theta + 1e-6, t)), epsilon)).toBe(-1)
  })

  lemma('miss_prob', (problem) => {
    const { mu, t, epsilon } = problem
    const misses = mass(mu, sets.complement(sets.icc(thetaOf(problem), t)))
    expect(versus(rounded(kind, misses), M.ratio(1).sub(epsilon))).toBeLessThanOrEqual(0)
  })

  lemma('all_missed', (problem) => {
    const { mu, t, epsilon } = problem
    const [window, good] = [sets.icc(thetaOf(problem), t), S.successSet(mu, t, epsilon)]
    const counterexample = (v) => !R.isIn(learned(t, v), good) && vec.some(v, (x) => R.isIn(x, window))
    expect(versus(rounded(kind, mass(draws(problem), counterexample)), 0)).toBe(0)
  })

  lemma('prob_independence', (problem) => {
    const { mu, n, set } = problem
    const one = mass(mu, set)
    const all = mass(draws(problem), (v) => vec.every(v, (x) => R.isIn(x, set)))
    same(all, { ...one, value: one.value ** (n + 1), rational: one.rational?.pow(n + 1) })
  })

  lemma('choose_PAC', choosePac(0))

  // Success is hitting the good interval at least once, unless that interval reaches down to 0.
  lemma('success has its formula', ({ mu, t, n, epsilon }) => {
    const good = S.successSet(mu, t, epsilon)
    const expected = sets.has(good, 0) ? 1 : 1 - (1 - mass(mu, good).value) ** (n + 1)
    expect(S.success(mu, t, n, epsilon).value).toBeCloseTo(expected, 10)
  })
})

const percent = fc.integer({ min: 1, max: 99 }).map((k) => M.ratio(k, 100))
const complexityEnough = (shortfall: number) =>
  fc.assert(
    fc.property(percent, percent, fc.nat(3), (epsilon, delta, extra) => {
      const n = S.sampleIndex(epsilon, delta) + extra - shortfall
      if (shortfall === 0) expect(n).toBeGreaterThan(S.complexity(epsilon, delta))
      return (
        M.ratio(1)
          .sub(epsilon)
          .pow(n + 1)
          .compare(delta) <= 0
      )
    }),
    { seed: 1, numRuns: 300 }
  )

it('complexity_enough', () => complexityEnough(0))

describe('the lemmas bite', () => {
  it('complexity_enough fails with one draw fewer', () =>
    expect(() => complexityEnough(1)).toThrow('Property failed'))

  it.each(['continuous', 'mixed'] as const)('choose_PAC fails with one draw fewer, for %s mu', (kind) =>
    expect(() => check(kind, choosePac(1))).toThrow(/success: expected -1/)
  )

  it('choose_PAC fails with one draw fewer, for a fine discrete mu', () => {
    const problem = { mu: M.uniformInt(1, 1000), t: 500, epsilon: 0.1, delta: 0.1 } as Problem
    choosePac(0)(problem)
    expect(() => choosePac(1)(problem)).toThrow(/success: expected -1/)
  })

  // μ[d, t] falls as d rises, so if it equals ε anywhere, it does at the supremum.
  const textbook = (kind: MeasureKind) =>
    check(kind, (problem) => {
      const window = mass(problem.mu, sets.icc(thetaOf(problem), problem.t))
      expect(versus(rounded(kind, window), problem.epsilon), 'textbook').toBe(0)
    })

  it("the textbook's theta exists without atoms", () => textbook('continuous'))

  it.each(['discrete', 'mixed'] as const)("the textbook's theta need not exist for %s mu", (kind) =>
    expect(() => textbook(kind)).toThrow(/textbook: expected 1/)
  )

  it('choose_property_1 fails for a learner that ignores the labels', () =>
    expect(() =>
      check('mixed', (problem) => void surely(pipe(draws(problem), M.map(vec.max)), sets.icc(0, problem.t)))
    ).toThrow('not equal to 1'))
})
