import { expect, it } from 'vitest'
import * as M from 'giry-ts'
import { call, expectClose, open } from './support.js'

// The constructor, its arguments, points, and which of x and the parameters are whole numbers.
const CASES: Array<[string, unknown[], number[], number[]?]> = [
  ['uniform', [-1, 3], [0.5]],
  ['normal', [1, 2], [-3, 1.5]],
  ['logNormal', [0.3, 1.2], [0.2, 4]],
  ['exponential', [1.5], [0.7]],
  ['gamma', [2.5, 1.5], [0.4, 6]],
  ['gamma', [300, 2], [140]],
  ['inverseGamma', [3, 2], [0.4, 6]],
  ['chiSquared', [3.3], [0.4, 6]],
  ['beta', [0.6, 4], [0.1, 0.8]],
  ['studentT', [4.5, 1, 2], [-7, 1.3]],
  ['cauchy', [1, 2], [-7, 1.3]],
  ['laplace', [1, 2], [-7, 1.3]],
  ['logistic', [1, 2], [-7, 1.3]],
  ['gumbel', [1, 2], [-2, 4]],
  ['weibull', [1.7, 2], [0.3, 4]],
  ['pareto', [2, 3], [2.5]],
  ['triangular', [-1, 2, 4], [0, 3]],
  ['bernoulli', [0.3], [0, 1], [0]],
  [
    'categorical',
    [
      [
        [5, 1],
        [6, 2],
        [5, 0.5]
      ]
    ],
    [5, 6],
    [0]
  ],
  ['binomial', [10, 0.3], [0, 4, 10], [0, 1]],
  ['poisson', [3.5], [0, 40], [0]],
  ['geometric', [0.3], [0, 4], [0]],
  ['negativeBinomial', [2.5, 0.3], [0, 4], [0]],
  ['betaBinomial', [10, 2, 0.7], [0, 4, 10], [0, 1]]
]

it.each(CASES)(
  'the gradient of %s%j matches differences of its log density',
  (name, args, points, whole = []) => {
    const { distribution, family } = open(call(name, args))
    const params = distribution.params as number[]
    const logDensity = ([x, ...rest]: number[]) =>
      family.make(rest).logDensity((name === 'bernoulli' ? x === 1 : x) as never)
    for (const x of points) {
      const at = [x, ...params]
      const out = new Float64Array(at.length).fill(NaN)
      expectClose(family.gradient(x, params, out), logDensity(at), 'value', 1e-12)
      at.forEach((value, i) => {
        const slope = whole.includes(i)
          ? 0
          : (logDensity(at.with(i, value + 1e-5)) - logDensity(at.with(i, value - 1e-5))) / 2e-5
        expectClose(out[i], slope, `derivative ${i} at ${x}`, 1e-6, 1e-8)
      })
      params.forEach((_, i) => expect(family.gradient(x, params.with(i, NaN), out)).toBeNaN())
    }
    expect(family.gradient(-Infinity, params, new Float64Array(4))).toBe(-Infinity)
  }
)

it('names the parameter that shifts a law, and those that are its ends', () => {
  for (const [name, args, [x], whole] of CASES) {
    if (whole) continue
    const { distribution, family } = open(call(name, args))
    const params = distribution.params as number[]
    const { location, ends } = family as Partial<typeof family>
    if (location !== undefined) {
      const shifted = family.make(params.with(location, params[location] + 8))
      expectClose(shifted.logDensity((x + 8) as never), distribution.logDensity(x as never), name)
    }
    for (const [side, index] of Object.entries(ends ?? {}))
      expect(distribution).toHaveProperty(side, params[index])
  }
  expect(open(M.studentT(3, 0, 1)).family.location).toBe(1)
})
