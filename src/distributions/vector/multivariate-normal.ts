import { invalid } from '../../errors/checks.js'
import type { Family, VectorDistribution } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { LOG_ROOT_TWO_PI } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { checkList } from '../core/parameters.js'
import { drawNormal } from '../draws/normal.js'

const NAME = 'multivariateNormal'

/** Mirrored entries may differ by this share of the two standard deviations' product: rounding. */
const SYMMETRY_TOLERANCE = 1e-9

const notCovariance = (params: ReadonlyArray<number>, size: number, rule: string): Error => {
  const rows = Array.from({ length: size }, (_, i) => params.slice(size * (i + 1), size * (i + 2)))
  return invalid(NAME, 'covariance', rows, rule)
}

/** The lower triangle L with L Lᵀ = covariance, row after row. It is also the test of the covariance. */
const cholesky = (params: ReadonlyArray<number>, size: number): number[] => {
  const at = (i: number, j: number): number => params[size * (i + 1) + j]
  const factor: number[] = []
  for (let i = 0, row = 0; i < size; row += ++i)
    for (let j = 0, other = 0; j <= i; other += ++j) {
      if (Math.abs(at(i, j) - at(j, i)) > SYMMETRY_TOLERANCE * Math.sqrt(at(i, i) * at(j, j)))
        throw notCovariance(params, size, 'symmetric')
      let rest = at(i, j)
      for (let k = 0; k < j; k++) rest -= factor[row + k] * factor[other + k]
      if (j === i && !(rest > Number.EPSILON * size * Math.abs(at(i, i))))
        throw notCovariance(params, size, 'positive definite')
      factor.push(j === i ? Math.sqrt(rest) : rest / factor[other + j])
    }
  return factor
}

const checkEntries = (params: ReadonlyArray<Real>, size: number): void => {
  const at = params.findIndex((param) => !Number.isFinite(param) && !isUnknown(param))
  if (at < 0) return
  const name = at < size ? `mean[${at}]` : `covariance[${Math.floor(at / size) - 1}][${at % size}]`
  throw invalid(NAME, name, params[at], 'a finite number')
}

class MultivariateNormal implements VectorDistribution {
  readonly length: number
  private readonly factor: ReadonlyArray<number>
  private logPeak: number | undefined = undefined

  /** It keeps the array, which holds the mean and then the rows of the covariance. */
  constructor(readonly params: ReadonlyArray<number>) {
    this.length = Math.floor(Math.sqrt(params.length))
    checkEntries(params, this.length)
    this.factor = cholesky(params, this.length)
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
    const { factor, length, params } = this
    const x: number[] = []
    for (let i = 0; i < length; i++) x.push(drawNormal(rng))
    for (let i = length - 1; i >= 0; i--) {
      let sum = 0
      for (let k = 0, row = (i * (i + 1)) / 2; k <= i; k++) sum += factor[row + k] * x[k]
      x[i] = params[i] + sum
    }
    return x
  }

  logDensity(x: ReadonlyArray<number>): number {
    const { factor, length, params } = this
    if ((x as ReadonlyArray<number> | null)?.length !== length) return -Infinity
    const z: number[] = []
    let squares = 0
    for (let i = 0, row = 0; i < length; row += ++i) {
      let rest = x[i] - params[i]
      for (let k = 0; k < i; k++) rest -= factor[row + k] * z[k]
      z.push(rest / factor[row + i])
      squares += z[i] * z[i]
    }
    return squares < Infinity ? (this.logPeak ??= this.peak()) - squares / 2 : -Infinity
  }

  private peak(): number {
    let log = -this.length * LOG_ROOT_TWO_PI
    for (let i = 0; i < this.length; i++) log -= Math.log(this.factor[(i * (i + 3)) / 2])
    return log
  }
}

const family: Family<ReadonlyArray<number>> = {
  name: NAME,
  make: (params) => new MultivariateNormal(params.slice())
}

/** The normal law on vectors. `covariance` is a symmetric, positive definite matrix, given as its rows. */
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
      throw invalid(NAME, 'covariance', covariance, `${size} by ${size}, to match the mean`)
    for (const entry of row) params.push(entry)
  }
  if (!params.some(isUnknown)) return primitive(new MultivariateNormal(params as number[]), family)
  checkEntries(params, size)
  return dependent(family, params, params.slice(size).some(isUnknown) ? null : () => 0)
}
