import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { summarize } from '../../src/inference/summary.js'

interface Case {
  name: string
  rhat: number
  bulkEss: number
  tailEss: number
  mcse: number
  chains: number[][]
}

const { cases }: { cases: Case[] } = JSON.parse(
  readFileSync(new URL('../reference/diagnostics.json', import.meta.url), 'utf8')
)

const summaryOf = (chains: number[][]) => {
  const xs = Float64Array.from(chains.flat())
  return summarize(xs, { weights: xs.map(() => 1 / xs.length), ess: xs.length, chains: chains.length })
}

it.each(cases)('agrees with ArviZ on chains that are $name', ({ chains, ...expected }) => {
  const { rhat, ess, tailEss, mcse } = summaryOf(chains)
  expect(rhat).toBeCloseTo(expected.rhat, 8)
  expect(ess).toBeCloseTo(expected.bulkEss, 6)
  expect(tailEss).toBeCloseTo(expected.tailEss, 6)
  expect(mcse).toBeCloseTo(expected.mcse, 8)
})

it('gives no NaN for constant, stuck or tiny chains', () => {
  const flat = (value: number) => Array<number>(50).fill(value)
  expect(summaryOf([flat(1), flat(1)])).toMatchObject({ rhat: 1, sd: 0, mcse: 0, ess: 100 })
  expect(summaryOf([flat(1), flat(2)]).rhat).toBeGreaterThan(10)
  expect(summaryOf([flat(1), flat(2)]).ess).toBeLessThan(5)
  for (const length of [1, 2, 4, 5])
    expect(Object.values(summaryOf([[3, 1, 4, 1, 5].slice(0, length)]))).not.toContain(NaN)
})

it.each([
  [8, 16],
  [9, 16],
  [10, 20],
  [11, 20]
])("counts four chains of %d draws as %d, as R's posterior does", (length, ess) => {
  for (const { chains } of cases.filter(({ chains }) => chains.length === 4))
    expect(summaryOf(chains.map((chain) => chain.slice(0, length))).ess).toBe(ess)
})
