/** A dense metric is learned for at most this many dimensions. */
const MAX_DENSE = 40
/** Correlations that need more shrinking than this are mostly noise. */
const MAX_SHRINKAGE = 0.25

/** The lower Cholesky factor of a symmetric matrix, by rows, if it is positive definite. */
const cholesky = (matrix: Float64Array, size: number): Float64Array | undefined => {
  const factor = new Float64Array(size * size)
  for (let i = 0; i < size; i++)
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * size + j]
      for (let k = 0; k < j; k++) rest -= factor[i * size + k] * factor[j * size + k]
      if (i === j && !(rest > 0)) return undefined
      factor[i * size + j] = i === j ? Math.sqrt(rest) : rest / factor[j * size + j]
    }
  return factor
}

/** A square root of the inverse mass matrix: the scale of each axis, or a lower triangular `factor`. */
export class Metric {
  constructor(
    readonly scales: Float64Array,
    private readonly factor?: Float64Array
  ) {}

  /** Moves `point` for a time `step` at this momentum. */
  drift(point: Float64Array, momentum: Float64Array, step: number): void {
    const { scales, factor } = this
    const size = scales.length
    if (factor === undefined) for (let i = 0; i < size; i++) point[i] += step * scales[i] * momentum[i]
    else
      for (let i = 0; i < size; i++) {
        let velocity = 0
        for (let j = 0; j <= i; j++) velocity += factor[i * size + j] * momentum[j]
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
        for (let i = j; i < size; i++) force += factor[i * size + j] * gradient[i]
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
}

/** Learns a metric from a stretch of warm-up. */
export class Window {
  private readonly points: Spread
  private readonly gradients: Spread

  constructor(private readonly size: number) {
    this.points = new Spread(size, size > 1 && size <= MAX_DENSE)
    this.gradients = new Spread(size, false)
  }

  add(point: Float64Array, gradient: Float64Array): void {
    this.points.add(point)
    this.gradients.add(gradient)
  }

  /**
   * The spread of the points over that of the gradients gives a normal's scale from any few points, even
   * before the chain has settled.
   */
  metric(previous: Metric): Metric {
    const scales = previous.scales.map((old, i) => {
      const scale = (this.points.squares[i] / this.gradients.squares[i]) ** 0.25
      return scale > 0 && scale < Infinity ? scale : old
    })
    return new Metric(scales, this.denseFactor())
  }

  /** Shrinks the correlations by the share of them that is noise (Schäfer and Strimmer, 2005). */
  private denseFactor(): Float64Array | undefined {
    const { size } = this
    const { count, squares, products } = this.points
    if (products === undefined || count < 30 + 2 * size) return undefined
    let noise = 0
    let signal = 0
    let closest = 1
    for (let i = 0; i < size; i++)
      for (let j = 0; j < i; j++) {
        const squared = products[i * size + j] ** 2 / (squares[i] * squares[j])
        noise += (2 * (1 - squared) ** 2) / count
        signal += squared
        closest = Math.min(closest, 1 - squared)
      }
    if (!(noise / signal < MAX_SHRINKAGE)) return undefined
    // A correlation near 1 is the one that matters most, and is known the most precisely.
    const kept = 1 - Math.min(noise / signal, closest / 10)
    const covariance = products.map((product) => (kept * product) / count)
    for (let i = 0; i < size; i++) covariance[i * size + i] = squares[i] / count
    return cholesky(covariance, size)
  }
}
