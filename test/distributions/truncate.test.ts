import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import type { ContinuousDistribution, FiniteDistribution } from '../../src/measure/distribution.js'
import { expectRefusal } from '../support/errors.js'
import { expectClose, line, open } from './support.js'

const { icc, ico, ioc, ioo, point, union } = M.sets
const from = (x: number) => ico(x, Infinity)
const standard = M.normal(0, 1)

describe('truncate', () => {
  it('keeps nine digits up to its limit, and refuses beyond', () => {
    const beyond = (z: number) => M.law(M.truncate(M.normal(-z, 1), from(0)))
    // Mills' ratio, to a relative 1 / z^4.
    const [z, x] = [1990, 2 ** -10]
    expect(beyond(z).sf(x) / ((Math.exp(-z * x - (x * x) / 2) * z) / (z + x))).toBeCloseTo(1, 9)
    expectRefusal(() => beyond(1e6).sf(1e-6), 'unsupported', 'exp(-2000000)')
    expect(M.law(M.truncate(M.geometric(0.5), union(icc(0, 1), from(1e8)))).mean()).toBeCloseTo(1 / 3, 12)
  })

  it('calls other evidence beyond that limit numeric, or refuses it', () => {
    const far = M.filter((x: M.Real) => M.R.gt(x, 0))(M.symbolic(M.normal(-1e5, 1)))
    for (const m of [far, M.normalize(far)]) {
      const { kind, lower, upper } = M.probability(m, from(1e-5))
      expect([kind, lower < 1 / Math.E, 1 / Math.E < upper]).toEqual(['numeric', true, true])
    }
    const lower = M.tap(() => M.score(-1e308))
    expectRefusal(() => M.enumerate(lower(lower(M.bernoulli(0.5)))), 'unsupported', 'too unlikely')
  })

  it.each<[string, M.Measure<number>, M.BorelSet, number | undefined, number | undefined | null]>([
    ['a far interval', standard, icc(100, 115), 100.009998000999, null],
    ['a far tail', standard, from(35), 35.0285249705967, null],
    ['a half normal', standard, from(0), Math.sqrt(2 / Math.PI), 1 - 2 / Math.PI],
    ['a short interval', standard, icc(0, 1e-12), 5e-13, 1e-24 / 12],
    ['a memoryless tail', M.exponential(2), from(5000), 5000.5, 0.25],
    ['two pieces', M.uniform(0, 10), union(icc(0, 1), icc(8, 12)), 37 / 6, 163 / 3 - (37 / 6) ** 2],
    ['a pole', M.beta(0.01, 1), icc(0, 0.5), 0.005 / 1.01, 0.0025 / 2.01 - (0.005 / 1.01) ** 2],
    ['a barely finite mean', M.pareto(1, 1.01), from(2), 202, Infinity],
    ['a barely finite variance', M.pareto(1, 2.01), from(2), 4.02 / 1.01, 8.04 / 1.01 ** 2 / 0.01],
    ['a wide bounded cauchy', M.cauchy(0, 1), icc(0, 1e40), (80 * Math.LN10) / Math.PI, 2e40 / Math.PI],
    ['a half cauchy', M.cauchy(0, 1), from(0), Infinity, Infinity],
    ['both cauchy tails', M.cauchy(0, 1), M.sets.complement(icc(0, 1)), undefined, undefined],
    ['a long log-normal', M.logNormal(0, 5), from(0), Math.exp(12.5), Math.exp(50) - Math.exp(25)],
    ['a positive poisson', M.poisson(3), ioo(0, Infinity), 3 / -Math.expm1(-3), null],
    ['a long geometric', M.geometric(1e-9), from(1e12), 1e12 + 1e9 - 1, 1e18 - 1e9],
    ['a wide poisson', M.poisson(1e10), from(5), 1e10, 1e10],
    ['a few of many', M.uniformInt(1, 1e15), union(ioo(3, 6), point(9)), 6, 14 / 3]
  ])('has the moments of %s', (_, m, set, mean, variance) => {
    const law = line(M.truncate(m, set))
    if (mean === undefined) expect([law.mean(), law.variance()]).toEqual([undefined, undefined])
    else expectClose(law.mean(), mean, 'mean')
    if (typeof variance === 'number') expectClose(law.variance(), variance, 'variance')
  })

  it('keeps tails, densities and quantiles where the mass underflows', () => {
    const law = line(M.truncate(M.exponential(1), from(2000)))
    expectClose(law.sf(2500), Math.exp(-500))
    expectClose(law.cdf(2000 + 2 ** -30), -Math.expm1(-(2 ** -30)))
    expectClose(law.logDensity(2003), -3)
    expectClose(law.quantile(0.5) - 2000, Math.LN2)
    expectClose(law.upperQuantile(1e-100) - 2000, 100 * Math.LN10)
    expectClose(line(M.truncate(M.geometric(0.5), from(5000))).sf(5002), 1 / 8)
  })

  it('is flat across a gap, whose level belongs to the left', () => {
    const law = line(M.truncate(M.uniform(0, 4), union(icc(0, 1), icc(3, 4))))
    for (const x of [1, 2, 3]) expectClose(law.cdf(x), 0.5)
    expect(law.logDensity(2)).toBe(-Infinity)
    for (const x of [law.quantile(0.5), law.upperQuantile(0.5)]) expectClose(x, 1)
    expectClose(law.quantile(0.75), 3.5)
  })

  it('flattens when nested', () => {
    const { truncation } = line(
      M.truncate(M.truncate(standard, from(0)), icc(-1, 2))
    ) as ContinuousDistribution
    expect([truncation?.base.name, String(truncation?.set)]).toEqual(['normal', '[0, 2]'])
    const program = M.map((x: number) => x)(standard)
    expect(M.truncate(M.truncate(program, from(0)), icc(-1, 2)).node).toEqual({
      kind: 'truncate',
      source: program.node,
      set: icc(0, 2)
    })
  })

  it('respects open and fractional ends on whole numbers', () => {
    expect(line(M.truncate(M.poisson(3), ioc(1, M.ratio(9, 2))))).toMatchObject({ lo: 2, hi: 4 })
    expect(line(M.truncate(M.poisson(3), ioo(-Infinity, 4)))).toMatchObject({ lo: 0, hi: 3 })
  })

  it('keeps a finite law exact', () => {
    const m = M.truncate(
      M.categorical([
        [1, 0.1],
        [2, 0.2],
        [3, 0.7]
      ]),
      ioo(0, 3)
    )
    const { values, weights } = (open(m).distribution as FiniteDistribution).support(true)
    expect([values, weights.map((weight) => String(weight.toRational()))]).toEqual([
      [1, 2],
      ['1/3', '2/3']
    ])
    expect(M.truncate(M.dirac(0.5), icc(1e-6, 1 - 1e-6))).toEqual(M.dirac(0.5))
  })

  it('refuses a set of mass 0, and outcomes that are not numbers', () => {
    for (const [m, set] of [
      [M.uniform(3, 4), from(5)],
      [M.uniform(3, 4), from(4)],
      [standard, point(0)],
      [M.poisson(1), ioo(1, 2)],
      [M.binomial(5, 1), icc(0, 4)],
      [M.dirac(1), ioo(1, 2)],
      [M.uniformFrom([1, 2]), from(3)]
    ] as const)
      expectRefusal(() => M.truncate(m, set), 'impossible-evidence', 'truncate', String(set))
    expectRefusal(() => M.truncate(M.bernoulli(0.5) as never, from(0)), 'invalid-parameter', 'filter')
    expectRefusal(() => M.truncate(standard, [0, 1] as never), 'invalid-parameter', 'sets.icc')
  })
})
