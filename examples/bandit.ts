// Thompson sampling: draw a rate for each arm from its posterior, and pull the arm whose draw is best.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const rates = [0.3, 0.5, 0.6]

const played = M.iterate(
  1000,
  rates.map(() => ({ wins: 0, losses: 0 })),
  (arms) =>
    M.gen(function* () {
      const guesses = yield* M.sequenceArray(arms.map(({ wins, losses }) => M.beta(1 + wins, 1 + losses)))
      const pulled = guesses.indexOf(Math.max(...guesses))
      const won = Number(yield* M.bernoulli(rates[pulled]))
      return arms.map((arm, i) =>
        i === pulled ? { wins: arm.wins + won, losses: arm.losses + 1 - won } : arm
      )
    })
)

const regret = pipe(
  played,
  M.map((arms) =>
    arms.reduce((sum, { wins, losses }, i) => sum + (wins + losses) * (Math.max(...rates) - rates[i]), 0)
  )
)

const { value, lower, upper, kind } = M.expectation(regret, (x) => x, { n: 500 })
console.log(
  `Mean regret over 1,000 rounds = ${value.toFixed(2)}, within ${lower.toFixed(2)} to ${upper.toFixed(2)} (${kind})`
)
