// It rains or not each day, and a colleague mostly brings an umbrella when it does. Is it raining on day 1,000?
'use giry'
import * as M from 'giry-ts'

const umbrellas = Array.from({ length: 1000 }, (_, day) => day % 3 !== 2)

const raining = M.gen(function* () {
  let rains = true
  for (const umbrella of umbrellas) {
    rains = yield* M.bernoulli(rains ? 0.7 : 0.3)
    yield* M.observe(M.bernoulli(rains ? 0.9 : 0.1), umbrella)
  }
  return rains
})

const table = M.enumerate(raining)
console.log(`P(rain) = ${table.probability((rain) => rain).value.toFixed(6)} (${table.kind})`)
console.log(`Log evidence = ${table.logEvidence.toFixed(6)} (${table.kind})`)

export default raining
