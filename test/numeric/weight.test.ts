import { expect, it } from 'vitest'
import * as M from 'giry-ts'
import { MAX_EXACT_BITS, Weight } from '../../src/numeric/weight.js'

const power = (bits: number) => 1n << BigInt(bits)

it.each([
  ['numerator', power(5000), 3n],
  ['negative numerator', -power(5000), 3n],
  ['denominator', 3n, power(5000)]
])('a long %s counts towards the cost and the limit', (_, top, bottom) => {
  const weight = Weight.fraction(top, bottom)
  expect(Math.abs(weight.bits - 5000)).toBeLessThanOrEqual(1)
  expect(weight.cost).toBeGreaterThan(5)
  const product = (count: number) => Array.from({ length: count }, () => weight).reduce((a, b) => a.mul(b))
  expect(product(52).exact).toBe(true)
  expect(product(54).exact).toBe(false)
  expect(Math.abs(product(54).log())).toBeCloseTo(54 * (5000 * Math.LN2 - Math.log(3)), 6)
})

it('makes a float of a sum, a quotient or a power whose numerator is too long', () => {
  const large = Weight.fraction(power(MAX_EXACT_BITS - 10), 1n)
  const small = Weight.fraction(1n, power(20))
  expect(large.add(large).exact).toBe(true)
  for (const result of [large.add(small), large.div(small), large.pow(2)]) expect(result.exact).toBe(false)
  expect(large.div(small).log()).toBeCloseTo((MAX_EXACT_BITS + 10) * Math.LN2, 6)
})

it('weighs many large densities within the budget', () => {
  const { logEvidence } = M.enumerate(M.observeAll(M.uniform(0, 1e-9), new Array(120_000).fill(0)))
  expect(logEvidence).toBeCloseTo(120_000 * Math.log(1e9), 4)
})
