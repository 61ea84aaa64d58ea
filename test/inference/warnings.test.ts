import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectMean, quickly } from '../support/posterior.js'

describe('the diagnostics of chains', () => {
  const options = { method: 'mh', seed: 1, n: 400, warmup: 100, chains: 2 } as const
  const parts = [0, 1].map((index) => M.inferPart(M.normal(0, 1), options, index))
  /** The warnings when `shape` holds a number on which the chains are `gap` apart, after 300 on which they agree. */
  const warningsFor = (shape: (x: number) => unknown, gap: number) => {
    const outcomes = parts.map((part) => ({
      ...part,
      logWeights: part.logWeights.map(() => 0),
      draws: M.sample(M.normal(0, 1), { n: options.n, seed: part.index }).map((x) => ({
        others: new Array(300).fill(x),
        last: shape(x + gap * part.index)
      }))
    }))
    return M.mergeParts(outcomes, options).warnings.join('\n')
  }
  class Point {
    constructor(readonly x: number) {}
  }
  const cyclic = (x: number) => {
    const node = { x, self: {} }
    return Object.assign(node, { self: node })
  }

  it.for<[string, (x: number) => unknown]>([
    ['last', (x) => x],
    ['last[2500]', (x) => [...new Array(2500).fill(0), x]],
    ['last[0][0][0][0][0][0][0][0]', (x) => [[[[[[[[x]]]]]]]]],
    ["last.get('k')", (x) => new Map([['k', x]])],
    ['last.values()[0]', (x) => new Set([x])],
    ['last.x', (x) => new Point(x)],
    ['last.x', cyclic],
    ['last.x', (x) => (x < -1 ? null : { x })],
    ['last', (x) => (x > 9 ? Infinity : x)]
  ])('reach %s', ([name, shape]) => {
    expect(warningsFor(shape, 0)).toBe('')
    expect(warningsFor(shape, 8)).toContain(`for ${name}, and should be`)
  })
})

describe.each(['mh', 'nuts'] as const)("%s with densities: 'multiply'", (method) => {
  const run = <A>(m: M.Measure<A>) => M.infer(m, { method, seed: 1, densities: 'multiply' })
  const bell = (x: number) => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI)

  it.for([M.uniform(0, 1), M.symbolic(M.uniform(0, 1))])('multiplies in an extra observation', (prior) => {
    const model = M.tap((u: M.Real) => M.observeAll(M.normal(0, 1), M.R.lt(u, 0.5) ? [1] : [1, 0.5]))(prior)
    expectMean(run(model), (u) => Number(M.R.lt(u, 0.5)), 1 / (1 + bell(0.5)))
  })

  it.for([M.uniform(0, 1), M.symbolic(M.uniform(0, 1))])('adds a density to an atom', (prior) => {
    const model = M.tap((w: M.Real) =>
      M.observe(
        M.mixture([
          [M.dirac(0), w],
          [M.normal(0, 1), M.R.sub(1, w)]
        ]),
        0
      )
    )(prior)
    expectMean(run(model), (w) => w, (2 + bell(0)) / (3 + 3 * bell(0)))
    expectMean(quickly(model, method), (w) => w, 2 / 3)
  })
})

it('warns under mh when paths observe different amounts, unless densities are multiplied', () => {
  const model = M.tap((b: boolean) => M.observeAll(M.normal(0, 1), b ? [1] : [1, 0.5]))(M.bernoulli(0.5))
  expect(quickly(model, 'mh').warnings).toEqual([expect.stringContaining("densities: 'multiply'")])
  const multiplied = M.infer(model, { method: 'mh', seed: 1, densities: 'multiply' })
  expect(multiplied.warnings).toEqual([])
  expectMean(multiplied, Number, 0.739609)
})
