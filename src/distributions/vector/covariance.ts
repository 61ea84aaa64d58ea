import { GiryError } from '../../errors/giry-error.js'
import type { Entries } from '../../numeric/matrices.js'

/** Entries may be off by this share of the two standard deviations' product: rounding. */
const TOLERANCE = 1e-9

/** The error for a covariance, which is too large to show. */
export const badCovariance = (size: number, problem: string): GiryError =>
  new GiryError('invalid-parameter', `multivariateNormal: the ${size} by ${size} covariance ${problem}`)

export const checkSymmetry = (at: Entries, size: number): void => {
  for (let i = 0; i < size; i++)
    for (let j = 0; j < i; j++)
      if (Math.abs(at(i, j) - at(j, i)) > TOLERANCE * Math.sqrt(at(i, i) * at(j, j)))
        throw badCovariance(
          size,
          `has ${at(i, j)} at [${i}][${j}] and ${at(j, i)} at [${j}][${i}], but must be symmetric.`
        )
}

const indefinite = (size: number, index: number): GiryError =>
  badCovariance(
    size,
    `gives a negative variance to a direction that involves coordinate ${index}, but must be positive definite ` +
      'or semi-definite. If its entries were rounded, add a small number to its diagonal.'
  )

/**
 * Columns whose outer products sum to a covariance that is singular, or so nearly that rounding hides the
 * difference. This is Cholesky's method with the largest remaining variance first, which keeps it stable. It works
 * on the correlations, so that the units of a coordinate do not matter.
 */
export const singularFactor = (at: Entries, size: number): number[][] => {
  const sds = Array.from({ length: size }, (_, i) => Math.sqrt(at(i, i)))
  const rest = sds.map((a, i) => sds.map((b, j) => (at(i, j) === 0 ? 0 : at(i, j) / a / b)))
  const columns: number[][] = []
  while (columns.length < size) {
    const pivot = rest.reduce((best, row, i) => (row[i] > rest[best][best] ? i : best), 0)
    const variance = rest[pivot][pivot]
    if (!(variance > 4 * size * Number.EPSILON)) break
    const column = rest[pivot].map((entry) => entry / Math.sqrt(variance))
    for (let i = 0; i < size; i++) for (let j = 0; j < size; j++) rest[i][j] -= column[i] * column[j]
    columns.push(column.map((entry, i) => entry * sds[i]))
  }
  const unexplained = rest.findIndex((row) => !row.every((entry) => Math.abs(entry) <= TOLERANCE))
  if (unexplained >= 0) throw indefinite(size, unexplained)
  return columns
}
