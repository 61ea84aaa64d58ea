// ADVI on fixed draws (Giordano, Ingram and Broderick, 2024). The evidence bound is then a smooth function, which
// L-BFGS can climb with no learning rate and no guess at when to stop.
import type { LogDensity } from '../../density/log-density.js'
import { cholesky } from '../../numeric/matrices.js'
import type { Rng } from '../../numeric/random.js'
import { addMultiple, type Rows } from '../../numeric/rows.js'
import type { Target } from '../nuts/target.js'
import { climb, footholdAt } from './climb.js'
import { diagonal, inverseOf, MAX_CURVED, type NormalFit, pointOf, type Spread } from './normal-fit.js'
import { spreadAt, standardNormals } from './normal-fit.js'

const LEAST_PAIRS = 16
/** Up to this many coordinates, every correlation is fitted. That takes two pairs of draws for each. */
const MAX_FULL_RANK = 20
const FIRST_SCALES = [0.1, 1e-3, 1e-6]
const TOLERANCE = 1e-4
const MAX_STEPS = 500
const JUDGING_DRAWS = 100

/** Pairs of opposite draws whose variances are exactly 1. If they are enough, their correlations are exactly 0. */
const balancedDraws = (size: number, pairs: number, rng: Rng): Rows => {
  const draws = Array.from({ length: pairs }, () => standardNormals(size, rng))
  const moment = (i: number, j: number): number => draws.reduce((sum, z) => sum + z[i] * z[j], 0) / pairs
  const lower = pairs >= 2 * size ? cholesky(moment, size) : undefined
  const whitening = lower ? inverseOf(lower, size) : diagonal(draws[0].map((_, i) => moment(i, i) ** -0.5))
  return draws.map((z) => whitening.transposeTimes(z)).flatMap((z) => [z, z.map((x) => -x)])
}

/**
 * The evidence bound of the normal laws near `base`. Its coordinates are a shift, the logs of some scales and, if it
 * `isFullRank`, the rest of a lower triangle; all in the units that `base` makes standard.
 */
class EvidenceBound implements LogDensity {
  readonly dimension: number
  private readonly size: number

  constructor(
    private readonly target: LogDensity,
    private readonly base: NormalFit,
    private readonly draws: Rows,
    private readonly isFullRank: boolean
  ) {
    const size = (this.size = base.mean.length)
    this.dimension = 2 * size + (isFullRank ? (size * (size - 1)) / 2 : 0)
  }

  fitAt(coordinates: Float64Array): NormalFit {
    const { size, base } = this
    const scales = diagonal(coordinates.subarray(size, 2 * size).map(Math.exp))
    const spread: Spread = {
      logDeterminant: base.spread.logDeterminant + scales.logDeterminant,
      times: (z) => {
        const y = scales.times(z)
        this.eachBelowDiagonal((i, j, place) => (y[i] += coordinates[place] * z[j]))
        return base.spread.times(y)
      },
      transposeTimes: (slopes) => {
        const standard = base.spread.transposeTimes(slopes)
        const y = scales.times(standard)
        this.eachBelowDiagonal((i, j, place) => (y[j] += coordinates[place] * standard[i]))
        return y
      }
    }
    return { mean: pointOf(base, coordinates.slice(0, size)), spread }
  }

  evaluate(coordinates: Float64Array, gradient: Float64Array): number {
    const { size, draws } = this
    const fit = this.fitAt(coordinates)
    let total = 0
    gradient.fill(0)
    for (const z of draws) {
      const reached = footholdAt(this.target, pointOf(fit, z))
      if (reached.height === -Infinity) return -Infinity
      total += reached.height
      const slopes = this.base.spread.transposeTimes(reached.gradient)
      addMultiple(gradient, 1, slopes)
      for (let i = 0; i < size; i++) gradient[size + i] += slopes[i] * z[i]
      this.eachBelowDiagonal((i, j, place) => (gradient[place] += slopes[i] * z[j]))
    }
    for (let i = 0; i < gradient.length; i++) gradient[i] /= draws.length
    for (let i = size; i < 2 * size; i++) gradient[i] = gradient[i] * Math.exp(coordinates[i]) + 1
    return total / draws.length + fit.spread.logDeterminant
  }

  private eachBelowDiagonal(visit: (row: number, column: number, place: number) => void): void {
    if (!this.isFullRank) return
    for (let i = 1, place = 2 * this.size; i < this.size; i++)
      for (let j = 0; j < i; j++) visit(i, j, place++)
  }
}

/** The best normal law near `base`. Nothing if some draw of `base` has no density. */
const improved = (target: Target, base: NormalFit, isFullRank: boolean, rng: Rng): NormalFit | undefined => {
  const size = base.mean.length
  const draws = balancedDraws(size, Math.max(LEAST_PAIRS, isFullRank ? 2 * size : 0), rng)
  const bound = new EvidenceBound(target, base, draws, isFullRank)
  const start = footholdAt(bound, new Float64Array(bound.dimension))
  return start.height > -Infinity
    ? bound.fitAt(climb(bound, start, TOLERANCE, MAX_STEPS).top.point)
    : undefined
}

/** A fit with no correlations, and then one in the axes of the density's curvature at its mean, if that is better. */
export const variationalFit = (target: Target, rng: Rng): NormalFit | undefined => {
  const start = target.starts.reduce((a, b) => (target.valueAt(b) > target.valueAt(a) ? b : a))
  let first: NormalFit | undefined
  for (const scale of FIRST_SCALES)
    first ??= improved(target, { mean: start, spread: diagonal(start.map(() => scale)) }, false, rng)
  if (!first || start.length > MAX_CURVED) return first
  const { mean } = first
  const isFullRank = start.length <= MAX_FULL_RANK
  const curved = spreadAt(target, mean)
  const second =
    (curved && improved(target, { mean, spread: curved }, isFullRank, rng)) ??
    improved(target, first, isFullRank, rng)
  const fresh = Array.from({ length: JUDGING_DRAWS }, () => standardNormals(start.length, rng))
  const boundOf = (fit: NormalFit): number =>
    fresh.reduce((sum, z) => sum + target.valueAt(pointOf(fit, z)) / JUDGING_DRAWS, fit.spread.logDeterminant)
  return second && !(boundOf(first) > boundOf(second)) ? second : first
}
