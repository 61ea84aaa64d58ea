// The compiled exp and log, and what is made of them, against JavaScript's own over the whole range of doubles.
import { expect, it } from 'vitest'
import { Graph } from '../../src/density/graph/graph.js'
import { firstSlope, Op, valueOf } from '../../src/density/graph/ops.js'
import { assemble } from '../../src/density/wasm/assemble.js'
import { platform } from '../../src/density/wasm/platform.js'
import { createRng } from '../../src/numeric/random.js'

const rng = createRng(1)
const SPECIAL = [
  0,
  Infinity,
  NaN,
  Number.MIN_VALUE,
  Number.MAX_VALUE,
  2 ** -1022,
  1,
  1 + 2 ** -52,
  1 - 2 ** -53
]
const EDGES = [
  709.782712893384,
  709.7827128933841,
  708.4,
  709.5,
  745.13,
  745.14,
  746,
  Math.SQRT2,
  Math.SQRT1_2
]
const POINTS = [
  ...SPECIAL,
  ...EDGES,
  ...Array.from({ length: 2098 * 4 }, (_, i) => 2 ** ((i >> 2) - 1074) * (1 + rng.unit())),
  ...Array.from({ length: 20_000 }, () => 750 * rng.unit()),
  ...Array.from({ length: 5000 }, () => 2 * rng.unit())
].flatMap((x) => [x, -x])

/** Many rows have the function written out in their loop, and a lone one calls it. All but the first count for nothing. */
const compiled = (op: number, rows: number) => {
  const graph = new Graph(rows)
  const terms = Array.from({ length: rows }, (_, i) => graph.operand(i).add(op))
  const { run, coordinates, gradient, total } = assemble(
    { graph, terms, weights: terms.map((_, i) => Number(i === 0)), offset: 0 },
    platform()
  )
  return (x: number) => {
    coordinates.fill(1)[0] = x
    total.fill(0)
    run()
    return [total[0] + total[1], gradient[0]]
  }
}

const isClose = (found: number, expected: number, least: number) =>
  found === expected ||
  (Number.isNaN(found) && Number.isNaN(expected)) ||
  Math.abs(found - expected) <= 4 * Number.EPSILON * Math.min(Math.abs(expected), Number.MAX_VALUE) + least

// The logistic function and the softplus are 0 where they would be subnormal.
it.for([
  ['exp', Number.MIN_VALUE],
  ['log', 0],
  ['log1p', 0],
  ['logistic', 2 ** -1022],
  ['softplus', 2 ** -1022]
] as const)('%s is right to a few units in the last place', ([name, least]) => {
  for (const rows of [1, 64]) {
    const at = compiled(Op[name], rows)
    const wrong = POINTS.filter((x) => {
      const [value, slope] = at(x)
      const expected = valueOf(Op[name], x, x, 0)
      const expectedSlope =
        name === 'logistic' ? expected * valueOf(Op.logistic, -x, 0, 0) : firstSlope(Op[name], x, x, expected)
      return (
        !isClose(value, expected, least) ||
        (Number.isFinite(expected) && !isClose(slope, expectedSlope, least))
      )
    })
    expect(wrong.slice(0, 5), `${rows} rows`).toEqual([])
  }
})

it('logGamma and its slope are right to 1e-14, or to as many digits', () => {
  const isNear = (found: number, expected: number) =>
    found === expected || Math.abs(found - expected) <= 1e-14 * Math.max(1, Math.abs(expected))
  for (const rows of [1, 64]) {
    const at = compiled(Op.logGamma, rows)
    const wrong = POINTS.filter((x) => x > 1e-300 && x < 1e300).filter((x) => {
      const [value, slope] = at(x)
      return !isNear(value, valueOf(Op.logGamma, x, x, 0)) || !isNear(slope, firstSlope(Op.logGamma, x, x, 0))
    })
    expect(wrong.slice(0, 5), `${rows} rows`).toEqual([])
    expect([0, Infinity, NaN, -0.5].map((x) => at(x)[0])).toEqual([Infinity, Infinity, NaN, NaN])
  }
})
