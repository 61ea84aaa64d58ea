// Coaching was tried in eight schools (Rubin, 1981). How large is its effect, and how much does it vary?
'use giry'
import * as M from 'giry-ts'

const estimates = [28, 8, -3, 7, -1, 1, 18, 12]
const errors = [15, 10, 16, 11, 9, 11, 10, 18]

const schools = M.gen(function* () {
  const mu = yield* M.normal(0, 5)
  const tau = yield* M.halfCauchy(5)
  // Drawing each school on a standard scale avoids the funnel that normal(mu, tau) would make.
  const offsets = yield* M.replicate(8, M.normal(0, 1))
  const theta = offsets.map((offset) => mu + tau * offset)
  for (const [j, estimate] of estimates.entries()) yield* M.observe(M.normal(theta[j], errors[j]), estimate)
  return { mu, tau, theta }
})

const posterior = M.infer(schools, { method: 'nuts', seed: 1, targetAcceptance: 0.97 })
console.log(posterior)

const helps = posterior.probability(({ mu }) => mu > 0)
console.log(`P(the mean effect is positive) = ${helps.value.toFixed(3)} (${helps.kind})`)
