'use giry'
// Models with many rows or a large matrix. Each comes with the values from which its data were drawn.
import * as M from 'giry-ts'

const dot = (xs, ys) => xs.reduce((sum, x, k) => sum + x * ys[k], 0)
const logistic = (x) => 1 / (1 + Math.exp(-x))

export const logisticRegression = (rows) => {
  const [normal, unit] = [M.sampler(M.normal(0, 1), { seed: 1 }), M.sampler(M.uniform(0, 1), { seed: 2 })]
  const truth = Array.from({ length: 20 }, () => 0.4 * normal())
  const xs = Array.from({ length: rows }, () => truth.map(() => normal()))
  const ys = xs.map((row) => unit() < logistic(0.3 + dot(truth, row)))
  const model = M.gen(function* () {
    const a = yield* M.normal(0, 5)
    const b = yield* M.replicate(truth.length, M.normal(0, 2))
    for (const [i, row] of xs.entries()) yield* M.observe(M.bernoulli(logistic(a + dot(b, row))), ys[i])
    return [a, ...b]
  })
  return { model, truth: [0.3, ...truth] }
}

export const gaussianProcess = (points) => {
  const xs = Array.from({ length: points }, (_, i) => i / 10 + 0.03 * Math.sin(i * i))
  const curve = (length, height, noise) =>
    M.multivariateNormal(
      xs.map(() => 0),
      xs.map((a) =>
        xs.map((b) => height ** 2 * Math.exp(-0.5 * ((a - b) / length) ** 2) + (a === b ? noise ** 2 : 0))
      )
    )
  const truth = [1.5, 1, 0.3]
  const [ys] = M.sample(curve(...truth), { n: 1, seed: 1 })
  const model = M.gen(function* () {
    const parameters = [yield* M.gamma(4, 2), yield* M.halfNormal(2), yield* M.halfNormal(1)]
    yield* M.observe(curve(...parameters), ys)
    return parameters
  })
  return { model, truth }
}
