/** A small square matrix, by rows. */
export type Matrix = ReadonlyArray<Float64Array>

/** The entry of a matrix in row i and column j. */
export type Entries = (i: number, j: number) => number

const MAX_SWEEPS = 30

export const tabulate = (size: number, entry: Entries): Matrix =>
  Array.from({ length: size }, (_, i) => new Float64Array(size).map((_, j) => entry(i, j)))

const dot = (a: Float64Array, b: Float64Array): number => {
  let sum = 0
  for (let k = 0; k < a.length; k++) sum += a[k] * b[k]
  return sum
}

/** a b a, for symmetric matrices. */
const sandwich = (a: Matrix, b: Matrix): Matrix => {
  const half = tabulate(a.length, (i, j) => dot(a[i], b[j]))
  return tabulate(a.length, (i, j) => dot(half[i], a[j]))
}

const rotate = (x: Float64Array, y: Float64Array, cos: number, sin: number): void => {
  for (let k = 0; k < x.length; k++) {
    const old = x[k]
    x[k] = cos * old - sin * y[k]
    y[k] = sin * old + cos * y[k]
  }
}

/** The powers of a positive definite matrix. Jacobi rotations make its rows orthogonal: its eigenvectors. */
const powersOf = (matrix: Matrix): ((exponent: number) => Matrix) => {
  const rows = matrix.map((row) => row.slice())
  const vectors = tabulate(rows.length, (i, j) => Number(i === j))
  for (let sweep = 0, rotated = true; rotated && sweep < MAX_SWEEPS; sweep++) {
    rotated = false
    for (let i = 0; i < rows.length; i++)
      for (let j = 0; j < i; j++) {
        const [a, b, cross] = [dot(rows[i], rows[i]), dot(rows[j], rows[j]), dot(rows[i], rows[j])]
        if (!(Math.abs(cross) > 1e-10 * Math.sqrt(a * b))) continue
        const angle = Math.atan((2 * cross) / (b - a)) / 2
        for (const turned of [rows, vectors]) rotate(turned[i], turned[j], Math.cos(angle), Math.sin(angle))
        rotated = true
      }
  }
  return (exponent) => {
    const roots = rows.map((row) => dot(row, row) ** (exponent / 4))
    const scaled = tabulate(rows.length, (i, k) => vectors[k][i] * roots[k])
    return tabulate(rows.length, (i, j) => dot(scaled[i], scaled[j]))
  }
}

/** The positive definite x with x b x = a: the geometric mean of a and the inverse of b. */
export const geometricQuotient = (a: Matrix, b: Matrix): Matrix => {
  const power = powersOf(b)
  return sandwich(power(-0.5), powersOf(sandwich(power(0.5), a))(0.5))
}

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
