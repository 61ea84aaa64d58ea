// Coaching was tried in eight schools (Rubin, 1981). How large is its effect, and how much does it vary?
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const { R } = M
const estimates = [28, 8, -3, 7, -1, 1, 18, 12]
const errors = [15, 10, 16, 11, 9, 11, 10, 18]

const schools = pipe(
  M.Do,
  M.bind('mu', () => M.symbolic(M.normal(0, 5))),
  M.bind('tau', () => M.symbolic(M.truncate(M.cauchy(0, 5), M.sets.ioo(0, Infinity)))),
  // Drawing each school on a standard scale avoids the funnel that normal(mu, tau) would make.
  M.bind('z', () => M.replicate(8, M.symbolic(M.normal(0, 1)))),
  M.let('theta', ({ mu, tau, z }) => z.map((offset) => R.add(mu, R.mul(tau, offset)))),
  M.tap(({ theta }) =>
    M.observe(M.sequenceArray(theta.map((mean, j) => M.normal(mean, errors[j]))), estimates)
  ),
  M.map(({ mu, tau, theta }) => ({ mu, tau, theta }))
)

const posterior = M.infer(schools, { method: 'nuts', seed: 1, targetAcceptance: 0.97 })
console.log(posterior)

const helps = posterior.probability(({ mu }) => R.gt(mu, 0))
console.log(`P(the mean effect is positive) = ${helps.value.toFixed(3)} (${helps.kind})`)
