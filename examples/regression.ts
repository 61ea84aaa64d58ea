// A straight line through made-up data, and a prediction from its posterior.
'use giry'
import * as M from 'giry-ts'

const hours = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
const marks = [52, 55, 61, 58, 66, 71, 69, 77, 80, 79, 88, 90]

interface Line {
  readonly intercept: number
  readonly slope: number
  readonly noise: number
}

const mark = ({ intercept, slope, noise }: Line, studied: number) =>
  M.normal(intercept + slope * studied, noise)

const regression = M.gen(function* () {
  const line: Line = {
    intercept: yield* M.normal(0, 1000),
    slope: yield* M.normal(0, 1000),
    noise: yield* M.exponential(0.1)
  }
  for (const [i, studied] of hours.entries()) yield* M.observe(mark(line, studied), marks[i])
  return line
})

const posterior = M.infer(regression, { method: 'nuts', seed: 1, targetAcceptance: 0.95 })
console.log(posterior)

const predicted = M.gen(function* () {
  return yield* mark(yield* posterior.toMeasure(), 14)
})
const draws = M.sample(predicted, { n: 10_000, seed: 1 }).toSorted((a, b) => a - b)
const [low, median, high] = [500, 5000, 9500].map((rank) => draws[rank].toFixed(1))
console.log(`The mark after 14 hours: ${median}, and from ${low} to ${high} nine times in ten (sampled)`)
