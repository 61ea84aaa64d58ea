import { expect, it } from 'vitest'
import * as M from 'giry-ts'
import { families, isUnpromised, measureCoverage } from '../support/coverage.js'

const { bounded, numeric, sampled } = families(M)

/** Integrals over two or three draws are slow, so the benchmark has those. */
const SLOW = /(two|three) draws/

it.each(Object.entries(bounded))('bounds hold the truth for %s', (name, family) =>
  expect(measureCoverage(M, name, family, 3)).toMatchObject({ misses: [], kinds: { bounded: 3 } })
)

it.each(Object.entries(numeric).filter(([name]) => !SLOW.test(name) && !isUnpromised(name)))(
  'the numeric error holds the truth for %s',
  (name, family) => {
    const { misses, kinds } = measureCoverage(M, name, family, 2, { sampling: false })
    expect(misses).toEqual([])
    expect(kinds).toHaveProperty('numeric')
  }
)

// At a true 95%, fewer than 82 of 100 has probability under 1e-6.
it.each(Object.entries(sampled))('sampled intervals mostly hold the truth for %s', (name, family) => {
  const { covered, kinds } = measureCoverage(M, name, family, 100, { n: 2000 })
  expect(kinds).toEqual({ sampled: 100 })
  expect(covered).toBeGreaterThanOrEqual(82)
})
