// Leave-one-out by importance sampling (Vehtari, Gelman and Gabry, 2017).
import { smoothTail } from '../inference/diagnostics/pareto.js'

/** How well one observation is predicted. */
export interface LeftOut {
  /** Its log predictive density, given the others. */
  readonly elpd: number
  /** The same, given all of them. */
  readonly fitted: number
  readonly paretoK: number
}

/** The log of the sum of exp(a + b). */
const logDot = (a: Float64Array, b: Float64Array): number => {
  let largest = -Infinity
  let sum = 0
  for (let i = 0; i < a.length; i++) if (a[i] + b[i] > largest) largest = a[i] + b[i]
  for (let i = 0; i < a.length; i++) sum += Math.exp(a[i] + b[i] - largest)
  return largest + Math.log(sum)
}

/** `rows` has the log likelihoods of each draw. The weights of the draws sum to 1. */
export const leaveEachOut = (rows: ReadonlyArray<ArrayLike<number>>, logWeights: Float64Array): LeftOut[] => {
  const [column, ratios, zeros] = [0, 1, 2].map(() => new Float64Array(rows.length))
  return Array.from({ length: rows[0].length }, (_, place) => {
    for (let draw = 0; draw < rows.length; draw++)
      ratios[draw] = logWeights[draw] - (column[draw] = rows[draw][place])
    const paretoK = smoothTail(ratios)
    return {
      elpd: logDot(ratios, column) - logDot(ratios, zeros),
      fitted: logDot(logWeights, column),
      paretoK
    }
  })
}
