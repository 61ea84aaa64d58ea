import { multivariateNormal } from '../distributions/index.js'
import { checkList } from '../distributions/core/parameters.js'
import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { law } from '../exact/index.js'
import { unwrapped } from '../machine/machine.js'
import { asPrimitive } from '../machine/truncation.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import { map } from '../measure/monad.js'
import type { Real } from '../measure/unknown.js'
import { normalTail } from '../numeric/special/normal.js'

const NAME = 'gaussianCopula'
const BELOW_ONE = 1 - Number.EPSILON / 2
const ROUNDING = 1e-9

type Matrix = ReadonlyArray<ReadonlyArray<number>>

/** The function that takes a standard normal number to the same quantile of `marginal`. */
const carrierTo = (marginal: Measure<Real>): ((z: number) => number) => {
  const tailOf = (z: number): number => Math.max(normalTail(Math.abs(z)), Number.MIN_VALUE)
  const inner = unwrapped(nodeOf(marginal, NAME))
  const node = inner.kind === 'truncate' ? asPrimitive(inner) : inner
  const family = node?.kind === 'primitive' ? node.distribution : undefined
  if (family?.kind === 'continuous' || family?.kind === 'integer')
    return (z) => (z > 0 ? family.upperQuantile(tailOf(z)) : family.quantile(tailOf(z)))
  const solved = law(marginal)
  if (solved.kind === 'unknown')
    throw invalid(
      NAME,
      'a marginal',
      marginal,
      'a measure whose law can be written down. Draw first, and map afterwards'
    )
  return (z) => solved.quantile(z > 0 ? Math.min(1 - tailOf(z), BELOW_ONE) : tailOf(z))
}

const normalsWith = (correlation: Matrix, size: number): Measure<ReadonlyArray<number>> => {
  const isRow = (row: unknown, i: number): boolean =>
    Array.isArray(row) && row.length === size && Math.abs((row[i] as number) - 1) <= ROUNDING
  if (!Array.isArray(correlation) || correlation.length !== size || !correlation.every(isRow))
    throw invalid(
      NAME,
      'correlation',
      correlation,
      `a number, or a ${size} by ${size} matrix with 1 on its diagonal`
    )
  try {
    return multivariateNormal(new Array<number>(size).fill(0), correlation)
  } catch (error) {
    if (!(error instanceof GiryError)) throw error
    throw new GiryError(error.code, `${NAME}: no variables can have these correlations. ${error.message}`)
  }
}

/**
 * One draw from each of `marginals`, which rise and fall together as normal variables with this `correlation` would.
 * That is a matrix, or one number for every pair.
 * @example
 * const [[cost, delay]] = M.sample(M.gaussianCopula(1, [M.uniform(0, 1), M.uniform(0, 10)]), { n: 1, seed: 1 })
 * assert.equal((delay / cost).toFixed(6), '10.000000')
 */
export const gaussianCopula = (
  correlation: number | ReadonlyArray<ReadonlyArray<number>>,
  marginals: ReadonlyArray<Measure<Real>>
): Measure<ReadonlyArray<number>> => {
  checkList(NAME, 'marginals', marginals)
  const carriers = marginals.map(carrierTo)
  const matrix =
    typeof correlation === 'number'
      ? marginals.map((_, i) => marginals.map((__, j) => (i === j ? 1 : correlation)))
      : correlation
  return map((normals: ReadonlyArray<number>) => normals.map((z, i) => carriers[i](z)))(
    normalsWith(matrix, marginals.length)
  )
}
