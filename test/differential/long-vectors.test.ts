// Vectors too long to list, with folds that ignore order: the reference lists how often each value occurs.
import fc from 'fast-check'
import { expect, it } from 'vitest'
import * as M from 'giry-ts'
import { build } from './generate.js'
import { keyOf, plain } from './plain.js'

const factorial = (n: number): bigint => (n < 2 ? 1n : BigInt(n) * factorial(n - 1))
const splits = (total: number, parts: number): number[][] =>
  parts === 1
    ? [[total]]
    : Array.from({ length: total + 1 }, (_, k) =>
        splits(total - k, parts - 1).map((rest) => [k, ...rest])
      ).flat()

const vector = fc.constantFrom('v', 'v', 'vec.map(v, (x) => -x)', 'vec.map(v, (x) => x % 2)')
const fold = fc
  .tuple(vector, fc.nat(8), fc.integer({ min: 1, max: 8 }))
  .map(
    ([v, which, k]) =>
      [
        `vec.max(${v})`,
        `vec.min(${v})`,
        `vec.sum(${v})`,
        `vec.orderStatistic(${v}, ${k})`,
        `vec.highest(${v}, ${k % 4})`,
        `vec.lowest(${v}, ${k % 4})`,
        `vec.count(${v}, (x) => x > 0)`,
        `vec.some(${v}, (x) => x === ${k % 3})`,
        `vec.every(${v}, (x) => x < ${k % 4})`
      ][which]
  )
const weights = fc.array(fc.constantFrom(1, 2, 7, 300, 100_000), { minLength: 2, maxLength: 3 })

it('gives several folds of a long vector their joint law, the rarest outcomes too', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 8, max: 24 }),
      weights,
      fc.array(fold, { minLength: 1, maxLength: 3 }),
      (n, sizes, folds) => {
        const code = `(v) => [${folds}]`
        const ask = build(code, plain)
        const expected = new Map<string, bigint>()
        for (const counts of splits(n, sizes.length)) {
          const key = keyOf(ask(counts.flatMap((count, x) => Array(count).fill(x))))
          const ways = counts.reduce(
            (w, count, x) => (w / factorial(count)) * BigInt(sizes[x]) ** BigInt(count),
            factorial(n)
          )
          expected.set(key, (expected.get(key) ?? 0n) + ways)
        }
        const total = BigInt(sizes.reduce((a, b) => a + b)) ** BigInt(n)
        const m = M.map(build(code, M))(
          M.vec.iid(n, M.categorical(sizes.map((size, x) => [x, size] as const)))
        )
        for (const weights of ['rational', 'float'] as const) {
          const { entries } = M.enumerate(m, { weights })
          expect(entries.map(({ value }) => keyOf(value)).sort()).toEqual([...expected.keys()].sort())
          for (const { value, probability, rational } of entries) {
            const ways = expected.get(keyOf(value))
            if (weights === 'rational') expect(rational.numerator * total).toBe(ways * rational.denominator)
            else expect(probability / (Number(ways) / Number(total)), keyOf(value)).toBeCloseTo(1, 8)
          }
        }
      }
    ),
    { seed: 1, numRuns: 100 * Number(process.env.GIRY_PROGRAMS ?? 1), includeErrorInReport: true }
  ))
