// A rare item drops 2% of the time. After 20 misses the chance rises 10 points a pull, until it is certain.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const chance = (misses: number) => M.ratio(Math.min(100, 2 + 10 * Math.max(0, misses - 19)), 100)

/** The number of rare items in 500 pulls, counting 40 or more as 40. */
const rares = pipe(
  M.iterate(500, { misses: 0, found: 0 }, ({ misses, found }) =>
    pipe(
      M.bernoulli(chance(misses)),
      M.map((hit) => (hit ? { misses: 0, found: Math.min(40, found + 1) } : { misses: misses + 1, found }))
    )
  ),
  M.map(({ found }) => found)
)

const law = M.law(rares)
for (const k of [22, 25, 28]) console.log(`P(${k} rare items) = ${law.mass(k).toFixed(8)} (${law.method})`)
for (const p of [1, 10, 50, 90, 99])
  console.log(`Luck percentile ${p} = ${law.quantile(p / 100)} (${law.method})`)
