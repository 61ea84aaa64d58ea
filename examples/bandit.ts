// Thompson sampling: draw a rate for each arm from its posterior, and pull the arm whose draw is best.
'use giry'
import * as M from 'giry-ts'

const rates = [0.3, 0.5, 0.6]

const regret = M.gen(function* () {
  const arms = rates.map(() => ({ wins: 0, losses: 0 }))
  let lost = 0
  for (let round = 0; round < 1000; round++) {
    const guesses = yield* M.sequenceArray(arms.map(({ wins, losses }) => M.beta(1 + wins, 1 + losses)))
    const pulled = guesses.indexOf(Math.max(...guesses))
    if (yield* M.bernoulli(rates[pulled])) arms[pulled].wins++
    else arms[pulled].losses++
    lost += Math.max(...rates) - rates[pulled]
  }
  return lost
})

const { value, lower, upper, kind } = M.expectation(regret, (x) => x, { n: 500 })
console.log(
  `Mean regret over 1,000 rounds = ${value.toFixed(2)}, within ${lower.toFixed(2)} to ${upper.toFixed(2)} (${kind})`
)

export default M.sample(regret, { n: 500, seed: 1 })
