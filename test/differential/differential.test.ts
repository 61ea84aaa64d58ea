// Generated programs, in the library and in the plain reference. To search further, set GIRY_PROGRAMS to a
// multiple of the usual number. The statistical checks number under 10,000 at about 1e-9 each.
import { describe, expect, it } from 'vitest'
import { compareContinuous, compareDiscrete } from './compare.js'
import { generate } from './generate.js'
import { seeds, survey } from './survey.js'

const SCALE = Number(process.env.GIRY_PROGRAMS ?? 1)
const TIMEOUT = 120_000 * SCALE

it(
  'enumerates and samples discrete programs as plain enumeration does',
  () => {
    const count = 300 * SCALE
    const { counts, failures } = survey(
      seeds(count),
      (seed) => generate(seed, 'discrete'),
      (code) => compareDiscrete(code)
    )
    expect(failures.slice(0, 3)).toEqual([])
    expect(counts.refused).toBe(0)
    expect(counts.compared).toBeGreaterThan(0.4 * count)
    expect(counts.sampled).toBeGreaterThan(0.3 * count)
  },
  TIMEOUT
)

it.each([
  ['symbolic', 150, 'closed-form'],
  ['plain', 30, 'numeric']
] as const)(
  'gives programs with %s continuous draws the law that plain runs show',
  (mode, usual, method) => {
    const count = usual * SCALE
    const { counts, failures } = survey(
      seeds(count),
      (seed) => generate(seed, mode),
      (code) => compareContinuous(code)
    )
    expect(failures.slice(0, 3)).toEqual([])
    expect(counts.compared).toBeGreaterThan((mode === 'symbolic' ? 0.5 : 0.25) * count)
    expect(counts[method]).toBeGreaterThan(0.1 * count)
  },
  TIMEOUT
)

it('generates every construct', () => {
  const text = (mode, count: number) =>
    Array.from({ length: count }, (_, seed) => generate(seed, mode)).join()
  const names = (prefix: string, list: string) => list.split(' ').map((name) => `${prefix}.${name}(`)
  const missing = (code: string, wanted: string[]) => wanted.filter((name) => !code.includes(name))
  const folds = names('vec', 'sum max min count every some foldMap orderStatistic highest lowest map toArray')
  const nodes = names(
    'M',
    'gen bind let product traverseArray observe score normalize mixture truncate iterate loop'
  )
  const reals = names('R', 'lt le gt ge eq isIn add sub mul div pow max min neg abs exp log sqrt')
  expect(missing(text('discrete', 300), [...folds, ...nodes])).toEqual([])
  expect(missing(text('symbolic', 150), reals)).toEqual([])
})

describe('programs that are easy to get wrong', () => {
  const of = (vector: string, question: string) => `pipe(vec.iid(${vector}), M.map((v) => ${question}))`

  it.each([
    of(
      '2, M.uniformInt(0, 2)',
      'vec.max(vec.map(v, () => vec.foldMap(v, { empty: 0, concat: (a, b) => a || b }, (y) => y)))'
    ),
    of('4, M.binomial(2, M.ratio(1, 5))', 'vec.min(v)')
  ])('%s', (code) => expect(compareDiscrete(code)).toContain('compared'))

  it.each([
    of('2, M.symbolic(M.normal(0, 1))', 'vec.count(v, (x) => vec.every(v, (y) => R.eq(x, y)))'),
    of('2, M.symbolic(M.exponential(1))', 'vec.count(v, (x) => vec.some(v, (y) => R.lt(x, y)))'),
    of(
      '2, M.symbolic(M.uniform(-1, 2))',
      'vec.count(v, (x) => vec.every(v, () => R.le(x, 0)) !== R.gt(x, 1))'
    )
  ])('%s', (code) => expect(() => compareContinuous(code)).not.toThrow())
})
