import type * as M from 'giry-ts'
import { expect } from 'vitest'

/**
 * Asserts that an interval is no wider than `width`, and holds the truth once it is made 2.5 times as wide.
 * For a sound 95% interval that is five standard errors: a false alarm about once in a million.
 */
export const expectNear = ({ value, lower, upper }: M.Answer, truth: number, width: number) => {
  const shown = `${value} [${lower}, ${upper}] for ${truth}`
  const slack = 1e-9 * Math.abs(truth)
  expect(upper - lower, shown).toBeLessThanOrEqual(width)
  expect(truth, shown).toBeGreaterThanOrEqual(value - 2.5 * (value - lower) - slack)
  expect(truth, shown).toBeLessThanOrEqual(value + 2.5 * (upper - value) + slack)
}
