import { expect, it } from 'vitest'
import { compareMutation, compareSampledMutation, lawOfMutation, SAMPLERS } from './compare-mutation.js'
import { generateMutation } from './generate-mutation.js'
import { seeds, survey } from './survey.js'

it('enumerates programs that change their values as if each path ran alone', () => {
  const verdicts = Array.from({ length: 200 }, (_, seed) => {
    const code = generateMutation(seed)
    try {
      return compareMutation(code)
    } catch (error) {
      throw new Error(code, { cause: error })
    }
  }).flat()
  expect(verdicts.filter((verdict) => verdict === 'among many paths').length).toBeGreaterThan(180)
})

// Under 10,000 frequencies are checked, with a false alarm of about 1e-9 each.
it.each(SAMPLERS)('%s draws from their law', (method) => {
  const { counts, failures } = survey(seeds(40), generateMutation, (code) =>
    compareSampledMutation(code, method)
  )
  expect(failures).toEqual([])
  expect(counts.compared).toBeGreaterThan(35)
})

it.each(SAMPLERS)('catches a planted bias in %s', (method) => {
  const coin = (heads: number) => `M.categorical([[[1], ${heads}], [[0], 1]])`
  const planted = { law: lawOfMutation(coin(4)), draws: 4000 }
  expect(() => compareSampledMutation(coin(1), method, planted)).toThrow(`${method} gave`)
})
