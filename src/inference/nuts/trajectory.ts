import { drawNormal } from '../../distributions/draws/normal.js'
import type { Rng } from '../../numeric/random.js'
import type { Tolerance } from '../tolerance.js'
import { Metric } from './metric.js'
import type { Target } from './target.js'

/** A trajectory doubles at most this many times. */
export const MAX_DEPTH = 10
/** An energy error above this is a divergence. */
const DIVERGENT = 1000
const ORIGIN = 2 ** MAX_DEPTH

/** A point with its log density and gradient. */
export class State {
  logDensity: number = 0
  readonly point: Float64Array
  readonly gradient: Float64Array

  constructor(size: number) {
    this.point = new Float64Array(size)
    this.gradient = new Float64Array(size)
  }

  copy(other: State): void {
    const { point, gradient } = this
    this.logDensity = other.logDensity
    for (let i = 0; i < point.length; i++) {
      point[i] = other.point[i]
      gradient[i] = other.gradient[i]
    }
  }
}

/**
 * The No-U-Turn sampler, with multinomial choice along the trajectory (Betancourt, 2017). Momenta are in the
 * coordinates that the metric makes standard, and are numbered by time, from `ORIGIN`.
 */
export class Trajectory {
  current: State
  metric: Metric
  /** Decides whether an error of the program stops the run. In warm-up there is none, and no error does. */
  tolerance: Tolerance | undefined = undefined
  /** Of the last transition. */
  acceptance: number = 0
  ending: 'turned' | 'diverged' | 'walled' | 'saturated' = 'turned'
  private candidate: State
  private readonly earliest: State
  private readonly latest: State
  private readonly momenta: Float64Array[] = new Array<Float64Array>(2 * ORIGIN)
  /** The sum of the momenta up to each time, less a constant. */
  private readonly sums: Float64Array[] = new Array<Float64Array>(2 * ORIGIN)
  private energy: number = 0
  private leaps: number = 0

  constructor(
    private readonly target: Target,
    start: Float64Array,
    private readonly rng: Rng
  ) {
    const size = start.length
    const state = (this.current = new State(size))
    this.candidate = new State(size)
    this.earliest = new State(size)
    this.latest = new State(size)
    state.point.set(start)
    state.logDensity = target.evaluate(state.point, state.gradient)
    this.metric = new Metric(
      state.gradient.map((slope) => 1 / Math.sqrt(Math.max(Math.abs(slope) || 1, 1e-6)))
    )
    this.reach(ORIGIN)
  }

  /** The log of the chance of accepting one leap of this size. */
  tryStep(step: number): number {
    this.launch()
    return this.leap(this.latest, ORIGIN, 1, step)
  }

  /** Moves `current` to the next draw. */
  advance(step: number, maxDepth: number): void {
    this.launch()
    let [first, last] = [ORIGIN, ORIGIN]
    let total = 1
    this.ending = 'saturated'
    for (let length = 1; length < 1 << maxDepth; length *= 2) {
      const forward = this.rng.int32() >= 0
      const weight = this.extend(forward ? last : first, forward ? 1 : -1, length, step)
      if (weight < 0) break
      if (weight > total || this.rng.unit() * total < weight) {
        const { candidate } = this
        this.candidate = this.current
        this.current = candidate
      }
      total += weight
      if (forward) last += length
      else first -= length
      if (this.hasTurned(first, last)) break
    }
    this.acceptance /= this.leaps
  }

  private launch(): void {
    const momentum = this.momenta[ORIGIN]
    let kinetic = 0
    for (let i = 0; i < momentum.length; i++) kinetic += (momentum[i] = drawNormal(this.rng)) ** 2
    this.energy = kinetic / 2 - this.current.logDensity
    this.earliest.copy(this.current)
    this.latest.copy(this.current)
    this.acceptance = this.leaps = 0
  }

  /** Adds `length` leaps and picks `candidate` among them. Returns their weight, or -1 if they are no good. */
  private extend(from: number, direction: number, length: number, step: number): number {
    const end = direction > 0 ? this.latest : this.earliest
    let total = 0
    for (let count = 1, time = from; count <= length; count++) {
      const logWeight = this.leap(end, time, direction, step)
      time += direction
      // A smaller step would not keep a trajectory from a failed condition, so that is not held against it.
      if (end.logDensity !== -Infinity || this.leaps === 0) this.leaps++
      if (logWeight < -DIVERGENT) {
        this.ending = end.logDensity === -Infinity && this.target.isWalled ? 'walled' : 'diverged'
        return -1
      }
      const weight = Math.exp(Math.min(logWeight, 600))
      this.acceptance += Math.min(weight, 1)
      total += weight
      if (weight === total || this.rng.unit() * total < weight) this.candidate.copy(end)
      for (let span = 2; (count & (span - 1)) === 0; span *= 2) {
        const first = direction > 0 ? time - span + 1 : time
        if (this.hasTurned(first, first + span - 1)) return -1
      }
    }
    return total
  }

  /** One leapfrog step of `end`. Returns the fall in energy since the launch. */
  private leap(end: State, time: number, direction: number, step: number): number {
    const { metric, momenta, sums } = this
    const next = time + direction
    this.reach(next)
    const momentum = momenta[next]
    const signed = direction * step
    metric.kick(momenta[time], end.gradient, signed / 2, momentum)
    metric.drift(end.point, momentum, signed)
    end.logDensity = this.target.evaluate(end.point, end.gradient)
    if (!Number.isFinite(end.logDensity)) {
      if (this.tolerance && end.logDensity !== -Infinity)
        this.target.investigate(this.current.point, end.point, this.tolerance)
      return -Infinity
    }
    metric.kick(momentum, end.gradient, signed / 2, momentum)
    const sum = sums[next]
    const before = sums[time]
    const crossed = direction > 0 ? momentum : momenta[time]
    let kinetic = 0
    for (let i = 0; i < momentum.length; i++) {
      kinetic += momentum[i] * momentum[i]
      sum[i] = before[i] + direction * crossed[i]
    }
    return kinetic < Infinity ? this.energy - kinetic / 2 + end.logDensity : -Infinity
  }

  private reach(time: number): void {
    if ((this.momenta[time] as Float64Array | undefined) !== undefined) return
    this.momenta[time] = new Float64Array(this.current.point.length)
    this.sums[time] = new Float64Array(this.current.point.length)
  }

  /** Tests the whole span, and each half with the nearest point of the other. */
  private hasTurned(first: number, last: number): boolean {
    const middle = (first + last) >> 1
    const turned =
      this.turns(first, last) ||
      (last - first > 1 && (this.turns(first, middle + 1) || this.turns(middle, last)))
    if (turned) this.ending = 'turned'
    return turned
  }

  private turns(first: number, last: number): boolean {
    const start = this.momenta[first]
    const end = this.momenta[last]
    const before = this.sums[first]
    const after = this.sums[last]
    let alongStart = 0
    let alongEnd = 0
    for (let i = 0; i < start.length; i++) {
      const total = after[i] - before[i] + start[i]
      alongStart += total * start[i]
      alongEnd += total * end[i]
    }
    return alongStart <= 0 || alongEnd <= 0
  }
}
