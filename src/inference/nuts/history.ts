import { fitMetric } from './fit.js'
import type { Metric } from './metric.js'
import type { State } from './trajectory.js'

/** The draws that are kept: at most the first number, and fewer if they would hold more numbers than the last. */
const MOST_DRAWS = 400
const LEAST_DRAWS = 64
const MOST_NUMBERS = 4_000_000
/** The share of the draws so far, from the start, that a fit leaves out. */
const FORGOTTEN_SHARE = 0.4

interface Draw {
  readonly time: number
  readonly point: Float64Array
  readonly gradient: Float64Array
}

/** The draws of a warm-up with their gradients, thinned evenly when they are many. */
export class History {
  private draws: Draw[] = []
  private time: number = 0
  private stride: number = 1

  add({ point, gradient }: State): void {
    if (++this.time % this.stride !== 0) return
    this.draws.push({ time: this.time, point: point.slice(), gradient: gradient.slice() })
    if (this.draws.length <= Math.min(MOST_DRAWS, Math.max(LEAST_DRAWS, MOST_NUMBERS / point.length))) return
    this.stride *= 2
    this.draws = this.draws.filter(({ time }) => time % this.stride === 0)
  }

  /** The metric that fits the later draws. */
  metric(previous: Metric): Metric {
    this.draws = this.draws.filter(({ time }) => time > FORGOTTEN_SHARE * this.time)
    return fitMetric(
      this.draws.map(({ point }) => point),
      this.draws.map(({ gradient }) => gradient),
      previous
    )
  }

  /** The mean square of the gradients for each dimension, under a metric. For a normal posterior's own it is 1. */
  steepness(metric: Metric): number {
    const { weights, scales } = metric
    const force = new Float64Array(weights.length)
    let total = 0
    for (const { gradient } of this.draws) {
      metric.force(gradient, force)
      for (let i = 0; i < force.length; i++) total += weights[i] * force[i] * force[i]
    }
    return total / (this.draws.length * scales.length)
  }
}
