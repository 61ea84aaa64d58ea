import type { ContinuousDistribution, Family, VectorDistribution } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { logGammaDensity } from '../../numeric/special/terms.js'
import { Gamma } from '../continuous/gamma.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { keepPositive } from '../core/continuous.js'
import { checkList, isPositive, positive } from '../core/parameters.js'
import { drawGamma, drawLogGamma } from '../draws/gamma.js'

/** A point is on the simplex if its entries sum to 1 within this. */
const SUM_TOLERANCE = 1e-8

/** A gamma draw of a smaller shape may underflow. */
const TINY_SHAPE = 0.1

/** Divides the parts by their total, in place. */
const toShares = (parts: number[]): number[] => {
  const total = parts.reduce((sum, part) => sum + part)
  for (let i = 0; i < parts.length; i++) parts[i] = keepPositive(parts[i] / total)
  return parts
}

class Dirichlet implements VectorDistribution {
  /** It keeps the array. */
  constructor(readonly params: ReadonlyArray<number>) {
    for (let i = 0; i < params.length; i++)
      if (typeof params[i] !== 'number' || !isPositive(params[i]))
        positive('dirichlet', `alphas[${i}]`, params[i])
  }

  get kind(): 'vector' {
    return 'vector'
  }

  get domain(): 'simplex' {
    return 'simplex'
  }

  get name(): string {
    return 'dirichlet'
  }

  get length(): number {
    return this.params.length
  }

  draw(rng: Rng): ReadonlyArray<number> {
    const parts = this.params.some((alpha) => alpha < TINY_SHAPE)
      ? this.drawInLogs(rng)
      : this.params.map((alpha) => drawGamma(rng, alpha))
    return toShares(parts)
  }

  drawFrom(drawPart: (law: ContinuousDistribution) => number): ReadonlyArray<number> | undefined {
    if (this.params.some((alpha) => alpha < TINY_SHAPE)) return undefined
    return toShares(this.params.map((alpha) => drawPart(new Gamma(alpha, 1))))
  }

  /** Gammas divided by the largest, which for tiny shapes would all underflow. */
  private drawInLogs(rng: Rng): number[] {
    const logs = this.params.map((alpha) => drawLogGamma(rng, alpha))
    const largest = logs.reduce((most, log) => Math.max(most, log))
    return logs.map((log) => Math.exp(log - largest))
  }

  // Independent gammas, given that their sum is its own mean. Large alphas do not cancel in this form.
  logDensity(x: ReadonlyArray<number>): number {
    const { params, length } = this
    if ((x as ReadonlyArray<number> | null)?.length !== length) return -Infinity
    let total = 0
    let sum = 0
    for (let i = 0; i < length; i++) {
      total += params[i]
      sum += x[i] >= 0 ? x[i] : NaN
    }
    if (!(Math.abs(sum - 1) <= SUM_TOLERANCE)) return -Infinity
    const scale = Math.max(total, 1)
    let log = (length - 1) * Math.log(scale) - logGammaDensity(total, scale)
    for (let i = 0; i < length; i++) log += logGammaDensity(params[i], scale * x[i])
    // One entry at a zero of the density and another at a pole.
    return Number.isNaN(log) ? -Infinity : log
  }
}

const family: Family<ReadonlyArray<number>> = {
  name: 'dirichlet',
  make: (params) => new Dirichlet(params.slice()),
  formula: {
    margins: (_, alphas) => alphas,
    support: (f, x: ReadonlyArray<Real>) => [
      ...x,
      f.sub(SUM_TOLERANCE, f.abs(x.reduce((rest, part) => f.sub(rest, part), 1)))
    ],
    logDensity: (f, x: ReadonlyArray<Real>, alphas) =>
      alphas.reduce(
        (sum, alpha, i) => f.add(sum, f.sub(f.timesLog(f.sub(alpha, 1), x[i]), f.logGamma(alpha))),
        f.logGamma(alphas.reduce((sum, alpha) => f.add(sum, alpha)))
      )
  }
}

/** Probabilities that sum to 1, with means in the proportions of `alphas`. There are at least two. */
export const dirichlet = (alphas: ReadonlyArray<Real>): Measure<ReadonlyArray<number>> => {
  checkList('dirichlet', 'alphas', alphas, 2)
  return alphas.some(isUnknown)
    ? dependent(family, alphas)
    : primitive(new Dirichlet([...alphas] as number[]), family)
}
