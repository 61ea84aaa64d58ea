// Labels are flipped one time in five, so the learner picks the stump of least training error.
import * as M from 'giry-ts'
import { erm, guarantee, learn, risk, vcAgnosticBound } from 'giry-ts/learning'

const [draws, target, noise, delta] = [25, 2, 0.2, 0.05]
const hypotheses = [0, 1, 2, 3].map((h) => (x: number) => x <= h)

const examples = M.map(([x, flipped]: readonly [number, boolean]) => [x, x <= target !== flipped] as const)(
  M.product(M.uniformInt(1, 3), M.bernoulli(noise))
)
const task = { examples, learner: erm(hypotheses), risk: (h: (x: number) => boolean) => risk(examples, h) }

const mean = M.enumerate(learn(examples, draws, task.learner)).expectation((h) => task.risk(h).value)
const best = guarantee({ ...task, hypotheses, epsilon: 0, draws })

console.log(`Mean excess risk = ${(mean.value - noise).toFixed(8)} (${mean.kind})`)
console.log(`P(no excess risk) = ${best.value.toFixed(8)} (${best.kind})`)
console.log(`For an excess under 0.1 at δ ${delta}, the VC bound asks for ${vcAgnosticBound(1).draws(0.1, delta)} draws`)
