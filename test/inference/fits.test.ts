'use giry'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'

const sum = (xs) => xs.reduce((a, b) => a + b, 0)

/** A line through points far from the origin, so that its two coefficients are almost one. */
const xs = [1000, 1001, 1002, 1003, 1004, 1005]
const ys = [3.1, 3.9, 5.2, 5.8, 7.1, 8.0]
const line = M.gen(function* () {
  const a = yield* M.normal(0, 1e4)
  const b = yield* M.normal(0, 10)
  for (let i = 0; i < xs.length; i++) yield* M.observe(M.normal(a + b * xs[i], 0.5), ys[i])
  return { a, b }
})
const [p, q, r] = [1e-8 + 4 * 6, 4 * sum(xs), 0.01 + 4 * sum(xs.map((x) => x * x))]
const [u, v, determinant] = [4 * sum(ys), 4 * sum(xs.map((x, i) => x * ys[i])), p * r - q * q]
const slope = { mean: (p * v - q * u) / determinant, sd: Math.sqrt(p / determinant) }

const funnel = M.gen(function* () {
  const v = yield* M.normal(0, 3)
  yield* M.replicate(9, M.normal(0, Math.exp(v / 2)))
  return v
})

describe('optimize', () => {
  it.for([
    ['gamma(3, 2)', M.gamma(3, 2), 1],
    ['logNormal(1, 0.5)', M.logNormal(1, 0.5), Math.exp(0.75)],
    ['beta(2, 5)', M.beta(2, 5), 0.2],
    ['pert(1, 2, 9)', M.pert(1, 2, 9), 2],
    ['a very narrow normal', M.normal(1e3, 1e-5), 1e3],
    ['a very wide one', M.normal(1e6, 1e6), 1e6]
  ] as const)("finds the mode of %s in the draw's own coordinate", ([, m, mode]) => {
    const { value, logDensity, warnings } = M.optimize(m)
    expect(value / mode).toBeCloseTo(1, 6)
    expect(logDensity).toBeCloseTo(M.law(m).logDensity(mode), 6)
    expect(warnings).toEqual([])
  })

  it('finds that of a simplex, of a badly scaled regression, and at the end of a support', () => {
    expect(M.optimize(M.dirichlet([2, 3, 6])).value).toEqual(
      [1 / 8, 2 / 8, 5 / 8].map((x) => expect.closeTo(x, 6))
    )
    expect(M.optimize(line).value.b).toBeCloseTo(slope.mean, 6)
    expect(M.optimize(M.exponential(1))).toMatchObject({ value: expect.closeTo(0, 6), warnings: [] })
  })

  it('sums finite draws out, and gives their likeliest values', () => {
    expect(M.optimize(M.binomial(10, 0.3)).value).toBe(3)
    const shifted = M.gen(function* () {
      const mu = yield* M.normal(0, 1)
      const shift = yield* M.uniformFrom([0, 50])
      yield* M.observe(M.normal(mu + shift, 1), 52)
      return [mu, shift]
    })
    expect(M.optimize(shifted).value).toEqual([expect.closeTo(1, 6), 50])
  })

  it('warns of a second mode of the same height, when a start reaches it', () => {
    const root = M.tap((x: number) => M.observe(M.normal(x * x, 0.5), 4))(M.normal(0, 3))
    const warnings = [1, 2, 3, 4, 5, 6].flatMap((seed) => M.optimize(root, { seed }).warnings)
    expect(warnings.join()).toMatch(/different modes/)
  })

  it('warns of a density with no top', () => {
    const collapsing = M.flatMap((scale: number) => M.replicate(3, M.normal(0, scale)))(M.halfNormal(1))
    for (const m of [M.gamma(0.5, 1), collapsing])
      expect(M.optimize<unknown>(m).warnings.join()).toMatch(/without bound/)
  })
})

describe.each(['laplace', 'variational'] as const)('%s', (method) => {
  // Five standard errors: a false alarm in under 1e-5 of seeds.
  it('fits a normal posterior exactly', () => {
    const posterior = M.infer(line, { method, seed: 1, n: 4000 })
    const { mean, sd } = posterior.summary(({ b }) => b)
    expect(Math.abs(mean - slope.mean)).toBeLessThan((5 * slope.sd) / Math.sqrt(4000))
    expect(Math.abs(sd / slope.sd - 1)).toBeLessThan(5 / Math.sqrt(8000))
    expect(posterior.warnings).toEqual([])
    expect(posterior.logEvidence).toBeCloseTo(M.enumerate(M.map(() => 0)(line)).logEvidence, 1)
  })

  // With a true coverage of 95%, over 5 misses in 20 has a chance of 3e-4.
  it('gives intervals that hold a heavy-tailed mean, unless it warns', () => {
    const fits = Array.from({ length: 20 }, (_, seed) => M.infer(M.inverseGamma(4, 3), { method, seed }))
    const unwarned = fits
      .filter(({ warnings }) => warnings.length === 0)
      .map((fit) => fit.expectation((x) => x))
    expect(unwarned.filter(({ lower, upper }) => lower > 1 || upper < 1).length).toBeLessThan(6)
  })

  it('corrects a skewed one by weights', () => {
    const { mean, mcse } = M.infer(M.gamma(8, 1), { method, seed: 1, n: 20_000 }).summary(Math.log)
    // The digamma function at 8. Unweighted, Laplace's mean would be log 8, which is 20 standard errors off.
    expect(Math.abs(mean - 2.01564147795561)).toBeLessThan(5 * mcse)
  })

  it.for([1, 2, 3, 4, 5])('warns on a funnel, with the seed %i', (seed) => {
    expect(M.infer(funnel, { method, seed }).warnings.join()).toMatch(/approximation is poor: Pareto k/)
  })
})

it('variational fits more coordinates than it correlates, along the axes of the curvature', () => {
  const chain = M.iterate(40, 0, (x: number) => M.normal(x, 1))
  const posterior = M.infer(chain, { method: 'variational', seed: 1, n: 4000 })
  expect(Math.abs(posterior.summary((x) => x).sd / Math.sqrt(40) - 1)).toBeLessThan(5 / Math.sqrt(8000))
})

it('ordered members with drawn parameters are followed if they are one law, and otherwise refused', () => {
  const cuts = (meanOf) =>
    M.gen(function* () {
      const centre = yield* M.normal(0, 1)
      return yield* M.ordered([0, 1].map((i) => M.normal(meanOf(centre, i), 1)))
    })
  const options = { method: 'nuts', seed: 1, n: 500 } as const
  const { mean, mcse } = M.infer(
    cuts((centre) => centre + 1),
    options
  ).summary(([low]) => low)
  expect(Math.abs(mean - (1 - 1 / Math.sqrt(Math.PI)))).toBeLessThan(5 * mcse)
  expect(() =>
    M.infer(
      cuts((centre, i) => centre + i),
      options
    )
  ).toThrow(/members of ordered differ/)
})
