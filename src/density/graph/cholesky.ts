import type { Routine } from './routine.js'

const rowStart = (row: number): number => (row * (row + 1)) >> 1

/** Writes the entries of row i from column `from` on, given those before them and the rows above. */
const finishRow = (matrix: Float64Array, factor: Float64Array, i: number, from: number): void => {
  const row = rowStart(i)
  for (let j = from; j <= i; j++) {
    const other = rowStart(j)
    let rest = matrix[row + j]
    for (let k = 0; k < j; k++) rest -= factor[row + k] * factor[other + k]
    factor[row + j] = j < i ? rest / factor[other + j] : rest > 0 ? Math.sqrt(rest) : NaN
  }
}

/** Four rows at a time, so that each entry above them is read once for four products. */
const factorise = (size: number, matrix: Float64Array, factor: Float64Array): void => {
  const spare = size % 4
  for (let i = 0; i < spare; i++) finishRow(matrix, factor, i, 0)
  for (let i = spare; i < size; i += 4) {
    const [a, b, c, d] = [rowStart(i), rowStart(i + 1), rowStart(i + 2), rowStart(i + 3)]
    for (let j = 0, other = 0; j < i; other += ++j) {
      let restA = matrix[a + j]
      let restB = matrix[b + j]
      let restC = matrix[c + j]
      let restD = matrix[d + j]
      for (let k = 0; k < j; k++) {
        const entry = factor[(other + k) | 0]
        restA -= factor[(a + k) | 0] * entry
        restB -= factor[(b + k) | 0] * entry
        restC -= factor[(c + k) | 0] * entry
        restD -= factor[(d + k) | 0] * entry
      }
      const inverse = 1 / factor[other + j]
      factor[a + j] = restA * inverse
      factor[b + j] = restB * inverse
      factor[c + j] = restC * inverse
      factor[d + j] = restD * inverse
    }
    for (let row = i; row < i + 4; row++) finishRow(matrix, factor, row, i)
  }
}

/** The reverse of `finishRow`. */
const unwindRow = (
  factor: Float64Array,
  by: Float64Array,
  byMatrix: Float64Array,
  i: number,
  from: number
): void => {
  const row = rowStart(i)
  for (let j = i; j >= from; j--) {
    const other = rowStart(j)
    const share = by[row + j] / (j < i ? factor[other + j] : 2 * factor[row + j])
    byMatrix[row + j] = share
    if (j < i) by[other + j] -= share * factor[row + j]
    for (let k = 0; k < j; k++) {
      by[row + k] -= share * factor[other + k]
      by[other + k] -= share * factor[row + k]
    }
  }
}

/** The reverse of `factorise`. `by` holds the derivatives by the factor. */
const unwind = (size: number, factor: Float64Array, by: Float64Array, byMatrix: Float64Array): void => {
  let i = size - 4
  for (; i >= 0; i -= 4) {
    for (let row = i + 3; row >= i; row--) unwindRow(factor, by, byMatrix, row, i)
    const [a, b, c, d] = [rowStart(i), rowStart(i + 1), rowStart(i + 2), rowStart(i + 3)]
    for (let j = i - 1; j >= 0; j--) {
      const other = rowStart(j)
      const inverse = 1 / factor[other + j]
      const shareA = (byMatrix[a + j] = by[a + j] * inverse)
      const shareB = (byMatrix[b + j] = by[b + j] * inverse)
      const shareC = (byMatrix[c + j] = by[c + j] * inverse)
      const shareD = (byMatrix[d + j] = by[d + j] * inverse)
      for (let k = 0; k <= j; k++) {
        const entry = factor[(other + k) | 0]
        by[(a + k) | 0] -= shareA * entry
        by[(b + k) | 0] -= shareB * entry
        by[(c + k) | 0] -= shareC * entry
        by[(d + k) | 0] -= shareD * entry
        by[(other + k) | 0] -=
          shareA * factor[(a + k) | 0] +
          shareB * factor[(b + k) | 0] +
          (shareC * factor[(c + k) | 0] + shareD * factor[(d + k) | 0])
      }
    }
  }
  for (let row = i + 3; row >= 0; row--) unwindRow(factor, by, byMatrix, row, 0)
}

/** Cholesky's factor of a matrix with so many rows. Both are lower triangles, row after row. */
export const choleskyRoutine = (size: number): Routine => ({
  results: rowStart(size),
  forward: (matrix, factor) => factorise(size, matrix, factor),
  backward: (_, factor, byFactor, byMatrix) => unwind(size, factor, byFactor, byMatrix)
})
