'use giry'
import * as M from 'giry-ts'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { expectMean } from '../support/posterior.js'

const nuts = <A>(m: M.Measure<A>, options = {}) =>
  M.infer(m, { method: 'nuts', seed: 1, chains: 2, ...options })
const gradientsOf = ({ chains }: M.Posterior<unknown>) => chains.map(({ gradient }) => gradient)

afterEach(() => vi.unstubAllGlobals())

describe('a probability that rounds to 1', () => {
  const steep = M.gen(function* () {
    const b = yield* M.normal(5, 1)
    yield* M.observe(M.bernoulli(1 / (1 + Math.exp(-10 * b))), false)
    yield* M.observe(M.normal(b, 0.25), 4.5)
    return b
  })
  // The first observation weighs by exp(−10 b), so the posterior is normal.
  const MEAN = (5 - 10 + 16 * 4.5) / 17

  it('is no wall', () => expectMean(nuts(steep), (b) => b, MEAN))

  it('is none without WebAssembly', () => {
    vi.stubGlobal('WebAssembly', undefined)
    const posterior = nuts(steep)
    expect(gradientsOf(posterior)).toEqual(['reverse', 'reverse'])
    expectMean(posterior, (b) => b, MEAN)
  })
})

describe('losing reverse mode', () => {
  const through = (f: (x: number) => number) =>
    M.gen(function* () {
      const x = yield* M.normal(0, 1)
      yield* M.observe(M.normal(f(x), 1), 1)
      return x
    })

  it.for(
    Object.entries({
      'a remainder': (x: number) => x % 100,
      'a text': (x: number) => Number(`${x}`),
      'a function that is not compiled': new Function('x', 'return 1 * x') as (x: number) => number,
      'a typed array': (x: number) => Float64Array.of(x)[0],
      'a branch that the chain meets only later': (x: number) => (x > 2.2 ? x % 100 : x)
    })
  )('to %s gives a warning, and the right answer', ([, f]) => {
    const posterior = nuts(through(f))
    expect(gradientsOf(posterior)).toContain('differences')
    expect(posterior.warnings.join()).toMatch(/gradient comes from differences.* because \w/)
    expectMean(posterior, (x) => x, 0.5)
  })

  it('by never compiling gives a note on how to do better', () => {
    const plain = new Function('M', 'return M.tap((x) => M.observe(M.normal(x, 1), 1))(M.normal(0, 1))')(M)
    const posterior = nuts(plain)
    expect(gradientsOf(posterior)).toEqual(['differences', 'differences'])
    expect(String(posterior)).toMatch(/Note: The gradient comes from differences.*'use giry'/)
  })
})

it('holds plain numbers wherever the outcome held a draw', () => {
  class Box {
    constructor(readonly content: M.Real) {}
  }
  const posterior = nuts(
    M.gen(function* () {
      const x = yield* M.symbolic(M.normal(0, 1))
      const vector = yield* M.vec.iid(2, M.normal(0, 1))
      return { x, rows: [[M.R.exp(x)]], vector, map: new Map([['x', x]]), box: new Box(x), read: () => x }
    }),
    { n: 50 }
  )
  for (const { x, rows, vector, map, box, read } of posterior.draws) {
    expect([x, ...M.vec.toArray(vector)].map((value) => typeof value)).toEqual(Array(3).fill('number'))
    expect([rows[0][0], map.get('x'), box.content, read()]).toEqual([Math.exp(x), x, x, x])
  }
})

describe('the metric', () => {
  // The sum of the draws is pinned, and they share a level that is free: one narrow direction and one wide.
  const ridge = (size: number) =>
    M.gen(function* () {
      const level = yield* M.normal(0, 30)
      const xs = yield* M.replicate(size, M.normal(level, 1))
      const contrast = xs.reduce((sum, x, i) => (i % 2 === 0 ? sum + x : sum - x), 0)
      yield* M.observe(M.normal(contrast, 0.05), 0)
      return [level, ...xs]
    })

  it.for([10, 200])('follows a ridge in %i dimensions with long steps', (size) => {
    const posterior = nuts(ridge(size))
    // A diagonal metric needs steps under 0.05.
    for (const { stepSize } of posterior.chains) expect(stepSize).toBeGreaterThan(0.2)
    const { sd, ess } = posterior.summary(([level]) => level)
    expect(ess).toBeGreaterThan(800)
    expect(Math.abs(sd / 30 - 1)).toBeLessThan(0.1)
    expectMean(posterior, (draw) => (draw[1] - draw[0]) ** 2, 1 - 1 / (size + 0.05 ** 2))
  })

  it.for([0, 1, 11, 12, 40, 200, 20_000])('is sound after a warm-up of %i', (warmup) => {
    const { draws, chains } = nuts(ridge(4), { warmup, n: 20 })
    expect(draws.flat().every(Number.isFinite)).toBe(true)
    expect(chains[0].stepSize).toBeGreaterThan(0)
  })
})
