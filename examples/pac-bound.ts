// How many examples does the stump learner need? The theorem's count holds for every distribution.
import * as M from 'giry-ts'
import { denot, leastIndex, pac } from 'giry-ts/stump'

const [epsilon, delta] = [0.1, 0.05]
const problems = [
  ['uniform(0, 1)', M.uniform(0, 1), 0.5],
  ['exponential(1)', M.exponential(1), 1],
  ['a die', M.uniformInt(1, 6), 4]
] as const

for (const [name, mu, target] of problems) {
  const { draws, success, bound } = pac({ mu, target, epsilon, delta })
  const enough = leastIndex(mu, target, epsilon, delta) + 1
  console.log(
    `${name}: ${draws} draws succeed with ${success.value.toFixed(6)} (${success.kind}) ≥ ${bound}; ${enough} would do`
  )
}

export default denot(M.uniform(0, 1), 0.5, 28)
