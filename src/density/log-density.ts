/** A log density on all of space, up to a constant. */
export interface LogDensity {
  readonly dimension: number
  /** It is NaN where the program is in error. Where it is finite, the gradient is written. */
  evaluate(point: Float64Array, gradient: Float64Array): number
}
