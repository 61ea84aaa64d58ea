// Learn a rectangle as the tightest one around the positive points. It errs on the rim that it leaves out.
import * as M from 'giry-ts'
import { guarantee, realizable, rectangles } from 'giry-ts/learning'

const [epsilon, delta] = [0.1, 0.05]
const bound = Math.ceil((4 / epsilon) * Math.log(4 / delta))

/** The target is the corner [0, end]² of a 10 × 10 square. */
const success = (coordinate: M.Measure<number>, end: number, draws: number) => {
  const side = [0, end] as const
  return guarantee({ ...realizable(rectangles(), M.replicate(2, coordinate), [side, side]), epsilon, draws })
}

console.log(`The bound (4/ε) ln(4/δ) asks for ${bound} draws to succeed with probability ${1 - delta}`)
for (const draws of [40, bound]) {
  const grid = success(M.uniformInt(0, 9), 5, draws)
  const { lower, upper, kind } = success(M.uniform(0, 10), 6, draws)
  console.log(`${draws} draws on a grid: success = ${grid.value.toFixed(8)} (${grid.kind})`)
  console.log(`${draws} draws on the square: success = ${lower.toFixed(4)} to ${upper.toFixed(4)} (${kind})`)
}

export default success(M.uniformInt(0, 9), 5, 20)
