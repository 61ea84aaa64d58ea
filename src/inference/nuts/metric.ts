import { cholesky, geometricQuotient, type Matrix, tabulate } from '../../numeric/matrices.js'

/** A dense metric is learned for at most this many dimensions. */
const MAX_DENSE = 40
/** Where no correlation is stronger than this, a diagonal metric is as good and costs less. */
const LEAST_CORRELATION = 0.3
/** Keeps the matrices invertible where the chain has not moved along some direction. */
const RIDGE = 1e-7

/** A square root of the inverse mass matrix: the scale of each axis, or a lower triangular `factor`. */
export class Metric {
  constructor(
    readonly scales: Float64Array,
    private readonly factor?: ReadonlyArray<number>
  ) {}

  /** Moves `point` for a time `step` at this momentum. */
  drift(point: Float64Array, momentum: Float64Array, step: number): void {
    const { scales, factor } = this
    const size = scales.length
    if (factor === undefined) for (let i = 0; i < size; i++) point[i] += step * scales[i] * momentum[i]
    else
      for (let i = 0, row = 0; i < size; row += ++i) {
        let velocity = 0
        for (let j = 0; j <= i; j++) velocity += factor[row + j] * momentum[j]
        point[i] += step * velocity
      }
  }

  /** Writes `momentum`, pushed by `gradient` for a time `step`, to `out`. */
  kick(momentum: Float64Array, gradient: Float64Array, step: number, out: Float64Array): void {
    const { scales, factor } = this
    const size = scales.length
    if (factor === undefined)
      for (let i = 0; i < size; i++) out[i] = momentum[i] + step * scales[i] * gradient[i]
    else
      for (let j = 0; j < size; j++) {
        let force = 0
        for (let i = j, row = (j * (j + 1)) / 2; i < size; row += ++i) force += factor[row + j] * gradient[i]
        out[j] = momentum[j] + step * force
      }
  }
}

/** Running sums of squared deviations, by Welford's method; with `dense`, of all products too. */
class Spread {
  count: number = 0
  readonly squares: Float64Array
  readonly products: Float64Array | undefined
  private readonly mean: Float64Array

  constructor(size: number, dense: boolean) {
    this.mean = new Float64Array(size)
    this.squares = new Float64Array(size)
    this.products = dense ? new Float64Array(size * size) : undefined
  }

  add(x: Float64Array): void {
    const { mean, squares, products } = this
    const share = 1 / ++this.count
    for (let i = x.length - 1; i >= 0; i--) {
      const gap = x[i] - mean[i]
      if (products)
        for (let j = 0; j < i; j++) products[i * x.length + j] += (1 - share) * gap * (x[j] - mean[j])
      squares[i] += (1 - share) * gap * gap
      mean[i] += share * gap
    }
  }

  /** The sums of products, with axis i stretched by `stretch(i)`. */
  matrix(stretch: (i: number) => number): Matrix {
    const { squares, products } = this
    return tabulate(squares.length, (i, j) => {
      const product =
        i === j
          ? squares[i] * (1 + RIDGE)
          : (products?.[Math.max(i, j) * squares.length + Math.min(i, j)] ?? 0)
      return product * stretch(i) * stretch(j)
    })
  }
}

/**
 * Learns a metric from a stretch of warm-up, by setting the spread of the points against that of the
 * gradients. For a normal posterior this is exact from any few points, even before the chain has settled.
 */
export class Window {
  private readonly points: Spread
  private readonly gradients: Spread

  constructor(private readonly size: number) {
    const dense = size > 1 && size <= MAX_DENSE
    this.points = new Spread(size, dense)
    this.gradients = new Spread(size, dense)
  }

  add(point: Float64Array, gradient: Float64Array): void {
    this.points.add(point)
    this.gradients.add(gradient)
  }

  metric(previous: Metric): Metric {
    const scales = previous.scales.map((old, i) => {
      const scale = (this.points.squares[i] / this.gradients.squares[i]) ** 0.25
      return scale > 0 && scale < Infinity ? scale : old
    })
    return new Metric(scales, this.denseFactor(scales))
  }

  private denseFactor(scales: Float64Array): number[] | undefined {
    const { size, points, gradients } = this
    if (points.products === undefined || points.count < 4 * size + 4) return undefined
    const covariance = geometricQuotient(
      points.matrix((i) => 1 / scales[i]),
      gradients.matrix((i) => scales[i])
    )
    const correlated = covariance.some((row, i) =>
      row.some((entry, j) => j < i && entry ** 2 > LEAST_CORRELATION ** 2 * row[i] * covariance[j][j])
    )
    return correlated ? cholesky((i, j) => covariance[i][j] * scales[i] * scales[j], size) : undefined
  }
}
