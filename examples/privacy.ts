// A mechanism is ε-differentially private if no output is over e^ε times as likely on a neighbouring input.
import * as M from 'giry-ts'
import { privacy } from 'giry-ts/information'

const respond = (truth: boolean) =>
  M.flatMap((honest: boolean) => (honest ? M.of(truth) : M.bernoulli(0.5)))(M.bernoulli(0.5))
console.log(`Randomised response: ε = ln ${privacy(respond, [[true, false]]).ratio}`)

const audit = (name: string, mechanism: (count: number) => M.Measure<number>, delta = 0) => {
  const { epsilon, witness } = privacy(mechanism, [[10, 11]], { delta })
  console.log(`${name}, shown by output ${witness.output.toFixed(1)}: ε = ${epsilon.value.toFixed(6)}`)
}

audit('Laplace noise of scale 2', (count) => M.laplace(count, 2))
audit('Laplace noise of scale 1/2', (count) => M.laplace(count, 0.5))
audit('Gaussian noise of sd 1, with δ 0.00001', (count) => M.normal(count, 1), 1e-5)

export default respond(true)
