import * as M from 'giry-ts'
import { expect, test } from 'vitest'

test('a measure that is compared without being drawn is refused, and still prints', () => {
  const die = M.uniformInt(1, 20)
  const hit = M.gen(function* () {
    return (yield* M.bernoulli(0.5)) && die >= 12
  })
  expect(() => M.enumerate(hit)).toThrow(/used as a number.*yield\*/)
  expect('model: ' + die).toBe('model: Measure(uniformInt(1, 20))')
})
