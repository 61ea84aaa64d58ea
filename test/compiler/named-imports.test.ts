'use giry'
import { pipe } from 'fp-ts/lib/function.js'
import { bernoulli, flatMap, map, probability, uniform } from 'giry-ts'
import { expect, test } from 'vitest'

test('a draw stays undecided through functions that are imported by name', () => {
  const below = (x) =>
    pipe(
      bernoulli(0.5),
      map((heads) => heads && x < 0.25)
    )
  expect(String(probability(flatMap(below)(uniform(0, 1)), (is) => is).rational)).toBe('1/8')
})
