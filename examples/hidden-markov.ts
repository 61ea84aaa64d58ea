// It rains or not each day, and a colleague mostly brings an umbrella when it does. Is it raining on day 1,000?
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const umbrellas = Array.from({ length: 1000 }, (_, day) => day % 3 !== 2)

const raining = M.iterate(umbrellas.length, true, (yesterday: boolean, day) =>
  pipe(
    M.bernoulli(yesterday ? 0.7 : 0.3),
    M.tap((today) => M.observe(M.bernoulli(today ? 0.9 : 0.1), umbrellas[day]))
  )
)

const table = M.enumerate(raining)
console.log(`P(rain) = ${table.probability((rain) => rain).value.toFixed(6)} (${table.kind})`)
console.log(`Log evidence = ${table.logEvidence.toFixed(6)} (${table.kind})`)
