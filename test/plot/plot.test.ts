import * as M from 'giry-ts'
import { type Graph, learningCurve, spec, svg, text } from 'giry-ts/plot'
import { describe, expect, it } from 'vitest'
import { describe as figureOf } from '../../src/plot/describe.js'
import { expectRefusal } from '../support/errors.js'

const graphs = (result) =>
  figureOf(result, {})
    .rows.flat()
    .map((p) => (p.type === 'bars' ? p.onLine : p)) as Graph[]
const pointsOf = (graph: Graph, mark: string) => graph.series.find((s) => s.mark === mark)?.paths.flat() ?? []
const areaOf = ({ series }: Graph) => series[0].paths.reduce((sum, [[a, h], [b]]) => sum + (b - a) * h, 0)
const textsOf = (picture: string) => [...picture.matchAll(/>([^<]+)<\/t/g)].map(([, inner]) => inner.trim())

const mixed = M.law(
  M.mixture([
    [M.of(0), 0.25],
    [M.exponential(1), 0.75]
  ])
)
const pair = M.product(M.normal(0, 1), M.exponential(1))

describe('what is drawn', () => {
  it('gives a table a bar for each outcome, in proportion', () =>
    expect(
      text(
        M.enumerate(
          M.categorical([
            ['a', 1],
            ['b', 2]
          ])
        )
      )
        .split('\n')
        .slice(3)
    ).toEqual([
      `    a  ${'█'.repeat(15).padEnd(30)}  0.3333    1/3`,
      `    b  ${'█'.repeat(30)}  0.6667    2/3`
    ]))

  it('puts atoms beside the density, and breaks the cdf at them', () => {
    const [density, cdf] = graphs(mixed)
    expect(pointsOf(density, 'stems')).toEqual([[0, 0.25]])
    for (const [x, y] of pointsOf(density, 'area'))
      if (Math.abs(x) > 0.05) expect(y).toBeCloseTo(x < 0 ? 0 : 0.75 * Math.exp(-x), 3)
    expect([pointsOf(cdf, 'rings'), pointsOf(cdf, 'dots')]).toEqual([[[0, 0]], [[0, 0.25]]])
    expect(cdf.series[0].paths).toHaveLength(2)
  })

  it('says how much of a long tail it leaves out', () => {
    const [, hi] = graphs(M.law(M.cauchy(0, 1)))[0].xRange
    const outside = 100 * (1 - (2 * Math.atan(hi)) / Math.PI)
    expect(text(M.law(M.cauchy(0, 1)))).toContain(`${outside.toFixed(1)}% of the mass lies outside`)
  })

  it('gives histograms an area of 1, and uses the weights', () => {
    expect(areaOf(graphs(M.sample(M.uniform(0, 5), { n: 2000, seed: 1 }))[0])).toBeCloseTo(1, 9)
    expect(areaOf(graphs(M.law(M.uniformInt(1, 1e9)))[0])).toBeCloseTo(1, 9)
    const weighted = {
      method: 'importance',
      draws: [1, 2, 1],
      weights: [0.1, 0.7, 0.1],
      chains: [],
      warnings: []
    }
    expect(pointsOf(graphs(weighted)[0], 'stems')).toEqual([
      [1, 0.2],
      [2, 0.7]
    ])
  })

  it('pools more distinct samples than a Map can hold', () => {
    const n = 2 ** 24 + 1
    const samples = Array.from({ length: n }, (_, i) => Math.sqrt(i / n))
    const [{ series }] = graphs(samples)
    expect(series[0].paths).toHaveLength(30)
    // The density is 2x.
    for (const [[a, height], [b]] of series[0].paths) expect(height).toBeCloseTo(a + b, 3)
  })

  it('keeps the weights and the infinities of what it pools', () => {
    const draws = [...Array.from({ length: 300_000 }, (_, i) => i / 300_000), Infinity]
    const weights = draws.map((x) => (x === Infinity ? 0.25 : x < 0.5 ? 0.75 / 150_000 : 0))
    const posterior = { method: 'importance', draws, weights, chains: [], warnings: [] }
    expect(areaOf(graphs(posterior)[0])).toBeCloseTo(0.75, 6)
    expect(text(posterior)).toMatch(/is Infinity with probability 0.250/)
  })

  it('draws the cdf of a law that has no known density', () => {
    const [cdf] = graphs(M.law(M.map((x: number) => x * x)(M.uniform(0, 1))))
    for (const [x, p] of pointsOf(cdf, 'line')) expect(p).toBeCloseTo(Math.sqrt(x), 2)
  })

  it('gives each component of a posterior a histogram and a trace for each chain', () => {
    const posterior = M.infer(pair, { method: 'mh', seed: 1, n: 100, warmup: 50, chains: 3 })
    const [first, trace, second] = graphs(posterior)
    expect([first.xLabel, second.xLabel, trace.series.length]).toEqual(['[0]', '[1]', 3])
    expect(trace.series[2].paths[0].map(([, y]) => y)).toEqual(posterior.chains[2].draws.map(([x]) => x))
    expectRefusal(() => text(posterior, { components: ['[2]'] }), 'invalid-parameter', "'[2]'", 'nearest')
  })

  it('draws the chance of success above the bound', () => {
    const [{ series }] = graphs(
      learningCurve({ mu: M.uniformInt(1, 6), target: 4, epsilon: 0.1, delta: 0.05 })
    )
    for (const [n, p] of series[0].paths[0]) expect(p).toBeCloseTo(1 - (5 / 6) ** n, 12)
    for (const [n, p] of series[1].paths[0]) expect(p).toBeCloseTo(1 - 0.9 ** n, 12)
    expect(series.slice(3).map(({ paths }) => paths[0][0][0])).toEqual([29, 17])
  })
})

describe('rendering', () => {
  it.each(
    Object.entries({
      'one sample': () => [3],
      'equal samples': () => [0.5, 0.5],
      'huge samples': () => M.sample(M.uniform(-1e307, 1e307), { n: 100, seed: 1 }),
      'close samples': () => Array.from({ length: 100 }, (_, i) => 1 + (i % 60) * Number.EPSILON),
      'samples that are not all finite': () => [
        NaN,
        Infinity,
        ...M.sample(M.normal(0, 1), { n: 100, seed: 1 })
      ],
      records: () => M.sample(pair, { n: 200, seed: 1 }),
      'many texts': () => Array.from({ length: 500 }, (_, i) => `t${i}`),
      'a long table': () => M.enumerate(M.uniformInt(1, 5000)),
      'a bounded table': () => M.enumerate(M.poisson(30)),
      'a point': () => M.law(M.of(2)),
      'a pole': () => M.law(M.beta(0.01, 0.01)),
      'a narrow law': () => M.law(M.normal(1e9, 1e-9)),
      'a tiny law': () => M.law(M.exponential(1e200)),
      'a heavy atom': () =>
        M.law(
          M.mixture([
            [M.of(0), 0.99],
            [M.pareto(1, 0.5), 0.01]
          ])
        ),
      'endless atoms and a density': () =>
        M.law(
          M.mixture([
            [M.poisson(3), 1],
            [M.normal(0, 1), 1]
          ])
        ),
      'a far lattice': () => M.law(M.poisson(1e9)),
      'a mixed law': () => mixed
    })
  )('draws %s, with labelled axes', async (_, make) => {
    const result = make()
    const [chart, picture] = [text(result, { label: 'speed' }), await svg(result, { label: 'speed' })]
    expect(chart.replace(/^\(.*/gm, '') + picture.replace(/is NaN/g, '')).not.toMatch(/NaN|undefined/)
    expect(chart).toMatch(/[█●]/)
    expect(textsOf(picture).join('|')).toMatch(/(speed|\[0\])\|.*(probability|density)|probability\|.*speed/)
    expect(JSON.stringify(spec(result))).not.toMatch(/"[xy]2?":null/)
  })

  it.each(['<b>&', '__proto__', 'constructor', '\x1b[2J', '"]); x("'])('keeps %j as text', async (name) => {
    const table = M.enumerate(M.uniformFrom([name, 'other']))
    const shown = name.replace('\x1b', '\\u001b')
    const options = { title: name, label: name }
    expect(text(table, options).split(shown)).toHaveLength(4)
    const escaped = shown.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')
    expect(textsOf(await svg(table, options)).filter((inner) => inner === escaped)).toHaveLength(3)
  })

  it.each([[[]], [M.normal(0, 1)], [null], [3]])('refuses what is no result: %o', (value) =>
    expectRefusal(() => text(value as never), 'invalid-parameter', 'enumerate, law or infer')
  )
})
