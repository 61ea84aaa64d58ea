/** The entry of a matrix in row i and column j. */
export type Entries = (i: number, j: number) => number

/** The lower triangle L with L Lᵀ = the matrix, row after row, if it is clearly positive definite. */
export const cholesky = (at: Entries, size: number): number[] | undefined => {
  const factor: number[] = []
  for (let i = 0, row = 0; i < size; row += ++i)
    for (let j = 0, other = 0; j <= i; other += ++j) {
      let rest = at(i, j)
      for (let k = 0; k < j; k++) rest -= factor[row + k] * factor[other + k]
      if (j === i && !(rest > Number.EPSILON * size * Math.abs(at(i, i)))) return undefined
      factor.push(j === i ? Math.sqrt(rest) : rest / factor[other + j])
    }
  return factor
}
