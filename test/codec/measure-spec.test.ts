import { runInNewContext } from 'node:vm'
import fc from 'fast-check'
import * as M from 'giry-ts'
import { decodeMeasure, decodeVectorMeasure, MeasureSpec } from 'giry-ts/codec'
import { describe, expect, it } from 'vitest'
import * as distributions from '../../src/distributions/index.js'
import { expectLeft, right, throughJson } from './support.js'

const ARGUMENTS = {
  beta: [2, 3],
  betaBinomial: [9, 2, 3],
  binomial: [9, 0.3],
  categorical: [
    [
      [1, 2],
      [5, 1]
    ]
  ],
  cauchy: [1, 2],
  chiSquared: [3],
  exponential: [2],
  fromInterval: [1, 9, { family: 'normal', mass: 0.5 }],
  gamma: [2, 3],
  geometric: [0.3],
  gumbel: [1, 2],
  halfCauchy: [2],
  halfNormal: [2],
  hypergeometric: [20, 7, 5],
  inverseGamma: [2, 3],
  laplace: [1, 2],
  logistic: [1, 2],
  logNormal: [1, 2],
  negativeBinomial: [3, 0.4],
  normal: [1, 2],
  orderedLogistic: [1, [0, 2]],
  pareto: [1, 2],
  poisson: [3],
  poissonLog: [1],
  studentT: [3, 1, 2],
  pert: [0, 1, 3],
  triangular: [0, 1, 3],
  uniform: [1, 2],
  uniformFrom: [[1, 1, 4]],
  uniformInt: [1, 6],
  weibull: [2, 3]
}
const VECTORS = {
  dirichlet: [[1, 2]],
  multinomial: [5, [0.2, 0.8]],
  shuffle: [[1, 2, 3]],
  multivariateNormal: [
    [0, 1],
    [
      [2, 1],
      [1, 2]
    ]
  ]
}
const draws = (m) => M.sample(m, { n: 20, seed: 1 })

describe('MeasureSpec', () => {
  it('reads the families that take distributions, and log odds as 0 or 1', () => {
    const [unit, spec] = [M.normal(0, 1), ['normal', 0, 1]]
    expect(draws(right(decodeMeasure(['censor', spec, null, 0.5])))).toEqual(
      draws(M.censor(unit, -Infinity, 0.5))
    )
    expect(draws(right(decodeVectorMeasure(['ordered', [spec, spec]])))).toEqual(
      draws(M.ordered([unit, unit]))
    )
    expect(draws(right(decodeMeasure(['bernoulliLogit', 1])))).toEqual(draws(M.bernoulliLogit(1)).map(Number))
  })

  it('has every distribution of the library', () =>
    expect(
      [
        ...Object.keys({ ...ARGUMENTS, ...VECTORS }),
        'bernoulli',
        'bernoulliLogit',
        'censor',
        'mixture',
        'ordered',
        'truncate'
      ].sort()
    ).toEqual(
      // A user's own family is made of functions, which cannot be stored, and a matrix is no vector.
      Object.keys(distributions)
        .filter((name) => name !== 'distribution' && name !== 'lkj')
        .sort()
    ))

  it.each(Object.entries({ ...ARGUMENTS, ...VECTORS }))('builds %s as the library does', (name, args) => {
    const decode = name in VECTORS ? decodeVectorMeasure : decodeMeasure
    const spec = [name, ...args]
    expect(MeasureSpec.is(spec)).toBe(true)
    for (const form of [spec, JSON.stringify(spec), `${name}(${JSON.stringify(args).slice(1, -1)})`])
      expect(draws(right<unknown>(decode(form)))).toEqual(draws(M[name](...args)))
  })

  it('keeps fractions, and reads calls', () => {
    const mu = right(
      decodeMeasure('mixture([[bernoulli(1/3), 1], [M.truncate(uniform(0, 4), sets.ico(2, Infinity)), 1],])')
    )
    expect(String(M.probability(mu, M.sets.icc(1, 3)).rational)).toBe('5/12')
  })

  it('survives JSON, and its text means the same', () => {
    const point = fc.integer({ min: 0, max: 9 })
    const weight = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.constantFrom('1/3', 0.25))
    const { spec } = fc.letrec((tie) => ({
      spec: fc.oneof(
        { maxDepth: 3 },
        fc.tuple(fc.constantFrom('dirac', 'poisson'), point),
        fc.tuple(fc.constant('uniform'), point, fc.constant(10)),
        fc.tuple(
          fc.constant('mixture'),
          fc.array(fc.tuple(tie('spec'), weight), { minLength: 1, maxLength: 3 })
        ),
        fc.tuple(
          fc.constant('truncate'),
          tie('spec'),
          fc.constantFrom(['ico', 0, null], ['complement', ['point', -1]])
        )
      )
    }))
    const property = fc.property(spec, (s) => {
      expect(MeasureSpec.decode(throughJson(MeasureSpec.encode(s as MeasureSpec)))).toEqual({
        _tag: 'Right',
        right: s
      })
      expect(draws(right(decodeMeasure(JSON.stringify(s, null, 2))))).toEqual(draws(right(decodeMeasure(s))))
    })
    fc.assert(property, { seed: 1 })
  })

  it.each([
    [['mixture', [[['normal', 0, 'a'], 1]]], '$[1][0][0][2]', "found 'a'", 'a finite number'],
    [['exponental', 1], '$[0]', "'exponental'", "nearest is 'exponential'"],
    [['normal', 0], '$', "['normal', 0]", 'normal(mean, sd)'],
    ['exponential(1,5)', '$', '1, 5', 'exponential(rate)'],
    [['mixture', [[['exponential', -1], 1]]], '$[1][0][0]', '-1', 'above 0'],
    [['__proto__'], '$[0]', '__proto__', 'Use one of'],
    [['dirichlet', [1, 1]], '$[0]', 'dirichlet', 'of numbers'],
    [['bernoulli', '1/0'], '$[1]', '1/0', 'fraction'],
    [null, '$', 'null', 'such as'],
    ['normal(0,\n 1', 'line 2, column 3', 'the end', "')'"],
    ['process.exit(3)', '$[0]', 'process.exit', 'the name of'],
    ['exponential(1); 2', 'column 15', "';'", 'the end']
  ])('refuses %j', (spec, ...parts) => expectLeft(decodeMeasure(spec), ...parts))

  it('refuses what is too deep, too large or cyclic', () => {
    expectLeft(decodeMeasure('['.repeat(1e6)), '100 levels')
    expectLeft(decodeMeasure(' '.repeat(20_000_001)), 'limit')
    const cycle: unknown[] = ['truncate']
    cycle.push(cycle, ['all'])
    expectLeft(decodeMeasure(cycle), '100 levels')
    let wide: unknown = ['dirac', 0]
    for (let i = 0; i < 20; i++) wide = ['mixture', new Array(1000).fill([wide, 1])]
    expectLeft(decodeMeasure(wide), 'items')
  })
})

it.each(['new Uint8Array(bytes)', 'new Uint8Array(bytes).buffer'])(
  'decodes %s from another realm',
  (code) => {
    const file = runInNewContext(code, { bytes: Buffer.from('uniform(0, 4)') })
    expect(M.law(right(decodeMeasure(file))).cdf(1)).toBe(0.25)
  }
)
