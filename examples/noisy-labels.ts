// Labels are flipped one time in five, so the learner picks the stump of least training error.
import * as M from 'giry-ts'
import { erm, learn, risk, vcAgnosticBound } from 'giry-ts/learning'

const [draws, target, noise] = [25, 2, 0.2]
const hypotheses = [0, 1, 2, 3].map((h) => (x: number) => x <= h)

const examples = M.gen(function* () {
  const x = yield* M.uniformInt(1, 3)
  const flipped = yield* M.bernoulli(noise)
  return [x, x <= target !== flipped] as const
})

const learned = M.enumerate(learn(examples, draws, erm(hypotheses)))
const mean = learned.expectation((h) => risk(examples, h).value)
const best = learned.probability((h) => h === hypotheses[target])

console.log(`Mean excess risk = ${(mean.value - noise).toFixed(8)} (${mean.kind})`)
console.log(`P(no excess risk) = ${best.value.toFixed(8)} (${best.kind})`)
console.log(`At ε 0.1 and δ 0.05, the VC bound asks for ${vcAgnosticBound(1).draws(0.1, 0.05)} draws`)

export default best
