import { wholeNumber } from '../../errors/checks.js'
import type { Algebra } from '../../measure/algebra.js'
import type { Distribution, Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { cholesky } from '../../numeric/matrices.js'
import type { Rng } from '../../numeric/random.js'
import { logBeta } from '../../numeric/special/gamma.js'
import { sigmoid } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { positive } from '../core/parameters.js'
import { logBetaOf } from '../core/tails.js'
import { drawLogGamma } from '../draws/gamma.js'

type Rows<A> = ReadonlyArray<ReadonlyArray<A>>
type Arithmetic = Pick<Algebra, 'add' | 'mul' | 'sqrt'>

const MAX_DIMENSION = 1000
/** A correlation matrix may be this far from symmetric, and its diagonal from 1. */
const TOLERANCE = 1e-8

const PLAIN: Arithmetic = {
  add: (a, b) => (a as number) + (b as number),
  mul: (a, b) => (a as number) * (b as number),
  sqrt: (x) => Math.sqrt(x as number)
}

/**
 * The correlation matrix with these partial correlations (Lewandowski, Kurowicka and Joe, 2009). `partial` is asked
 * for those of each row in turn, and gives z with 1 − z².
 */
export const correlationsFrom = (
  f: Arithmetic,
  size: number,
  partial: (column: number) => readonly [z: Real, rest: Real]
): Real[][] => {
  const factor = Array.from({ length: size }, (_, i) => {
    let length: Real = 1
    const row = Array.from({ length: i }, (_, j) => {
      const [z, rest] = partial(j)
      const entry = f.mul(z, length)
      length = f.mul(length, f.sqrt(rest))
      return entry
    })
    return [...row, length]
  })
  const rows = factor.map(() => new Array<Real>(size).fill(1))
  for (let i = 0; i < size; i++)
    for (let j = 0; j < i; j++)
      rows[i][j] = rows[j][i] = factor[j].reduce((sum, entry, k) => f.add(sum, f.mul(entry, factor[i][k])), 0)
  return rows
}

/** The partial correlations of a column are beta laws on (−1, 1), whose two shapes are eta plus this. */
const extraShape = (size: number, column: number): number => (size - 2 - column) / 2

class Lkj {
  readonly kind: 'vector' = 'vector' as const
  readonly domain: 'correlation' = 'correlation' as const
  readonly name: string = 'lkj'

  constructor(
    readonly length: number,
    private readonly eta: number
  ) {
    positive('lkj', 'eta', eta)
  }

  get params(): ReadonlyArray<number> {
    return [this.length, this.eta]
  }

  draw(rng: Rng): Rows<number> {
    return correlationsFrom(PLAIN, this.length, (column) => {
      const shape = this.eta + extraShape(this.length, column)
      const logOdds = drawLogGamma(rng, shape) - drawLogGamma(rng, shape)
      return [Math.tanh(logOdds / 2), 4 * sigmoid(logOdds) * sigmoid(-logOdds)]
    }) as number[][]
  }

  logDensity(x: Rows<number>): number {
    const { length, eta } = this
    const isSquare = x.every((row) => Array.isArray(row) && row.length === length)
    const fits = (entry: number, i: number, j: number): boolean =>
      typeof entry === 'number' && Math.abs(entry - (i === j ? 1 : x[j][i])) <= TOLERANCE
    if (!isSquare || !x.every((row, i) => row.every((entry, j) => fits(entry, i, j)))) return -Infinity
    const factor = cholesky((i, j) => x[i][j], length)
    if (factor === undefined) return -Infinity
    let log = 0
    for (let i = 0; i < length; i++) {
      const shape = eta + extraShape(length, i)
      log += 2 * (eta - 1) * Math.log(factor[(i * (i + 3)) / 2])
      if (i < length - 1) log -= (length - 1 - i) * ((2 * shape - 1) * Math.LN2 + logBeta(shape, shape))
    }
    return log
  }
}

const family: Family<Rows<number>> = {
  name: 'lkj',
  make: (params) => new Lkj(params[0], params[1]) as unknown as Distribution<Rows<number>>,
  formula: {
    margins: (_, params) => params,
    support: (f, x: Rows<Real>) =>
      x.flatMap((row, i) =>
        row.map((entry, j) => f.sub(TOLERANCE, f.abs(f.sub(entry, i === j ? 1 : x[j][i]))))
      ),
    logDensity(f, x: Rows<Real>, [, eta]) {
      const factor = eta === 1 ? [] : f.cholesky(x.flatMap((row, i) => row.slice(0, i + 1)))
      return x.reduce<Real>((log, _, i) => {
        const shape = f.add(eta, extraShape(x.length, i))
        const power = f.timesLog(f.mul(2, f.sub(eta, 1)), factor[(i * (i + 3)) / 2])
        if (i === x.length - 1) return f.add(log, power)
        const volume = f.add(f.mul(f.sub(f.mul(2, shape), 1), Math.LN2), logBetaOf(f, shape, shape))
        return f.sum(log, power, f.mul(i + 1 - x.length, volume))
      }, 0)
    }
  }
}

/**
 * A correlation matrix, as its rows, with a density in proportion to its determinant to the power eta − 1. An `eta`
 * of 1 makes all such matrices equally likely, and a greater one favours weak correlations.
 */
export const lkj = (dimension: number, eta: Real): Measure<ReadonlyArray<ReadonlyArray<number>>> => {
  wholeNumber('lkj', 'dimension', dimension, 2, MAX_DIMENSION)
  return isUnknown(eta)
    ? dependent(family, [dimension, eta])
    : primitive(family.make([dimension, eta]), family)
}
