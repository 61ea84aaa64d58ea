// Learn a rectangle as the tightest one around the positive points. It errs on the rim that it leaves out.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const [epsilon, delta] = [0.1, 0.05]
const bound = Math.ceil((4 / epsilon) * Math.log(4 / delta))

/** The area learned of a target [0, 6)², on a 10 × 10 square whose points are `width` wide. */
const learnedArea = (coordinate: M.Measure<number>, width: number, draws: number) =>
  pipe(
    M.vec.iid(draws, M.product(coordinate, coordinate)),
    M.map((points) => {
      const isPositive = ([x, y]: readonly [number, number]) => x < 6 && y < 6
      const side = (axis: 0 | 1) =>
        M.vec.max(M.vec.map(points, (p) => (isPositive(p) ? p[axis] : -Infinity))) -
        M.vec.min(M.vec.map(points, (p) => (isPositive(p) ? p[axis] : Infinity)))
      return M.vec.some(points, isPositive) ? ((side(0) + width) * (side(1) + width)) / 100 : 0
    })
  )

console.log(`The bound (4/ε) ln(4/δ) asks for ${bound} draws to succeed with probability ${1 - delta}`)
for (const draws of [40, bound]) {
  const succeeds = (area: number) => 0.36 - area <= epsilon
  const grid = M.probability(learnedArea(M.uniformInt(0, 9), 1, draws), succeeds)
  const square = M.probability(learnedArea(M.uniform(0, 10), 0, draws), succeeds, { n: 10_000 })
  console.log(`${draws} draws on a grid: success = ${grid.value.toFixed(8)} (${grid.kind})`)
  console.log(
    `${draws} draws on the square: success = ${square.lower.toFixed(4)} to ${square.upper.toFixed(4)} (${square.kind})`
  )
}
