import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import type { FiniteDistribution, IntegerDistribution } from '../../src/measure/distribution.js'
import { Weight } from '../../src/numeric/weight.js'
import { expectRefusal } from '../support/errors.js'
import { expectClose, line, open } from './support.js'

const integer = (m: M.Measure<number>) => line(m) as Required<IntegerDistribution>
const finite = <A>(m: M.Measure<A>) => open(m).distribution as FiniteDistribution<unknown>
const text = (weight: Weight | undefined) => String(weight?.toRational())
const listing = <A>(m: M.Measure<A>) => {
  const { values, weights } = finite(m).support(true)
  return values.map((value, i) => [value, text(weights[i])])
}

describe('laws on whole numbers', () => {
  const CASES: Array<[M.Measure<number>, number, string]> = [
    [M.uniformInt(-1, 4), -1, '1/6 1/6 1/6'],
    [M.binomial(3, 1 / 3), 0, '8/27 4/9 2/9 1/27'],
    [M.binomial(3, M.ratio(1)), 3, '1'],
    [M.hypergeometric(7, 5, 4), 2, '2/7 4/7 1/7'],
    [M.betaBinomial(2, 0.5, 1.5), 0, '5/8 1/4 1/8'],
    [M.geometric(0.25), 0, '1/4 3/16 9/64'],
    [M.negativeBinomial(2, 0.4), 0, '4/25 24/125 108/625'],
    [M.truncate(M.geometric(0.5), M.sets.complement(M.sets.point(1))), 0, '2/3 0 1/6 1/12']
  ]

  it.each(CASES)('give fractions for written parameters: case %#', (m, from, expected) => {
    const law = integer(m)
    const fractions = expected.split(' ')
    for (let a = 0; a < fractions.length; a++)
      for (let b = a; b < fractions.length; b++) {
        const masses = law.masses(from + a, from + b, true)
        expect(masses.map(text)).toEqual(fractions.slice(a, b + 1))
        expect(text(law.exactMass(from + a, from + b))).toBe(text(Weight.sum(masses)))
        law
          .masses(from + a, from + b, false)
          .forEach((mass, i) => expectClose(mass.toNumber(), masses[i].toNumber()))
        expect(
          text(law.exactMass(-Infinity, from + b)?.add(law.exactMass(from + b + 1, Infinity) as Weight))
        ).toBe('1')
      }
  })

  it('give floats for computed parameters and unworkable sizes', () => {
    for (const m of [
      M.binomial(5, 1 - 0.9),
      M.binomial(1e9, 0.5),
      M.poisson(2),
      M.negativeBinomial(0.5, 0.5)
    ]) {
      expect(
        integer(m)
          .masses(2, 3, true)
          .map((mass) => mass.exact)
      ).toEqual([false, false])
      expect(integer(m).exactMass(2, 3)).toBeUndefined()
    }
    expectClose(integer(M.binomial(1e9, 0.5)).masses(0, 0, true)[0].log(), -1e9 * Math.LN2)
  })

  it('have no mass between whole numbers', () => {
    expect(integer(M.poisson(2)).logDensity(1.5)).toBe(-Infinity)
    expectClose(integer(M.poisson(2)).cdf(1.5), 3 * Math.exp(-2))
  })
})

describe('finite laws', () => {
  it('merge equal outcomes, and drop impossible ones', () => {
    expect(
      listing(
        M.categorical([
          ['a', 0.2],
          ['a', 0.3],
          ['b', 0.5],
          ['c', 0]
        ])
      )
    ).toEqual([
      ['a', '1/2'],
      ['b', '1/2']
    ])
    expect(listing(M.uniformFrom([[1], NaN, [1], NaN, null]))).toEqual([
      [[1], '2/5'],
      [NaN, '2/5'],
      [null, '1/5']
    ])
    expect(listing(M.bernoulli(1))).toEqual([[true, '1']])
    expect(listing(M.bernoulli(M.ratio(2, 7)))).toEqual([
      [false, '5/7'],
      [true, '2/7']
    ])
  })

  it('list what a program can tell apart, but weigh it as one outcome', () => {
    const m = M.uniformFrom<unknown>([
      { a: 1, b: 2 },
      { b: 2, a: 1 },
      0,
      -0,
      ...Array.from({ length: 16 }, (_, i) => i + 1)
    ])
    expect(listing(m)).toHaveLength(20)
    for (const outcome of [{ a: 1, b: 2 }, 0, { b: 2, a: 1 }, -0])
      expect(text(finite(m).mass(outcome, true))).toBe('1/10')
  })

  it('take weights whose sum overflows, and fractions that underflow', () => {
    expect(
      finite(
        M.categorical([
          [1, 1e308],
          [2, 1e308]
        ])
      )
        .mass(1, false)
        .toNumber()
    ).toBe(0.5)
    const rare = M.ratio(1n, 10n ** 400n)
    for (const [m, x] of [
      [
        M.categorical([
          [1, rare],
          [2, 1]
        ]),
        1
      ],
      [M.bernoulli(rare), true]
    ] as const)
      expectClose(finite<unknown>(m).logDensity(x), -400 * Math.LN10)
  })

  it('copy their arrays', () => {
    const values = [1, 2]
    const measures = [
      M.uniformFrom(values),
      M.shuffle(values),
      M.multinomial(1, values)
    ] as M.Measure<unknown>[]
    values.push(3)
    expect(measures.map((m) => listing(m).length)).toEqual([2, 2, 2])
  })

  it('draw the same from one seed however often they were used', () => {
    const m = M.categorical(Array.from({ length: 300 }, (_, i) => [i, i % 7] as const))
    expect(M.sample(m, { n: 50, seed: 1 })).toEqual(M.sample(m, { n: 50, seed: 1 }))
  })

  it('list each arrangement of a shuffle once', () => {
    expect(listing(M.shuffle(['a', 'b', 'a']))).toEqual(
      ['aab', 'aba', 'baa'].map((word) => [[...word], '1/3'])
    )
    expect(listing(M.shuffle([]))).toEqual([[[], '1']])
    expect(finite(M.shuffle([1, 2, 3, 4, 4])).size).toBe(60)
    expect(
      [[4, 3, 4, 1], [4, 3, 3, 1], [1]].map((x) => text(finite(M.shuffle([1, 3, 4, 4])).mass(x, true)))
    ).toEqual(['1/12', '0', '0'])
    expectRefusal(() => finite(M.shuffle([...Array(52).keys()])).support(true), 'budget-exceeded', 'sample')
  })

  it('list the counts of a multinomial', () => {
    const m = M.multinomial(2, [0.5, 0, 1 / 3, 1 / 6])
    expect(listing(m).map(String)).toEqual([
      '2,0,0,0,1/4',
      '1,0,1,0,1/3',
      '1,0,0,1,1/6',
      '0,0,2,0,1/9',
      '0,0,1,1,1/9',
      '0,0,0,2,1/36'
    ])
    expectClose(finite(m).logDensity([0, 0, 1, 1]), -Math.log(9))
    for (const x of [[1, 1, 0, 0], [1, 0, 0, 0], [2]]) expect(finite(m).logDensity(x)).toBe(-Infinity)
  })
})

describe('densities on vectors', () => {
  const logDensity = (m: M.Measure<unknown>, x: number[]) => open(m).distribution.logDensity(x as never)

  it('of a dirichlet', () => {
    expectClose(logDensity(M.dirichlet([2, 3, 1]), [0.2, 0.3, 0.5]), Math.log(60 * 0.2 * 0.09))
    expectClose(logDensity(M.dirichlet([200, 4000]), [0.05, 0.95]), Math.log(89.8323305540962))
    expectClose(logDensity(M.dirichlet([0.1, 0.2]), [0.25, 0.75]), line(M.beta(0.1, 0.2)).logDensity(0.25))
    expect(logDensity(M.dirichlet([1, 1]), [0.5, 0.6])).toBe(-Infinity)
  })

  it('of a multivariate normal', () => {
    // This covariance has determinant 4, and its inverse is [[3, 2, 1], [2, 4, 2], [1, 2, 3]] / 4.
    const m = M.multivariateNormal(
      [1, 2, 3],
      [
        [2, -1, 0],
        [-1, 2, -1],
        [0, -1, 2]
      ]
    )
    expectClose(logDensity(m, [2, 3, 4]), -1.5 * Math.log(2 * Math.PI) - Math.LN2 - 2.5)
    expect(logDensity(m, [2, 3])).toBe(-Infinity)
  })
})
