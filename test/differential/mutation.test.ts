import { expect, it } from 'vitest'
import { compareMutation } from './compare-mutation.js'
import { generateMutation } from './generate-mutation.js'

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
