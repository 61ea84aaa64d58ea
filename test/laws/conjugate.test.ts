import { expect, it } from 'vitest'
import * as M from 'giry-ts'
import { haveOneOrigin } from '../../src/laws/continuous/density.js'
import { lawOfPrimitive } from '../../src/laws/continuous/primitive.js'

const posteriorMean = (prior, family, data) =>
  M.expectation(M.tap((x: M.Real) => M.observeAll(family(x), data))(M.symbolic(prior)), (x) => x, {
    sampling: false
  })

it.each([
  ['beta, bernoulli', M.beta(2, 3), M.bernoulli, [true, true, false], 4 / 8],
  ['beta, binomial', M.beta(2, 3), (p) => M.binomial(5, p), [1, 2], 5 / 15],
  ['beta, geometric', M.beta(2, 3), M.geometric, [1, 4], 4 / 12],
  ['beta, negative binomial', M.beta(2, 3), (p) => M.negativeBinomial(3, p), [1, 4], 8 / 16],
  ['uniform on a part of [0, 1], bernoulli', M.uniform(0, 0.5), M.bernoulli, [true], 1 / 3],
  ['gamma, poisson', M.gamma(2, 3), M.poisson, [1, 4], 7 / 5],
  ['exponential, exponential', M.exponential(3), M.exponential, [1, 4], 3 / 8],
  ['chi-squared, poisson', M.chiSquared(4), M.poisson, [1, 4], 7 / 2.5],
  ['normal, normal', M.normal(1, 1), (mean) => M.normal(mean, 1), [2, 6], 3]
])('updates a prior without integrating the program: %s', (_, prior, family, data, mean) => {
  const { value, notes = [] } = posteriorMean(prior, family, data)
  expect(value).toBeCloseTo(mean, 9)
  expect(notes.join()).not.toContain('no conjugate law')
})

it('does not take a uniform law beyond [0, 1] for a beta', () => {
  expect(() => posteriorMean(M.uniform(0, 2), M.bernoulli, [true])).toThrow('bernoulli')
})

it('tells laws apart by their class and parameters, whatever they are called', () => {
  const [normal, laplace] = [M.normal(0, 1), M.laplace(0, 1)].map(lawOfPrimitive)
  Object.assign(laplace.origin, { name: 'normal' })
  expect(haveOneOrigin(normal, laplace)).toBe(false)
  expect(haveOneOrigin(normal, lawOfPrimitive(M.normal(0, 2)))).toBe(false)
  expect(haveOneOrigin(normal, lawOfPrimitive(M.normal(0, 1)))).toBe(true)
})
