import { describe, expect, it } from 'vitest'
import { generateMutation } from './generate-mutation.js'
import { generate } from './generate.js'
import { checkRepeatable, checkUnits, QUESTIONS } from './invariants.js'
import { seeds, survey } from './survey.js'

const WRITERS = {
  discrete: (seed: number) => generate(seed, 'discrete'),
  symbolic: (seed: number) => generate(seed, 'symbolic'),
  mutating: generateMutation
}

describe('asking again, or wrapping every callback, changes nothing', () => {
  it.each([
    ['enumerate', 'discrete'],
    ['enumerate', 'mutating'],
    ['law', 'symbolic'],
    ...['sample', 'infer'].flatMap((question) => Object.keys(WRITERS).map((kind) => [question, kind]))
  ])('for %s on %s programs', (question, kind) => {
    const { counts, failures } = survey(seeds(40), WRITERS[kind], (code) =>
      checkRepeatable(code, QUESTIONS[question])
    )
    expect(failures).toEqual([])
    expect(counts.compared).toBeGreaterThan(20)
  })

  it('catches a program that counts its runs, and one that notices a wrapper', () => {
    const counting = '((runs) => M.map(() => runs++)(M.of(0)))(0)'
    expect(() => checkRepeatable(counting, QUESTIONS.sample)).toThrow('asking again')
    expect(() => checkRepeatable('M.of(M.map.length)', QUESTIONS.sample)).toThrow('wrapping')
  })
})

it.each([
  ['symbolic', 2 ** -400],
  ['symbolic', 2 ** 400],
  ['plain', 2 ** -400]
] as const)('%s programs have the same law in units of %d', (mode, unit) => {
  const { counts, failures } = survey(
    seeds(30),
    (seed) => generate(seed, mode),
    (code) => checkUnits(code, mode, unit)
  )
  expect(failures).toEqual([])
  expect(counts.refused).toBe(0)
  expect(counts.compared).toBeGreaterThan(5)
})
