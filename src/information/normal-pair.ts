// The mutual information of a jointly normal pair, which is −ln(1 − ρ²) / 2.
import * as M from '../index.js'
import { answerOf, around, closedForm } from './answers.js'
import type { Pairs } from './pairs.js'
import { lawIfAny } from './parts.js'

/** In radians. A pair is jointly normal just if every combination of its sides is normal. */
const DIRECTIONS = [0.3, 0.8, 1.3, 1.9, 2.4, 2.9]
const DEVIATIONS = [-30, -8, -3, -1, 0, 0.5, 2, 5, 12, 30]

const TAKEN_AS_NORMAL =
  'The pair is taken to be jointly normal, since its sides and seven combinations of them have normal densities.'

/** The variance of a law, if it is normal or has a single value. */
const normalVariance = (law: M.Law | undefined): number | undefined => {
  if (law?.method !== 'closed-form' && law?.method !== 'exact') return undefined
  if (law.kind !== 'continuous') return law.quantile(0) === law.quantile(1) ? 0 : undefined
  const moments = M.attempt(() => [law.mean(), law.variance()])
  if (moments._tag === 'Left' || !moments.right.every(Number.isFinite)) return undefined
  const [mean, variance] = moments.right
  const fits = DEVIATIONS.every((z) => {
    const x = mean + z * Math.sqrt(variance)
    const expected = -((x - mean) ** 2 / variance + Math.log(2 * Math.PI * variance)) / 2
    return Math.abs(law.logDensity(x) - expected) <= 1e-11 * (1 + Math.abs(expected))
  })
  return fits ? variance : undefined
}

/** Nothing, unless the pair is jointly normal. */
export const ofNormalPair = (pairs: Pairs, sides: ReadonlyArray<M.Law>): M.Answer | undefined => {
  const [first, second] = sides.map(normalVariance)
  if (!first || !second) return undefined
  // With the sides scaled to variance 1, that of s x + t y is s² + t² + 2 s t ρ.
  const varianceOf = (s: number, t: number): number | undefined =>
    normalVariance(lawIfAny(pairs.combined(s / Math.sqrt(first), t / Math.sqrt(second)), pairs.options))
  const variances: number[] = []
  for (const angle of DIRECTIONS) {
    const variance = varianceOf(Math.cos(angle), Math.sin(angle))
    if (variance === undefined) return undefined
    variances.push(variance)
  }
  const rho = (variances[1] - 1) / Math.sin(2 * DIRECTIONS[1])
  // 1 − |ρ| is asked for by itself, which keeps its digits where the sides nearly determine each other.
  const residual = varianceOf(1, rho > 0 ? -1 : 1)
  if (residual === undefined) return undefined
  const source = { kind: 'numeric', notes: [TAKEN_AS_NORMAL] } as const
  if (residual === 0) return closedForm(Infinity)
  if (residual < 1e-28) return answerOf({ value: Infinity, lower: 30, upper: Infinity }, source)
  if (Math.abs(rho) < 0.5)
    return answerOf(around(-Math.log1p(-rho * rho) / 2, 1e-13 * (Math.abs(rho) + 1e-13)), source)
  return answerOf(
    around(-Math.log(residual * (1 - residual / 4)) / 2, 1e-13 + 1e-15 / Math.sqrt(residual)),
    source
  )
}
