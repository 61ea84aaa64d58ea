// A line of 50 stations, each with two pumps, works if every station has a pump that runs. A heat wave makes
// all pumps fail more often. There are 2^101 cases, but between stations only two booleans matter.
'use giry'
import * as M from 'giry-ts'

const line = M.gen(function* () {
  const hot = yield* M.bernoulli(0.05)
  const pump = M.bernoulli(hot ? 0.9 : 0.99)
  let flows = true
  for (let station = 0; station < 50; station++) {
    const [main, spare] = [yield* pump, yield* pump]
    flows &&= main || spare
  }
  return { hot, flows }
})

const hotIfFailed = M.gen(function* () {
  const { hot, flows } = yield* line
  yield* M.condition(!flows)
  return hot
})

const works = M.probability(line, ({ flows }) => flows)
const hot = M.probability(hotIfFailed, (wasHot) => wasHot)
console.log(`P(the line works) = ${works.value.toFixed(6)} (${works.kind})`)
console.log(`P(heat wave | it failed) = ${hot.value.toFixed(6)} (${hot.kind})`)

export default line
