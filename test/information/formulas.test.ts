import * as M from 'giry-ts'
import * as I from 'giry-ts/information'
import { describe, expect, it } from 'vitest'
import { expectExact } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'
import { expectAnswer, gauss, mix, normalTail, simpson } from './support.js'

const { log, PI, E, LN2 } = Math
const { normal, uniform, poisson, cauchy, of } = M
type Program = M.Measure<number>
type Case = [name: string, a: Program, b: Program, expected: number]

describe('entropy', () => {
  it.each<[string, M.Measure<unknown>, number, number?]>([
    ['a die', M.uniformInt(1, 6), log(6)],
    ['a vector of coins', M.vec.iid(3, M.bernoulli(0.5)), 3 * LN2],
    ['a geometric', M.geometric(0.1), (-0.9 * log(0.9) - 0.1 * log(0.1)) / 0.1],
    ['a normal', normal(3, 2), log(8 * PI * E) / 2],
    ['a narrow normal far from 0', normal(1e6, 1e-3), log(2e-6 * PI * E) / 2, 1e-5],
    ['a Cauchy', cauchy(0, 2), log(8 * PI)],
    ['a log-normal', M.logNormal(1, 3), 1 + log(18 * PI * E) / 2],
    ['a density with poles', M.beta(0.5, 0.5), log(PI / 4), 1e-5],
    ['an atom beside a density', mix(0.5, of(0), uniform(0, 2)), 1.5 * LN2]
  ])('of %s', (_, m, expected, width) => expectAnswer(I.entropy(m), expected, width))

  it('of a constant is exactly 0', () => expectExact(I.entropy(of('a')), '0'))
})

describe('klDivergence', () => {
  it.each<Case>([
    ['normals', normal(0, 1), normal(1, 2), LN2 - 0.25],
    ['normals that barely overlap', normal(0, 1), normal(100, 1), 5000],
    ['Cauchys', cauchy(0, 1), cauchy(1, 2), log(10 / 8)],
    ['exponentials', M.exponential(1), M.exponential(3), 2 - log(3)],
    ['Poissons', poisson(3), poisson(5), 3 * log(0.6) + 2],
    ['Poissons whose masses underflow', poisson(300), poisson(1), 300 * log(300) - 299],
    ['geometrics', M.geometric(0.1), M.geometric(0.5), log(0.2) + 9 * log(1.8)],
    ['a density from its mixture with an atom', normal(0, 1), mix(0.5, of(0), normal(0, 1)), LN2],
    [
      'mixed programs',
      mix(0.5, of(0), normal(0, 1)),
      mix(0.25, of(0), normal(1, 1)),
      (LN2 + log(2 / 3) + 0.5) / 2
    ],
    [
      'a narrow spike',
      mix(1e-6, uniform(5, 5 + 2 ** -30), uniform(0, 1)),
      uniform(0, 10),
      1e-6 * log(1e-5 * 2 ** 30) + (1 - 1e-6) * log(10 - 1e-5)
    ]
  ])('of %s', (_, a, b, expected) => expectAnswer(I.klDivergence(a, b), expected))

  it.each<[string, Program, Program]>([
    ['an atom against a density', of(0), normal(0, 1)],
    ['a rare atom against a density', mix(1e-30, of(0), normal(0, 1)), normal(0, 1)],
    ['a density against an atom', normal(0, 1), of(0)],
    ['a slightly wider support', uniform(0, 1.0000001), uniform(0, 1)],
    ['a gap in the support', uniform(0, 3), mix(0.5, uniform(0, 1), uniform(1.001, 3))],
    ['endless outcomes against finitely many', poisson(3), M.binomial(200, 0.015)]
  ])('is surely infinite for %s', (_, a, b) => expect(I.klDivergence(a, b).lower).toBe(Infinity))

  it('says why it takes a diverging integral as infinite', () => {
    const answer = I.klDivergence(cauchy(0, 1), normal(0, 1))
    expectAnswer(answer, Infinity)
    expect(answer.notes?.join()).toContain('taken to be infinite')
  })

  it('keeps its digits for nearly equal programs', () => {
    expect(I.klDivergence(normal(0, 1), normal(1e-6, 1)).value / 5e-13).toBeCloseTo(1, 6)
    expect(I.klDivergence(M.bernoulli(0.5), M.bernoulli(0.500000001)).value / 2e-18).toBeCloseTo(1, 6)
  })
})

describe('distances', () => {
  it.each<Case>([
    ['normals', normal(0, 1), normal(2, 1), 1 - 2 * normalTail(1)],
    ['an atom and a density', of(0), normal(0, 1), 1],
    ['endless atoms beside a density', mix(0.25, poisson(3), normal(0, 1)), normal(0, 1), 0.25],
    ['a Poisson and an atom', poisson(1), of(0), 1 - 1 / E],
    ['mixed programs', mix(0.5, of(0), uniform(0, 1)), mix(0.25, of(0), uniform(0, 3)), 0.5]
  ])('totalVariation of %s', (_, a, b, expected) => expectAnswer(I.totalVariation(a, b), expected))

  it.each<Case>([
    ['normals', normal(0, 1), normal(0, 3), 2 * Math.sqrt(2 / PI)],
    ['shifted Cauchys, which have no mean', cauchy(0, 1), cauchy(2, 1), 2],
    ['a Cauchy and a normal', cauchy(0, 1), normal(0, 1), Infinity],
    ['a heavy tail and its least value', M.pareto(1, 1.5), of(1), 2],
    ['Poissons', poisson(3), poisson(5), 2],
    ['a die and a density', M.uniformInt(1, 4), uniform(0, 4), 0.5],
    ['a mixed program and an atom', mix(0.25, of(-2), M.exponential(1)), of(0), 1.25]
  ])('wasserstein of %s', (_, a, b, expected) => expectAnswer(I.wasserstein(a, b), expected))

  it('hellinger, jensenShannon and kolmogorov of normals', () => {
    const [a, b] = [normal(0, 1), normal(2, 1)]
    expectAnswer(I.hellinger(a, b), Math.sqrt(1 - Math.exp(-0.5)))
    const toMean = (x: number) => gauss(x) * log((2 * gauss(x)) / (gauss(x) + gauss(x - 2)))
    expectAnswer(I.jensenShannon(a, b), simpson(toMean, -12, 12))
    expectAnswer(I.kolmogorov(a, b), 1 - 2 * normalTail(1))
  })

  it('kolmogorov looks just below an atom', () =>
    expectAnswer(I.kolmogorov(M.uniformInt(1, 4), uniform(0, 4)), 0.25))
})

describe('stochasticDominance', () => {
  it.each<[string, Program, Program]>([
    ['a shifted normal', normal(1, 1), normal(0, 1)],
    ['a shifted Cauchy', cauchy(1, 1), cauchy(0, 1)],
    ['a program and itself', M.laplace(0, 1), M.laplace(0, 1)],
    ['a larger Poisson rate', poisson(5), poisson(3)],
    ['a smaller exponential rate', M.exponential(1), M.exponential(2)],
    ['rounding up', M.uniformInt(1, 4), uniform(0, 4)],
    ['a mixed program', M.exponential(1), mix(0.5, of(0), M.exponential(1))]
  ])('holds for %s', (_, a, b) => expect(I.stochasticDominance(a, b).holds).toBe(true))

  // Each case gives the point beyond which the second program's tail is the greater.
  it.each<Case>([
    ['normals of unequal spread', normal(1, 1), normal(0, 1.1), 11],
    ['normals that cross where their tails underflow', normal(1, 1), normal(0, 1.01), 101],
    ['a constant far above a normal', of(100), normal(0, 1), 100],
    ['a constant far above a Poisson', of(100), poisson(3), 100],
    ['a Poisson far above a geometric', poisson(200), M.geometric(0.9), 1000]
  ])('fails for %s', (_, a, b, crossing) => {
    const { holds, witness } = I.stochasticDominance(a, b)
    expect(holds).toBe(false)
    expect(witness).toBeGreaterThanOrEqual(crossing)
  })

  it('fails in a lower tail that underflows', () => {
    expect(I.stochasticDominance(normal(1, 1.01), normal(0, 1)).witness).toBeLessThan(-100)
    expect(I.stochasticDominance(normal(100, 1), of(0)).witness).toBeLessThan(0)
  })
})

describe('what cannot be answered', () => {
  it('is refused under the name of the operation', () => {
    expectRefusal(() => I.entropy(3 as never), 'invalid-parameter', 'entropy', '3')
    expectRefusal(() => I.wasserstein(of('a') as never, of(1)), 'invalid-parameter', 'wasserstein', 'number')
    expectRefusal(() => I.entropy(M.dirichlet([1, 2, 3])), 'unsupported', 'entropy', 'bins')
    expectRefusal(() => I.entropy(M.uniformInt(1, 1e9)), 'budget-exceeded', 'entropy')
  })

  it('includes atoms beside a density that are too many to list', () => {
    const m = mix(0.5, of(-1), mix(0.5, poisson(1e6), normal(0, 1)))
    expectRefusal(() => I.entropy(m), 'budget-exceeded', 'entropy')
  })
})
