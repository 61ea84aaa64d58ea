// Linear algebra on lists of vectors.

/** Vectors of one length. */
export type Rows = ReadonlyArray<Float64Array>

const MAX_SWEEPS = 30
const ORTHOGONAL = 1e-4
/** A vector that keeps less than this share of its length is a combination of the earlier ones. */
const DEPENDENT = 1e-7

/** Vectors of zeros in one block of memory, which is far quicker to get than one for each. */
export const zeroRows = (count: number, length: number): Float64Array[] => {
  const block = new Float64Array(count * length)
  const rows: Float64Array[] = []
  for (let i = 0; i < count; i++) rows.push(block.subarray(i * length, (i + 1) * length))
  return rows
}

/** Over the length of `a`. Four sums let the processor work on four additions at once. */
export const dot = (a: Float64Array, b: Float64Array): number => {
  let first = 0
  let second = 0
  let third = 0
  let fourth = 0
  let i = 0
  for (const end = a.length - 3; i < end; i += 4) {
    first += a[i] * b[i]
    second += a[i + 1] * b[i + 1]
    third += a[i + 2] * b[i + 2]
    fourth += a[i + 3] * b[i + 3]
  }
  for (; i < a.length; i++) first += a[i] * b[i]
  return first + second + (third + fourth)
}

/** Adds `times` × `row` to `out`. */
export const addMultiple = (out: Float64Array, times: number, row: Float64Array): void => {
  for (let i = 0; i < row.length; i++) out[i] += times * row[i]
}

/** Adds each row, times its weight, to `out`. Taking four at once saves most of the reads and writes of `out`. */
export const addCombination = (out: Float64Array, weights: Float64Array, rows: Rows): void => {
  let k = 0
  for (; k + 3 < rows.length; k += 4) {
    const a = rows[k]
    const b = rows[k + 1]
    const c = rows[k + 2]
    const d = rows[k + 3]
    const ofA = weights[k]
    const ofB = weights[k + 1]
    const ofC = weights[k + 2]
    const ofD = weights[k + 3]
    for (let i = 0; i < a.length; i++) out[i] += ofA * a[i] + ofB * b[i] + (ofC * c[i] + ofD * d[i])
  }
  for (; k < rows.length; k++) addMultiple(out, weights[k], rows[k])
}

/** Writes the product of each row with `vector` to `out`. Taking four at once saves most of the reads of `vector`. */
export const project = (rows: Rows, vector: Float64Array, out: Float64Array): void => {
  let k = 0
  for (; k + 3 < rows.length; k += 4) {
    const a = rows[k]
    const b = rows[k + 1]
    const c = rows[k + 2]
    const d = rows[k + 3]
    let onA = 0
    let onB = 0
    let onC = 0
    let onD = 0
    for (let i = 0; i < a.length; i++) {
      const x = vector[i]
      onA += a[i] * x
      onB += b[i] * x
      onC += c[i] * x
      onD += d[i] * x
    }
    out[k] = onA
    out[k + 1] = onB
    out[k + 2] = onC
    out[k + 3] = onD
  }
  for (; k < rows.length; k++) out[k] = dot(rows[k], vector)
}

/** The product of each of `left` with each of `right`: a row for each of `left`. */
export const products = (left: Rows, right: Rows): Float64Array[] => {
  const result = zeroRows(left.length, right.length)
  for (let i = 0; i < left.length; i++) project(right, left[i], result[i])
  return result
}

/** The combination of `rows` by each list of weights. */
export const combinations = (weights: Rows, rows: Rows): Float64Array[] => {
  const result = zeroRows(weights.length, rows.at(0)?.length ?? 0)
  for (let i = 0; i < weights.length; i++) addCombination(result[i], weights[i], rows)
  return result
}

export const scale = (row: Float64Array, factor: number): Float64Array => {
  for (let i = 0; i < row.length; i++) row[i] *= factor
  return row
}

/** An orthonormal basis for the span of the rows, which it overwrites. */
export const orthonormalBasis = (rows: Rows): Float64Array[] => {
  const basis: Float64Array[] = []
  for (const row of rows) {
    const before = Math.sqrt(dot(row, row))
    let length = Infinity
    // One pass leaves errors that are large beside a small remainder.
    for (let last = before, pass = 0; pass < 2; pass++, last = length) {
      for (const unit of basis) addMultiple(row, -dot(row, unit), unit)
      length = Math.sqrt(dot(row, row))
      if (length > last / 100) break
    }
    if (length > DEPENDENT * before) basis.push(scale(row, 1 / length))
  }
  return basis
}

const rotate = (x: Float64Array, y: Float64Array, cos: number, sin: number): void => {
  for (let k = 0; k < x.length; k++) {
    const old = x[k]
    x[k] = cos * old - sin * y[k]
    y[k] = sin * old + cos * y[k]
  }
}

/**
 * Turns the rows of F, by Jacobi's rotations, until they are nearly orthogonal. FᵀF stays as it is, so they become its
 * eigenvectors, and their squared lengths its eigenvalues.
 */
export const makeOrthogonal = (rows: Rows): void => {
  const squares = Float64Array.from(rows, (row) => dot(row, row))
  for (let sweep = 0, rotated = true; rotated && sweep < MAX_SWEEPS; sweep++) {
    rotated = false
    for (let i = 0; i < rows.length; i++)
      for (let j = 0; j < i; j++) {
        const cross = dot(rows[i], rows[j])
        if (!(cross * cross > ORTHOGONAL ** 2 * squares[i] * squares[j])) continue
        const half = (squares[j] - squares[i]) / (2 * cross)
        const tan = (half < 0 ? -1 : 1) / (Math.abs(half) + Math.sqrt(1 + half * half))
        const cos = 1 / Math.sqrt(1 + tan * tan)
        rotate(rows[i], rows[j], cos, tan * cos)
        squares[i] -= tan * cross
        squares[j] += tan * cross
        rotated = true
      }
  }
}
