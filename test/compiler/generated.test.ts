import { expect, test } from 'vitest'
import { judge, sourceFor } from './support/judge.js'

const SOURCES_PER_TEST = 100

// Its program builds the same sub-program twice, around a variable that changes in between.
test('a sub-program is not taken for one whose captured variable has changed', () => {
  expect(judge(10142)).toBe('not followed')
})

test.each([0, 100, 200])('compiling keeps the draws and the law of the sources from seed %i', (first) => {
  const verdicts = Array.from({ length: SOURCES_PER_TEST }, (_, i) => {
    try {
      return judge(first + i)
    } catch (cause) {
      throw new Error(`The source of seed ${first + i}:\n${sourceFor(first + i)}`, { cause })
    }
  })
  // Otherwise the compiler could pass by following nothing.
  expect(verdicts.filter((verdict) => verdict === 'followed').length).toBeGreaterThan(40)
})
