import { readFileSync } from 'node:fs'
import * as M from 'giry-ts'
import { fromJson, parseBif, toMeasure } from 'giry-ts/networks'
import { describe, expect, it } from 'vitest'
import { hasShared, sharedPath } from '../support/shared.js'

it('takes a set of states as evidence, and scales a row that is rounded', () => {
  const die = parseBif(
    'variable x { type discrete [3] {0, 1, 2}; } probability (x) { table .3333333 .3333333 .3333333; }'
  )
  const isZero = (evidence) =>
    String(M.probability(toMeasure(die, { evidence }), ({ x }) => x === '0').rational)
  expect([{}, { x: ['0', '1'] }, { x: new Set(['0']) }].map(isZero)).toEqual(['1/3', '1/2', '1'])
})

describe.skipIf(!hasShared)('the published networks', () => {
  const read = (file: string) => readFileSync(sharedPath(`networks/${file}`), 'utf8')

  it.each([
    ['bif', parseBif],
    ['json', fromJson]
  ])('give the reference answers from %s', (extension, reader) => {
    const networks = {}
    for (const { network, query, evidence, marginal, evidenceProbability } of JSON.parse(
      read('answers.json')
    ))
      for (const options of [{}, { weights: 'float' } as const]) {
        networks[network] ??= reader(read(`${network}.${extension}`))
        const program = M.map((s: Record<string, string>) => s[query])(
          toMeasure(networks[network], { evidence })
        )
        const table = M.enumerate(program, options)
        expect(table.logEvidence, network).toBeCloseTo(Math.log(evidenceProbability), 9)
        for (const [state, p] of Object.entries<number>(marginal))
          expect(table.probability((s) => s === state).value, network).toBeCloseTo(p, 9)
      }
  })
})
