import { expect, it } from 'vitest'
import { integrate } from '../../src/numeric/quadrature.js'
import { leastWhere, solveIncreasing } from '../../src/numeric/roots.js'

it('integrates smooth and singular functions within its error', () => {
  expect(integrate(Math.sin, [0, Math.PI]).value).toBeCloseTo(2, 14)
  expect(integrate((x) => 1 / Math.sqrt(x), [0, 1]).value).toBeCloseTo(2, 10)
})

it.each([-1e300, -3.5, -1e-300, 0, 1e-200, 0.3, 7, 1e250])('finds %d on the whole line', (root) => {
  expect(leastWhere((x) => x >= root, -Infinity, Infinity)).toBe(root)
  let calls = 0
  const found = solveIncreasing((x) => (calls++, Math.cbrt(x - root)), -Infinity, Infinity)
  expect(Math.abs(found - root)).toBeLessThanOrEqual(1e-15 * Math.abs(root))
  expect(calls).toBeLessThan(250)
})
