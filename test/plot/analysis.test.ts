import * as M from 'giry-ts'
import { forest, pairs, predictiveCheck, svg, text, tornado } from 'giry-ts/plot'
import { describe, expect, it } from 'vitest'

/** a[i] runs evenly over i + 0.01, …, i + 1. */
const draws = Array.from({ length: 100 }, (_, k) => ({
  ab: k,
  a: Array.from({ length: 85 }, (_, i) => i + (k + 1) / 100)
}))
const heightOf = (picture) => Number(/height="(\d+)"/.exec(picture)[1])

describe('a forest', () => {
  it('has the quantiles of each of a[…], under its label', () => {
    const labels = draws[0].a.map((_, i) => `group ${i}`)
    const [[{ intervals }]] = forest({ draws }, { components: ['a'], labels }).rows
    expect(intervals.map(({ label }) => label)).toEqual(labels)
    const { ends, inner, centre } = intervals[7]
    expect([...ends, ...inner, centre]).toEqual(
      [7.05, 7.95, 7.25, 7.75, 7.5].map((x) => expect.closeTo(x, 1.5))
    )
  })

  it('fits 85 effects on a page, and keeps their labels text', async () => {
    const picture = await svg(forest({ draws }, { components: ['a'], labels: Array(85).fill('<b>&') }))
    expect(picture).toContain('&lt;b&gt;&amp; (85)')
    expect(picture).not.toContain('<b>')
    for (const each of [picture, await svg(draws, { components: ['a'] })])
      expect(heightOf(each)).toBeLessThan(900)
  })
})

it('pairs marks the draws that diverged', () => {
  const diverged = draws.map((_, k) => k === 3)
  const posterior = { draws, weights: draws.map(() => 0.01), chains: [{ draws, transitions: { diverged } }] }
  const { rows } = pairs(posterior, { components: ['ab', 'a[0]', 'a[1]'] })
  expect(rows.map(({ length }) => length)).toEqual([1, 2])
  expect(rows[0][0].series.map(({ name, paths }) => [name, paths[0].length])).toEqual([
    ['draws', 100],
    ['diverged', 1]
  ])
  expect(rows[0][0].series[1].paths).toEqual([[[3, 0.04]]])
})

it('a predictive check has the shares of the data and of each simulated set', () => {
  const [[{ series }]] = predictiveCheck([0, 1, 1, 1], M.of([false, false, true, false])).rows
  expect(series.map(({ paths }) => paths[0])).toEqual([
    [
      [0, 0.75],
      [1, 0.25]
    ],
    [
      [0, 0.25],
      [1, 0.75]
    ]
  ])
})

it('a tornado puts the widest swing first, with the low input on its own side', () => {
  const drivers = [
    { name: 'small', low: -1, high: 1 },
    { name: 'large', low: 4, high: -4 }
  ]
  expect(text(tornado({ mean: 0, drivers }))).toMatch(/large │ *█+│░+\nsmall │ +░+│█+\n/)
})
