import { drawNormal } from '../../distributions/draws/normal.js'
import type { Rng } from '../../numeric/random.js'
import { addCombination, project, type Rows } from '../../numeric/rows.js'

/** The most directions that a metric corrects. */
export const MAX_RANK = 48

/** Orthonormal directions, and the variance of the posterior along each once the axes are scaled. */
export interface Correction {
  readonly directions: Rows
  readonly variances: ReadonlyArray<number>
}

export const NO_CORRECTION: Correction = { directions: [], variances: [] }

/**
 * The inverse mass matrix S (I + Σ (λ − 1) u uᵀ) S: a scale for each axis, and a variance λ along a few directions u.
 * A momentum is held as S p, followed by its part along each direction. Kinetic energy is then a weighted sum of squares.
 */
export class Metric {
  /** Of each entry of a momentum. */
  readonly weights: Float64Array
  private readonly directions: Rows
  private readonly along: Float64Array
  private readonly velocity: Float64Array

  constructor(
    readonly scales: Float64Array,
    readonly correction: Correction = NO_CORRECTION
  ) {
    const { directions, variances } = correction
    this.directions = directions
    this.along = new Float64Array(directions.length)
    this.velocity = new Float64Array(scales.length)
    this.weights = new Float64Array(scales.length + directions.length).fill(1)
    variances.forEach((variance, k) => (this.weights[scales.length + k] = variance - 1))
  }

  /** The standard deviation that it stands for on one axis. */
  spreadOn(axis: number): number {
    const { directions, variances } = this.correction
    let variance = 1
    for (let k = 0; k < directions.length; k++) variance += (variances[k] - 1) * directions[k][axis] ** 2
    return this.scales[axis] * Math.sqrt(variance)
  }

  /** Writes a fresh momentum, and returns its kinetic energy. */
  draw(rng: Rng, momentum: Float64Array): number {
    const { directions, along } = this
    const size = this.scales.length
    let squares = 0
    for (let i = 0; i < size; i++) {
      const z = drawNormal(rng)
      momentum[i] = z
      squares += z * z
    }
    project(directions, momentum, along)
    for (let k = 0; k < along.length; k++) {
      momentum[size + k] = along[k] / Math.sqrt(this.correction.variances[k])
      along[k] = momentum[size + k] - along[k]
    }
    addCombination(momentum, along, directions)
    return squares / 2
  }

  /** Writes how fast a gradient changes the momentum. */
  force(gradient: Float64Array, force: Float64Array): void {
    const { scales, along } = this
    const size = scales.length
    for (let i = 0; i < size; i++) force[i] = scales[i] * gradient[i]
    project(this.directions, force, along)
    for (let k = 0; k < along.length; k++) force[size + k] = along[k]
  }

  /** Moves `point` for a time `step`, at the momentum that `force` leaves after half that time. */
  drift(point: Float64Array, momentum: Float64Array, force: Float64Array, step: number): void {
    const { scales, weights, along, velocity } = this
    const size = scales.length
    const half = step / 2
    if (along.length === 0) {
      for (let i = 0; i < size; i++) point[i] += step * scales[i] * (momentum[i] + half * force[i])
      return
    }
    for (let i = 0; i < size; i++) velocity[i] = momentum[i] + half * force[i]
    for (let k = 0; k < along.length; k++)
      along[k] = weights[size + k] * (momentum[size + k] + half * force[size + k])
    addCombination(velocity, along, this.directions)
    for (let i = 0; i < size; i++) point[i] += step * scales[i] * velocity[i]
  }
}
