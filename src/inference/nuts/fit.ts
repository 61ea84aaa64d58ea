// Fits a metric by setting the spread of points against that of their gradients (Seyboldt, Carlson and Carpenter).
// For a normal posterior this is exact from any few points, even before the chain has settled.
import { cholesky } from '../../numeric/matrices.js'
import * as V from '../../numeric/rows.js'
import type { Rows } from '../../numeric/rows.js'
import { type Correction, MAX_RANK, Metric, NO_CORRECTION } from './metric.js'

/** Keeps the matrices invertible where the chain has not moved along some direction. */
const RIDGE = 1e-9
const DRAWS_PER_DIRECTION = 2
/** In so few dimensions every direction is looked at. In more, this many are, besides those already corrected. */
const FEW_DIMENSIONS = 40
const NEW_DIRECTIONS = 16
/** Beyond this factor, a variance would leave the kinetic energy too few digits. */
const MAX_MISFIT = 1e11

/** Points and their gradients, each less its mean, in coordinates that some scales make standard. */
interface Sample {
  readonly points: Rows
  readonly gradients: Rows
}

const centred = (rows: Rows): Rows => {
  const result = V.zeroRows(rows.length, rows[0].length)
  const mean = new Float64Array(rows[0].length)
  V.addCombination(mean, new Float64Array(rows.length).fill(1 / rows.length), rows)
  rows.forEach((row, i) => {
    result[i].set(row)
    V.addMultiple(result[i], -1, mean)
  })
  return result
}

/** The sum of the squares of each coordinate. */
const squaresOf = (rows: Rows): Float64Array => {
  const squares = new Float64Array(rows[0].length)
  for (const row of rows) for (let i = 0; i < row.length; i++) squares[i] += row[i] * row[i]
  return squares
}

const stretch = (row: Float64Array, factors: Float64Array): void => {
  for (let i = 0; i < row.length; i++) row[i] *= factors[i]
}

const rescale = ({ points, gradients }: Sample, scales: Float64Array): void => {
  const inverses = scales.map((scale) => 1 / scale)
  for (const point of points) stretch(point, inverses)
  for (const gradient of gradients) stretch(gradient, scales)
}

/** The scale of each axis at which points and gradients spread alike. */
const scalesOf = ({ points, gradients }: Sample, otherwise: (axis: number) => number): Float64Array => {
  const ofGradients = squaresOf(gradients)
  return squaresOf(points).map((squares, i) => {
    const scale = Math.sqrt(Math.sqrt(squares / ofGradients[i]))
    return scale > 0 && scale < Infinity ? scale : otherwise(i)
  })
}

/**
 * A basis for about the `count` directions that the scales fit worst. Under a standard normal a gradient is minus its
 * point, so those are the principal components of their sums.
 */
const worstDirections = ({ points, gradients }: Sample, count: number, guesses: Rows): Rows => {
  const size = points[0].length
  if (count >= size) return V.zeroRows(size, size).map((row, i) => row.fill(1, i, i + 1))
  const misfits = V.zeroRows(points.length, size)
  misfits.forEach((misfit, i) => {
    misfit.set(points[i])
    V.addMultiple(misfit, 1, gradients[i])
  })
  const spaced = (k: number): Float64Array => misfits[Math.floor((k * misfits.length) / count)]
  const first = Array.from({ length: count }, (_, k) => guesses.at(k) ?? spaced(k))
  // One step of the power method is enough, since each fit starts from the last.
  return V.orthonormalBasis(V.combinations(V.products(first, misfits), misfits))
}

/** The rows of a triangle R, where RᵀR holds the sums of products of the rows' parts along the basis. */
const spreadAlong = (basis: Rows, rows: Rows): Rows | undefined => {
  const parts = V.products(basis, rows)
  const lower = cholesky((i, j) => V.dot(parts[i], parts[j]) * (i === j ? 1 + RIDGE : 1), basis.length)
  if (lower === undefined) return undefined
  const upper = V.zeroRows(basis.length, basis.length)
  for (let i = 0, k = 0; i < basis.length; i++) for (let j = 0; j <= i; j++) upper[j][i] = lower[k++]
  return upper
}

/** The factor by which a variance may be off. In many dimensions one direction matters less, and costs more. */
const toleranceIn = (dimensions: number): number => Math.min(Math.max(dimensions ** 0.25, 1.3), 4)

/** The covariance C within a subspace that solves C G C = P, where P and G are those of the points and the gradients. */
const correctionIn = (basis: Rows, { points, gradients }: Sample): Correction => {
  const [ofPoints, ofGradients] = [spreadAlong(basis, points), spreadAlong(basis, gradients)]
  if (ofPoints === undefined || ofGradients === undefined) return NO_CORRECTION
  // With G = RᵀR, C is R⁻¹ √(R P Rᵀ) R⁻ᵀ. Each step keeps a factor of the matrix, and never the matrix itself.
  const factor = V.products(ofPoints, ofGradients)
  V.makeOrthogonal(factor)
  for (const row of factor) {
    V.scale(row, V.dot(row, row) ** -0.25)
    for (let i = row.length - 1; i >= 0; i--) {
      const given = row[i]
      row[i] = 0
      row[i] = (given - V.dot(ofGradients[i], row)) / ofGradients[i][i]
    }
  }
  V.makeOrthogonal(factor)
  const misfit = (row: Float64Array): number => Math.max(V.dot(row, row), 1 / V.dot(row, row))
  const kept = factor
    .filter((row) => misfit(row) > toleranceIn(points[0].length) && misfit(row) < Infinity)
    .sort((a, b) => misfit(b) - misfit(a))
  const variances = kept.map((row) => Math.min(Math.max(V.dot(row, row), 1 / MAX_MISFIT), MAX_MISFIT))
  const directions = V.orthonormalBasis(V.combinations(kept, basis))
  return directions.length === kept.length ? { directions, variances } : NO_CORRECTION
}

/** The sample with its spread along the directions made standard. */
const corrected = ({ points, gradients }: Sample, { directions, variances }: Correction): Sample => {
  const stretched = (rows: Rows, exponent: number): Rows => {
    const parts = V.products(rows, directions)
    const excess = Float64Array.from(variances, (variance) => variance ** exponent - 1)
    for (const part of parts) stretch(part, excess)
    const result = V.combinations(parts, directions)
    result.forEach((row, i) => V.addMultiple(row, 1, rows[i]))
    return result
  }
  return { points: stretched(points, -0.5), gradients: stretched(gradients, 0.5) }
}

/** The metric for these points and their gradients. An axis that says nothing keeps its `previous` scale. */
export const fitMetric = (points: Rows, gradients: Rows, previous: Metric): Metric => {
  const sample = { points: centred(points), gradients: centred(gradients) }
  const scales = scalesOf(sample, (axis) => previous.scales[axis])
  const size = scales.length
  rescale(sample, scales)
  const most = Math.min(Math.floor((points.length - 1) / DRAWS_PER_DIRECTION), MAX_RANK)
  const improved = ({ directions }: Correction): Correction => {
    const count = Math.min(most, size <= FEW_DIMENSIONS ? size : NEW_DIRECTIONS + directions.length)
    return correctionIn(worstDirections(sample, count, directions), sample)
  }
  const first = improved(previous.correction)
  if (first.directions.length === 0 || size <= Math.min(most, FEW_DIMENSIONS))
    return new Metric(scales, first)
  // A few strong directions bias the scale of every axis, so the scales are fitted again without them.
  const rest = scalesOf(corrected(sample, first), () => 1)
  rescale(sample, rest)
  stretch(scales, rest)
  return new Metric(scales, improved(first))
}
