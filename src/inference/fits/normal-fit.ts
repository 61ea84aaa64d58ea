// A normal law on a density's coordinates.
import type { LogDensity } from '../../density/log-density.js'
import { drawNormal } from '../../distributions/draws/normal.js'
import { cholesky } from '../../numeric/matrices.js'
import type { Rng } from '../../numeric/random.js'
import { dot } from '../../numeric/rows.js'
import { LOG_ROOT_TWO_PI } from '../../numeric/special/logs.js'
import { footholdAt } from './climb.js'

/** The curvature of more coordinates than this takes too long to find and to factor. */
export const MAX_CURVED = 1000
/** A difference spans this share of a standard deviation. */
const DIFFERENCE_SHARE = 1e-3

/** A linear map that turns standard normal numbers into deviations. */
export interface Spread {
  readonly logDeterminant: number
  times(z: Float64Array): Float64Array
  transposeTimes(slopes: Float64Array): Float64Array
}

export interface NormalFit {
  readonly mean: Float64Array
  readonly spread: Spread
}

export const diagonal = (scales: Float64Array): Spread => {
  const times = (z: Float64Array): Float64Array => z.map((x, i) => x * scales[i])
  return {
    logDeterminant: scales.reduce((sum, scale) => sum + Math.log(scale), 0),
    times,
    transposeTimes: times
  }
}

/** The spread whose covariance is the inverse of L Lᵀ, where `lower` holds the triangle L row after row. */
export const inverseOf = (lower: ReadonlyArray<number>, size: number): Spread => {
  const packed = Float64Array.from(lower)
  const rows = Array.from({ length: size }, (_, i) => packed.subarray((i * (i + 1)) / 2, (i * (i + 3)) / 2))
  const pivots = rows.map((_, i) => packed[(i * (i + 3)) / 2])
  return {
    logDeterminant: -pivots.reduce((sum, pivot) => sum + Math.log(pivot), 0),
    times(z) {
      const x = z.slice()
      for (let i = size - 1; i >= 0; i--) {
        const row = rows[i]
        const solved = (x[i] /= pivots[i])
        for (let j = 0; j < i; j++) x[j] -= row[j] * solved
      }
      return x
    },
    transposeTimes(slopes) {
      const y = slopes.slice()
      for (let i = 0; i < size; i++) y[i] = (y[i] - dot(rows[i], y)) / pivots[i]
      return y
    }
  }
}

/** How fast the gradient falls along one axis. The difference is fitted to the axis's own scale. */
const fallAlong = (density: LogDensity, point: Float64Array, axis: number): Float64Array => {
  const over = (spacing: number): Float64Array => {
    const [above, below] = [spacing, -spacing].map((offset) =>
      footholdAt(density, point.with(axis, point[axis] + offset))
    )
    const width = above.height + below.height > -Infinity ? above.point[axis] - below.point[axis] : NaN
    return below.gradient.map((slope, i) => (slope - above.gradient[i]) / width)
  }
  const rough = over(1e-5 * Math.max(1, Math.abs(point[axis])))
  const fine = rough[axis] > 0 ? over(DIFFERENCE_SHARE / Math.sqrt(rough[axis])) : rough
  return Number.isNaN(fine[axis]) ? rough : fine
}

/** The spread of the normal law that curves as the density does at a point. Nothing unless it curves down every way. */
export const spreadAt = (density: LogDensity, point: Float64Array): Spread | undefined => {
  const falls = Array.from(point, (_, axis) => fallAlong(density, point, axis))
  const lower = cholesky((i, j) => (falls[i][j] + falls[j][i]) / 2, point.length)
  return lower && inverseOf(lower, point.length)
}

export const standardNormals = (size: number, rng: Rng): Float64Array =>
  new Float64Array(size).map(() => drawNormal(rng))

/** The point that some standard normal numbers stand for. */
export const pointOf = ({ mean, spread }: NormalFit, z: Float64Array): Float64Array =>
  spread.times(z).map((deviation, i) => mean[i] + deviation)

/** The log density of the fit at that point. */
export const logDensityOf = ({ spread }: NormalFit, z: Float64Array): number =>
  -dot(z, z) / 2 - z.length * LOG_ROOT_TWO_PI - spread.logDeterminant
