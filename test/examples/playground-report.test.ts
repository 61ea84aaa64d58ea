import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { csvOf } from '../../examples/playground/report-view.js'
import { isResult, reportOn } from '../../examples/playground/workers/report.js'

const PHONE = 300
const report = (result, room = 560) => reportOn(result, room, () => undefined)

describe('a chart of outcomes', () => {
  const widestBar = (picture) =>
    Math.max(
      ...Array.from(picture.matchAll(/d="M[\d.]+,[\d.]+h([\d.]+)v[^>]*fill="#/g), ([, w]) => Number(w))
    )

  it.for([PHONE, 450, 560])('keeps its bars in a room of %i pixels', async (room) => {
    for (const outcome of ['three of a kind', { ill: false, test: true }, 'long '.repeat(20)]) {
      const { picture } = await report(
        M.categorical([
          [outcome, 649_739],
          ['flush', 1277]
        ]),
        room
      )
      expect(widestBar(picture)).toBeGreaterThan(120)
      expect(Number(/width="(\d+)/.exec(picture)[1])).toBeLessThanOrEqual(room)
    }
  })

  it('keeps its values where they fit', async () =>
    expect((await report(M.bernoulli(0.25))).picture).toContain('0.25 (1/4)'))
})

describe('saved draws', () => {
  it('have a column for each leaf of any draw, with text as text', async () => {
    const { draws } = await report([
      { who: '=1+1', weight: -2, at: { xs: [true] } },
      { who: 'a, "b"', weight: Infinity, at: { xs: [false, null] }, 'at.xs': 3 }
    ])
    expect((await csvOf(draws).text()).trim().split('\r\n')).toEqual([
      'weight of the draw,who,weight,at.xs[0],at.xs[1],"[""at.xs""]"',
      `0.5,"'=1+1",-2,1,,`,
      '0.5,"a, ""b""",Infinity,0,null,3'
    ])
  })
})

describe('the table of a law', () => {
  const atomsOf = ({ table }) => table.rows.filter(([name]) => name.startsWith('probability of'))
  const totalOf = (shown) => atomsOf(shown).reduce((sum, [, probability]) => sum + probability, 0)

  it('lists every atom', async () => {
    const shown = await report(M.law(M.binomial(300, 0.5)))
    expect(atomsOf(shown)).toHaveLength(301)
    expect(shown.notes.join()).not.toContain('left out')
  })

  it.for([3, 1e6])('lists the atoms of poisson(%i) that matter, and says so', async (rate) => {
    const shown = await report(M.law(M.poisson(rate)))
    expect(totalOf(shown)).toBeCloseTo(1, 9)
    expect(shown.notes.join()).toContain('left out')
  })

  it.for([0.3, 0.0123])('is not held up by the ever longer fractions of geometric(%f)', async (p) =>
    expect(totalOf(await report(M.law(M.geometric(p))))).toBeCloseTo(1, 9)
  )

  it('says how much it holds of a law that is too wide', async () => {
    const shown = await report(M.law(M.uniformInt(1, 1e6)))
    expect(shown.notes.join()).toMatch(/left out.*40000.*about 0\.04\./)
  })
})

describe('a summary', () => {
  it('from describe is shown', async () => {
    const description = M.describe(M.binomial(16, 0.5), { quantiles: [0.07] })
    const { table } = await report(description)
    expect(table.rows.map((row) => row.slice(0, 2))).toEqual([
      ['mean', 8],
      ['sd', 2],
      ['7% quantile', 5]
    ])
    expect(isResult(description)).toBe(true)
  })

  it('from sensitivity is shown, with a tornado', async () => {
    const inputs = M.product(M.normal(0, 1), M.normal(0, 1))
    const { table, picture } = await report(
      M.sensitivity(inputs, ([a, b]) => a + 9 * b, { n: 1000 }),
      PHONE
    )
    expect(table.rows.map(([name]) => name)).toEqual(['[1]', '[0]'])
    expect(picture).toContain('What drives the outcome')
  })
})
