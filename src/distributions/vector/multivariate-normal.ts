import { invalid } from '../../errors/checks.js'
import type { ContinuousDistribution, Family, VectorDistribution } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { cholesky } from '../../numeric/matrices.js'
import type { Rng } from '../../numeric/random.js'
import { LOG_ROOT_TWO_PI } from '../../numeric/special/logs.js'
import { Normal } from '../continuous/normal.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { checkList } from '../core/parameters.js'
import { drawNormal } from '../draws/normal.js'
import { badCovariance, checkSymmetry, singularFactor } from './covariance.js'

const NAME = 'multivariateNormal'

const checkEntries = (params: ReadonlyArray<Real>, size: number): void => {
  const at = params.findIndex((param) => !Number.isFinite(param) && !isUnknown(param))
  if (at < 0) return
  const name = at < size ? `mean[${at}]` : `covariance[${Math.floor(at / size) - 1}][${at % size}]`
  throw invalid(NAME, name, params[at], 'a finite number')
}

class MultivariateNormal implements VectorDistribution {
  readonly length: number
  /** Cholesky's factor. A singular covariance has none, and has `columns` instead. */
  private readonly factor: ReadonlyArray<number> | undefined
  private readonly columns: ReadonlyArray<ReadonlyArray<number>>
  private logPeak: number | undefined = undefined

  /** It keeps the array, which holds the mean and then the rows of the covariance. */
  constructor(readonly params: ReadonlyArray<number>) {
    const size = (this.length = Math.floor(Math.sqrt(params.length)))
    const at = (i: number, j: number): number => params[size * (i + 1) + j]
    checkEntries(params, size)
    checkSymmetry(at, size)
    this.factor = cholesky(at, size)
    this.columns = this.factor ? [] : singularFactor(at, size)
  }

  get kind(): 'vector' {
    return 'vector'
  }

  get domain(): 'real' {
    return 'real'
  }

  get name(): string {
    return NAME
  }

  draw(rng: Rng): ReadonlyArray<number> {
    if (this.factor === undefined) return this.drawSingular(rng)
    const x: number[] = []
    for (let i = 0; i < this.length; i++) x.push(drawNormal(rng))
    return this.correlate(x, this.factor)
  }

  drawFrom(drawPart: (law: ContinuousDistribution) => number): ReadonlyArray<number> | undefined {
    const { factor, length } = this
    const standard = new Normal(0, 1)
    return (
      factor &&
      this.correlate(
        Array.from({ length }, () => drawPart(standard)),
        factor
      )
    )
  }

  asNormal(): { means: number[]; noise: number[][] } {
    const { factor, columns } = this
    const means = this.params.slice(0, this.length)
    const rowOf = (i: number): number[] =>
      factor ? factor.slice((i * (i + 1)) / 2, ((i + 1) * (i + 2)) / 2) : columns.map((column) => column[i])
    return { means, noise: means.map((_, i) => rowOf(i)) }
  }

  /** Turns standard normal numbers into a draw, in place. */
  private correlate(x: number[], factor: ArrayLike<number>): ReadonlyArray<number> {
    const { length, params } = this
    for (let i = length - 1; i >= 0; i--) {
      let sum = 0
      for (let k = 0, row = (i * (i + 1)) / 2; k <= i; k++) sum += factor[row + k] * x[k]
      x[i] = params[i] + sum
    }
    return x
  }

  logDensity(x: ReadonlyArray<number>): number {
    const { factor, length, params } = this
    if (factor === undefined)
      throw badCovariance(
        length,
        'is singular to within rounding, so it gives draws but has no density to observe or to infer with. Add a ' +
          'small number to its diagonal, such as a millionth of each variance, to make it positive definite.'
      )
    if ((x as ReadonlyArray<number> | null)?.length !== length) return -Infinity
    const z: number[] = []
    let squares = 0
    for (let i = 0, row = 0; i < length; row += ++i) {
      let rest = x[i] - params[i]
      for (let k = 0; k < i; k++) rest -= factor[row + k] * z[k]
      z.push(rest / factor[row + i])
      squares += z[i] * z[i]
    }
    return squares < Infinity ? (this.logPeak ??= this.peak(factor)) - squares / 2 : -Infinity
  }

  private drawSingular(rng: Rng): number[] {
    const x = this.params.slice(0, this.length)
    for (const column of this.columns) {
      const z = drawNormal(rng)
      for (let i = 0; i < x.length; i++) x[i] += z * column[i]
    }
    return x
  }

  private peak(factor: ReadonlyArray<number>): number {
    let log = -this.length * LOG_ROOT_TWO_PI
    for (let i = 0; i < this.length; i++) log -= Math.log(factor[(i * (i + 3)) / 2])
    return log
  }
}

const family: Family<ReadonlyArray<number>> = {
  name: NAME,
  normalMeans: (parameters) => Math.floor(Math.sqrt(parameters)),
  make: (params) => new MultivariateNormal(params.slice()),
  formula: {
    margins: () => [],
    logDensity(f, x: ReadonlyArray<Real>, params) {
      const size = x.length
      const factor = f.cholesky(x.flatMap((_, i) => params.slice(size * (i + 1), size * (i + 1) + i + 1)))
      const z: Real[] = []
      let log: Real = -size * LOG_ROOT_TWO_PI
      for (let i = 0, row = 0; i < size; row += ++i) {
        const rest = z.reduce(
          (left, earlier, k) => f.sub(left, f.mul(factor[row + k], earlier)),
          f.sub(x[i], params[i])
        )
        z.push(f.div(rest, factor[row + i]))
        log = f.sub(log, f.add(f.mul(0.5, f.square(z[i])), f.log(factor[row + i])))
      }
      return log
    }
  }
}

/**
 * The normal law on vectors. `covariance` is a symmetric, positive semi-definite matrix, given as its rows. A
 * singular one gives draws, but has no density.
 */
export const multivariateNormal = (
  mean: ReadonlyArray<Real>,
  covariance: ReadonlyArray<ReadonlyArray<Real>>
): Measure<ReadonlyArray<number>> => {
  checkList(NAME, 'mean', mean)
  checkList(NAME, 'covariance', covariance)
  const size = mean.length
  const params = [...mean]
  for (const row of covariance) {
    checkList(NAME, 'a row of covariance', row)
    if (row.length !== size || covariance.length !== size)
      throw invalid(
        NAME,
        'the shape of covariance',
        [covariance.length, row.length],
        `${size} by ${size}, to match the mean`
      )
    for (const entry of row) params.push(entry)
  }
  if (!params.some(isUnknown)) return primitive(new MultivariateNormal(params as number[]), family)
  checkEntries(params, size)
  return dependent(family, params, params.slice(size).some(isUnknown) ? null : () => 0)
}
