// A lower triangle of Reals, stored row after row.
import type { Real } from './unknown.js'

type Arithmetic = Record<'sub' | 'mul' | 'div', (a: Real, b: Real) => Real>

/** The number of rows of a triangle with so many entries. */
export const sideOf = (entries: number): number => Math.floor(Math.sqrt(2 * entries))

/** The square matrix with this lower triangle, and zeros above it. */
export const rowsOf = (lower: ReadonlyArray<Real>): Real[][] => {
  const length = sideOf(lower.length)
  return Array.from({ length }, (_, i) =>
    Array.from({ length }, (_, j) => (j <= i ? lower[(i * (i + 1)) / 2 + j] : 0))
  )
}

/** Cholesky's factor, entry by entry. `root` takes the square root of what is left on the diagonal. */
export const factorRows = (
  lower: ReadonlyArray<Real>,
  arithmetic: Arithmetic,
  root: (variance: Real, row: number) => Real
): Real[] => {
  const factor: Real[] = []
  for (let i = 0, row = 0; row < lower.length; row += ++i)
    for (let j = 0, other = 0; j <= i; other += ++j) {
      let rest = lower[row + j]
      for (let k = 0; k < j; k++)
        rest = arithmetic.sub(rest, arithmetic.mul(factor[row + k], factor[other + k]))
      factor.push(j === i ? root(rest, i) : arithmetic.div(rest, factor[other + j]))
    }
  return factor
}
