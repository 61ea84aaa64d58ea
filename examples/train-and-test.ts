// Draw a training set, learn a stump, draw a test set, and count the test points that it labels rightly.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { choose, labelSample } from 'giry-ts/stump'

const score = (mu: M.Measure<number>, target: number) =>
  pipe(
    M.Do,
    M.bind('training', () => M.vec.iid(10, M.symbolic(mu))),
    M.let('h', ({ training }) => choose(labelSample(target)(training))),
    M.bind('test', () => M.vec.iid(20, M.symbolic(mu))),
    M.map(({ h, test }) => M.vec.count(test, (x) => M.R.le(x, h) === M.R.le(x, target)))
  )

const problems = [
  ['a die', M.uniformInt(1, 6), 4],
  ['uniform(0, 1)', M.uniform(0, 1), 0.5],
  ['exponential(1)', M.exponential(1), 1]
] as const

for (const [name, mu, target] of problems) {
  const law = M.enumerate(score(mu, target))
  for (const { value, probability } of law.entries.slice(-3))
    console.log(`${name}: P(${value} of 20 right) = ${probability.toFixed(8)} (${law.kind})`)
}

export default score(M.uniform(0, 1), 0.5)
