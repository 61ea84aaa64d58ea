// A rare item drops 2% of the time. After 20 misses the chance rises 10 points a pull, until it is certain.
'use giry'
import * as M from 'giry-ts'

const chance = (misses: number) => M.ratio(Math.min(100, 2 + 10 * Math.max(0, misses - 19)), 100)

/** The number of rare items in 500 pulls, counting 40 or more as 40. */
const rares = M.gen(function* () {
  let [misses, found] = [0, 0]
  for (let pull = 0; pull < 500; pull++) {
    if (yield* M.bernoulli(chance(misses))) [misses, found] = [0, Math.min(40, found + 1)]
    else misses++
  }
  return found
})

const law = M.law(rares)
for (const k of [22, 25, 28]) console.log(`P(${k} rare items) = ${law.mass(k).toFixed(8)} (${law.method})`)
for (const p of [1, 10, 50, 90, 99])
  console.log(`Luck percentile ${p} = ${law.quantile(p / 100)} (${law.method})`)

export default rares
