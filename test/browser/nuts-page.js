'use giry'
import * as M from 'giry-ts'

let instances = 0
globalThis.WebAssembly.Instance = class extends globalThis.WebAssembly.Instance {
  constructor(...args) {
    super(...args)
    instances++
  }
}

const steep = M.gen(function* () {
  const b = yield* M.normal(5, 1)
  yield* M.observe(M.bernoulli(1 / (1 + Math.exp(-10 * b))), false)
  yield* M.observe(M.normal(b, 0.25), 4.5)
  return b
})

const rows = Array.from({ length: 2000 }, (_, i) => [Math.sin(i), Math.sin(i) + Math.cos(i * i) > 0])
const logistic = (x) => 1 / (1 + Math.exp(-x))
const regression = M.gen(function* () {
  const b = yield* M.normal(0, 1)
  for (const [x, y] of rows) yield* M.observe(M.bernoulli(logistic(b * x)), y)
  for (const [x] of rows.slice(0, 100))
    yield* M.observe(M.studentT(4, Math.exp(b * x), 1 + Math.log1p(b * b)), 1)
  return b
})

const logDensity = (b) => {
  const scale = 1 + Math.log1p(b * b)
  let log = (-b * b) / 2
  for (const [x, y] of rows) log += Math.log(logistic(y ? b * x : -b * x))
  for (const [x] of rows.slice(0, 100))
    log -= Math.log(scale) + 2.5 * Math.log1p(((1 - Math.exp(b * x)) / scale) ** 2 / 4)
  return log
}
const grid = Array.from({ length: 400 }, (_, i) => i / 100)
const weights = grid.map((b) => Math.exp(logDensity(b) - logDensity(1.5)))
const sum = (xs) => xs.reduce((a, b) => a + b)

const fits = [
  [steep, 67 / 17],
  [regression, sum(grid.map((b, i) => b * weights[i])) / sum(weights)]
].map(([model, expected]) => {
  const posterior = M.infer(model, { method: 'nuts', seed: 1, chains: 2 })
  const { mean, mcse } = posterior.summary((b) => b)
  return { gradient: posterior.chains[0].gradient, mean, mcse, expected }
})
globalThis.document.body.textContent = JSON.stringify({ instances, fits })
