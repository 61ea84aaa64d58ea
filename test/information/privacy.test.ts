'use giry'
import * as M from 'giry-ts'
import { privacy, privacyDelta } from 'giry-ts/information'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { expectAnswer, mix, normalTail, simpson } from './support.js'

const COUNTS = [[10, 11]] as const

it('randomised response has ε = ln 3, and e^ε = 3 − 4δ', () => {
  const respond = (truth: boolean) => M.bernoulli(truth ? 0.75 : 0.25)
  const { epsilon, ratio, witness } = privacy(respond, [[true, false]])
  expectAnswer(epsilon, Math.log(3))
  expect(String(ratio)).toBe('3')
  expect(witness).toMatchObject({ neighbours: [true, false], output: true, likelihoods: [0.75, 0.25] })
  expect(String(privacy(respond, [[true, false]], { delta: 0.1 }).ratio)).toBe('13/5')
})

it.each([0, 1e-6, 0.1, 0.3])('Laplace noise of scale b has ε = 1 / b + 2 ln(1 − δ), at δ = %f', (delta) => {
  const { epsilon } = privacy((count: number) => M.laplace(count, 2), COUNTS, { delta })
  expectAnswer(epsilon, Math.max(0, 0.5 + 2 * Math.log1p(-delta)))
})

it.each([
  [1, 1],
  [1, 10],
  [5, 0.5],
  [0.2, 20]
])('Gaussian noise of sd %f follows its curve at ε = %f', (sd, epsilon) => {
  const delta = normalTail(epsilon * sd - 0.5 / sd) - Math.exp(epsilon) * normalTail(epsilon * sd + 0.5 / sd)
  const mechanism = (count: number) => M.normal(count, sd)
  expect(privacyDelta(mechanism, COUNTS, epsilon).value / delta).toBeCloseTo(1, 7)
  expectAnswer(privacy(mechanism, COUNTS, { delta }).epsilon, epsilon, 1e-7)
})

it.each<[string, (count: number) => M.Measure<number>, number]>([
  ['Gaussian noise', (count) => M.normal(count, 1e4), Infinity],
  ['Poisson noise', (count) => M.poisson(count), Infinity],
  ['uniform noise', (count) => M.uniform(count - 100, count + 100), Infinity],
  ['Cauchy noise', (count) => M.cauchy(count, 1), 2 * Math.asinh(0.5)],
  ['clamped Laplace noise', (count) => M.censor(M.laplace(count, 2), 10, 15), 0.5]
])('%s, with no δ', (_, mechanism, expected) => expectAnswer(privacy(mechanism, COUNTS).epsilon, expected))

describe('a loss that still rises where the densities underflow', () => {
  const twice = (count: number, scale: number) =>
    M.gen(function* () {
      return (yield* M.laplace(count, 1)) + (yield* M.laplace(0, scale))
    })

  it.each([3, 300, 1000])('is followed to its limit for Student noise of %i degrees', (degrees) => {
    const { epsilon } = privacy((scale: number) => M.studentT(degrees, 0, scale), [[1, 1.1]])
    expectAnswer(epsilon, degrees * Math.log(1.1))
  })

  it('is followed to a peak far beyond them', () => {
    const mechanism = (count: number) => mix(0.5, M.normal(count, 1), M.normal(0, 1.0001))
    // Near x = 5000 the loss is x − 1/2 − x² (1 − 1 / sd²) / 2 + ln sd, less the log of 1 + e^−2500.
    expectAnswer(privacy(mechanism, [[0, 1]]).epsilon, 0.5 / (1 - 1.0001 ** -2) - 0.5 + Math.log(1.0001))
  })

  it('has no upper bound if the density is an integral', () => {
    // The density is (1 + |x|) e^−|x| / 4, so the loss tends to 1.
    const { epsilon } = privacy((count: number) => twice(count, 1), [[0, 1]])
    expect(epsilon.lower).toBeGreaterThan(0.99)
    expect(epsilon.lower).toBeLessThanOrEqual(1)
    expect(epsilon.value).toBeCloseTo(1, 3)
    expect(epsilon.upper).toBe(Infinity)
    expect(epsilon.notes?.join()).toContain('still rising')
  })

  it('keeps its bounds if it has levelled off', () =>
    expectAnswer(privacy((count: number) => twice(count, 0.5), [[0, 1]]).epsilon, 1, 1e-7))

  it.each<[string, (count: number) => M.Measure<number>, number]>([
    ['towards an end', (count) => mix(count === 10 ? 0 : 0.5, M.beta(1.05, 1), M.uniform(0, 1)), Math.LN2],
    ['along atoms beside a density', (count) => mix(0.5, M.poisson(count), M.normal(0, 1)), Infinity]
  ])('is not cut off %s', (_, mechanism, truth) => {
    const { lower, upper } = privacy(mechanism, COUNTS).epsilon
    expect(lower).toBeLessThanOrEqual(truth)
    expect(upper).toBeGreaterThanOrEqual(truth)
  })
})

it('takes δ as a fraction', () => {
  const respond = (truth: boolean) => M.bernoulli(truth ? 0.75 : 0.25)
  expect(String(privacy(respond, [[true, false]], { delta: M.ratio(1, 7) }).ratio)).toBe('17/7')
  const { epsilon } = privacy((count: number) => M.laplace(count, 2), COUNTS, { delta: M.ratio(1, 10) })
  expectAnswer(epsilon, 0.5 + 2 * Math.log(0.9))
})

it.each<[string, (count: number) => M.Measure<unknown>]>([
  [
    "an outcome is 'none'",
    (count) =>
      M.gen(function* () {
        const x = yield* M.laplace(count, 1)
        return x > 5 ? x : 'none'
      })
  ],
  [
    'the outcomes cannot be listed',
    (count) =>
      M.gen(function* () {
        const counts: number[] = []
        for (let i = 0; i < 6; i++) counts.push(yield* M.laplace(count, 1))
        return counts
      })
  ]
])('tells compiled code that %s, and not to compile', (cause, mechanism) => {
  const found = M.attempt(() => privacy(mechanism, [[0, 1]]))
  const message = found._tag === 'Left' ? found.left.message : ''
  expect(message).toContain(`privacy: ${cause}`)
  expect(message).toContain('every outcome is one number')
  expect(message).not.toContain('use giry')
})

it('two-sided geometric noise is bounded from above only with a δ', () => {
  const mechanism = (count: number) =>
    M.flatMap((up: number) => M.map((down: number) => count + up - down)(M.geometric(0.5)))(M.geometric(0.5))
  expect(privacy(mechanism, COUNTS).epsilon.value).toBeCloseTo(Math.LN2, 9)
  // The outputs up to 10 have masses 2/3 and 1/3.
  expectAnswer(privacy(mechanism, COUNTS, { delta: 1e-6 }).epsilon, Math.log(2 - 3e-6))
})

it('names the worst of several neighbours, and an output that forces ε', () => {
  const { epsilon, witness } = privacy(
    (count: number) => M.laplace(count, 2),
    [
      [0, 1],
      [10, 13],
      [1, 2]
    ]
  )
  expectAnswer(epsilon, 1.5)
  expect(witness).toMatchObject({ neighbours: [10, 13], output: 10 })
})

describe('the sparse vector', () => {
  const neighbours = [
    [
      [0, 1],
      [1, 0]
    ]
  ] as const

  it('is caught with no noise on its queries', () => {
    const mechanism = (queries: ReadonlyArray<number>) =>
      M.gen(function* () {
        const threshold = yield* M.laplace(0, 2)
        return queries.map((query) => query >= threshold)
      })
    const { epsilon, witness } = privacy(mechanism, neighbours)
    expect(epsilon.lower).toBe(Infinity)
    expect(witness).toMatchObject({ neighbours: neighbours[0], output: [false, true] })
    expect(witness.likelihoods).toEqual([expect.closeTo(-Math.expm1(-0.5) / 2, 12), 0])
  })

  it('with that noise has the ε of its integrals, which is below the promised 1', () => {
    const mechanism = (queries: ReadonlyArray<number>) =>
      M.gen(function* () {
        const threshold = yield* M.symbolic(M.laplace(0, 2))
        for (let i = 0; i < queries.length; i++)
          if (M.R.ge(yield* M.symbolic(M.laplace(queries[i], 4)), threshold)) return i
        return -1
      })
    const below = (x: number) => (x < 0 ? Math.exp(x / 4) / 2 : 1 - Math.exp(-x / 4) / 2)
    const mean = (f: (t: number) => number) =>
      simpson((t) => (Math.exp(-Math.abs(t) / 2) / 4) * f(t), -80, 80, 32_000)
    const [p, q] = neighbours[0].map(([x, y]) => [
      mean((t) => 1 - below(t - x)),
      mean((t) => below(t - x) * (1 - below(t - y)))
    ])
    const expected = Math.max(...p.map((mass, i) => Math.abs(Math.log(mass / q[i]))))
    expectAnswer(privacy(mechanism, neighbours).epsilon, expected)
    expect(expected).toBeLessThan(1)
  })
})

it('refuses bad arguments', () => {
  const exposed = (count: number) => M.of(count)
  for (const delta of [-0.1, 1, NaN, M.ratio(-1, 2), M.ratio(1)])
    expectRefusal(() => privacy(exposed, COUNTS, { delta }), 'invalid-parameter', 'privacy', 'delta')
  for (const delta of [1e-5, M.ratio(1, 10)])
    expectRefusal(() => privacy(exposed, COUNTS, delta as never), 'invalid-parameter', '{ delta }')
  expectRefusal(() => privacy(exposed, []), 'invalid-parameter', 'neighbours')
  expectRefusal(() => privacy(exposed, [0, 1] as never), 'invalid-parameter', 'pairs')
  expectRefusal(() => privacy((() => 3) as never, COUNTS), 'invalid-parameter', 'Measure')
  expectRefusal(() => privacyDelta(exposed, COUNTS, -1), 'invalid-parameter', 'epsilon')
})
