// A mechanism is ε-differentially private if no output is over e^ε times as likely on a neighbouring input.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const respond = (truth: boolean) =>
  pipe(
    M.bernoulli(0.5),
    M.flatMap((honest) => (honest ? M.of(truth) : M.bernoulli(0.5)))
  )

const ratios = [true, false].flatMap((output) => {
  const [a, b] = [true, false].map(
    (truth) => M.probability(respond(truth), (said) => said === output).rational
  )
  return a && b ? [a.div(b), b.div(a)] : []
})
console.log(`Randomised response: ε = ln ${ratios.reduce((a, b) => (a.compare(b) > 0 ? a : b))} (exact)`)

const audit = (name: string, mechanism: (count: number) => M.Measure<number>, epsilon: number) => {
  const [a, b] = [10, 11].map((count) => M.law(mechanism(count)))
  const outputs = Array.from({ length: 201 }, (_, i) => i / 10)
  const loss = (x: number) => Number(Math.abs(a.logDensity(x) - b.logDensity(x)).toFixed(10))
  const worst = outputs.reduce((best, x) => (loss(x) > loss(best) ? x : best))
  const verdict = loss(worst) <= epsilon ? `meets ε ${epsilon}` : `breaks ε ${epsilon} at output ${worst}`
  console.log(`${name} ${verdict}: privacy loss = ${loss(worst)} (${a.method})`)
}

audit('Laplace noise of scale 1/ε', (count) => M.laplace(count, 1 / 0.5), 0.5)
audit('Laplace noise of scale ε', (count) => M.laplace(count, 0.5), 0.5)
