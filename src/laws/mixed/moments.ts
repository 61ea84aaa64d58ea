import type { Estimate } from '../../numeric/quadrature.js'
import { Weight } from '../../numeric/weight.js'
import { closedForm, type Doubt, meanAnswer, numeric, withNotes, zero } from '../answer.js'
import { meanOf, varianceOf } from '../continuous/moments.js'
import { type Point, pointAt, roughly, weightOf } from '../continuous/point.js'
import type { Answer } from '../results.js'
import { checkAffordable, type LawParts } from './parts.js'
import { existing } from './summary.js'

const INTEGRATED_MEAN = 'The law is known, but its mean has no formula here, so it is integrated numerically.'

/** One part of a mixed law. `error` is that of its mean. */
export interface PartMoments {
  readonly weight: Weight
  readonly mean: Point
  readonly error: number
  readonly variance: () => Estimate
}

/** The moments of each part. It refuses if integrating them would take more than `budget` units of work. */
export const momentsOfParts = (
  { atoms, integerParts, pieces }: LawParts,
  exact: boolean,
  budget: number
): ReadonlyArray<PartMoments> => {
  checkAffordable(
    'mean',
    pieces.filter(({ law }) => !law.mean()),
    budget
  )
  return [
    ...atoms.values.map((x, i) => ({
      weight: atoms.weights[i],
      mean: pointAt(x, exact),
      error: 0,
      variance: () => ({ value: 0, error: 0 })
    })),
    ...integerParts.map(({ distribution, weight }) => ({
      weight,
      mean: roughly(distribution.mean() ?? NaN),
      error: distribution.numerics?.meanError() ?? 0,
      variance: () => ({ value: distribution.variance() ?? NaN, error: 0 })
    })),
    ...pieces.map(({ law, weight }) => {
      const { value, error } = meanOf(law)
      return { weight, mean: law.mean() ?? roughly(value), error, variance: () => varianceOf(law, value) }
    })
  ]
}

/** The mean of the whole law, whose outcomes lie in `range`. */
export const mixedMean = (
  moments: ReadonlyArray<PartMoments>,
  exact: boolean,
  doubt: Doubt,
  range: readonly [number, number]
): Answer => {
  const unbounded = moments.reduce((sum, { mean }) => sum + (Number.isFinite(mean.value) ? 0 : mean.value), 0)
  if (unbounded !== 0) return closedForm(existing('mean', unbounded))
  const sum = zero(exact).add(Weight.sum(moments.map(({ weight, mean }) => weight.mul(weightOf(mean)))))
  const size = moments.reduce((most, { mean }) => Math.max(most, Math.abs(mean.value)), 0)
  const own = moments.reduce((total, { weight, error }) => total + weight.toNumber() * error, 0)
  const error = own + 2 * size * doubt.error
  const answer = meanAnswer(sum, { ...doubt, error, numeric: doubt.numeric || own > 0 }, range, 1)
  return withNotes(answer, own > 0 ? [INTEGRATED_MEAN] : [])
}

/** The variance of the whole law: that within the parts, and that between their means. */
export const mixedVariance = (moments: ReadonlyArray<PartMoments>, doubt: Doubt): Answer => {
  const mean = moments.reduce((sum, part) => sum + part.weight.toNumber() * part.mean.value, 0)
  if (!Number.isFinite(mean)) return closedForm(existing('variance', Math.abs(mean)))
  // What rounding took from the mean matters where the law is far from 0.
  const slip = moments.reduce((sum, part) => sum + part.weight.toNumber() * (part.mean.value - mean), 0)
  let [value, error, widest] = [0, 0, 0]
  for (const part of moments) {
    const [share, own, offset] = [part.weight.toNumber(), part.variance(), part.mean.value - mean - slip]
    const spread = own.value + offset ** 2
    value += share * spread
    error += share * (own.error + 2 * Math.sqrt(spread) * part.error)
    widest = Math.max(widest, spread)
  }
  if (existing('variance', value) === Infinity) return closedForm(value)
  return error > 0 || doubt.numeric ? numeric(value, error + 2 * widest * doubt.error) : closedForm(value)
}

/** What the unexplored mass would add to a moment if it lay as far out as any part, as a share of the moment. */
export const unexploredShare = (parts: LawParts, unexplored: number, order: 1 | 2): number => {
  const { atoms, integerParts, pieces } = parts
  const placed = [
    ...atoms.values.map((x, i) => ({ weight: atoms.weights[i], ends: [x, x] })),
    ...integerParts.map(({ distribution, weight }) => ({
      weight,
      ends: [0.25, 0.75].map((p) => distribution.quantile(p))
    })),
    ...pieces.map(({ law, weight }) => ({
      weight,
      ends: [false, true].map((upper) => law.quantile({ upper, mass: 0.25 }))
    }))
  ].map(({ weight, ends }) => ({ share: weight.toNumber(), ends }))
  const centre = order === 1 ? 0 : placed.reduce((sum, { share, ends }) => sum + share * ends[0], 0)
  const sizes = placed.map(({ ends }) => Math.max(...ends.map((x) => Math.abs(x - centre))))
  const largest = sizes.reduce((a, b) => Math.max(a, b), 0)
  if (largest === 0 || largest === Infinity) return unexplored
  return unexplored / placed.reduce((sum, { share }, i) => sum + share * (sizes[i] / largest) ** order, 0)
}
