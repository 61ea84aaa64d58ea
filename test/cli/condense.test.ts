import fc from 'fast-check'
import * as M from 'giry-ts'
import { leastIndex, pac } from 'giry-ts/stump'
import { expect, it } from 'vitest'
import { condense } from '../../src/cli/condense.js'

it('changes no answer about the data', () => {
  const data = fc
    .constantFrom(3, 12, 60)
    .chain((max) => fc.array(fc.nat(max), { minLength: 1, maxLength: 60, size: 'max' }))
  const property = fc.property(
    data,
    fc.nat(60),
    fc.integer({ min: 1, max: 19 }),
    (values, target, twentieths) => {
      const epsilon = twentieths / 20
      const answers = (mu) =>
        JSON.stringify([pac({ mu, target, epsilon, delta: 0.2 }), leastIndex(mu, target, epsilon, 0.2)])
      expect(answers(condense(values, target, epsilon))).toBe(answers(M.uniformFrom(values)))
    }
  )
  fc.assert(property, { seed: 1, numRuns: 400 })
})

it('leaves a few points of many', () => {
  const values = Array.from({ length: 100_000 }, (_, i) => i)
  expect(M.enumerate(condense(values, 50_000, 0.1)).entries.length).toBeLessThan(8)
})
