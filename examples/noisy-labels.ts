// Labels are flipped one time in five, so the learner picks the stump of least training error.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const [draws, target, noise, delta] = [25, 2, 0.2, 0.05]
const thresholds = [0, 1, 2, 3]

const example = pipe(
  M.product(M.uniformInt(1, 3), M.bernoulli(noise)),
  M.map(([x, flipped]) => ({ x, label: x <= target !== flipped }))
)

const learned = pipe(
  M.vec.iid(draws, example),
  M.map((sample) => {
    const errors = thresholds.map((h) => M.vec.count(sample, ({ x, label }) => x <= h !== label))
    return thresholds[errors.indexOf(Math.min(...errors))]
  })
)

// Each point between h and the target has mass 1/3, and is wrong 1 − 2 × noise more often.
const excessRisk = pipe(
  learned,
  M.map((h) => Math.abs(h - target) / 5)
)
const law = M.enumerate(excessRisk)
const mean = law.expectation((risk) => risk)
// Thresholds have VC dimension 1, so they split 2n points in at most 2n + 1 ways.
const bound = 2 * Math.sqrt((8 / draws) * Math.log((4 * (2 * draws + 1)) / delta))

console.log(`Mean excess risk = ${mean.value.toFixed(8)} (${mean.kind})`)
console.log(`P(no excess risk) = ${law.probability((risk) => risk === 0).value.toFixed(8)} (${law.kind})`)
console.log(`The agnostic VC bound at δ ${delta} = ${bound.toFixed(8)}, which says nothing at this size`)
