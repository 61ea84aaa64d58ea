import type { Rng } from '../../numeric/random.js'
import { zeroRows } from '../../numeric/rows.js'
import type { Tolerance } from '../tolerance.js'
import { MAX_RANK, Metric } from './metric.js'
import type { Target } from './target.js'

/** A trajectory doubles at most this many times. */
export const MAX_DEPTH = 10
/** An energy error above this is a divergence. */
const DIVERGENT = 1000
const ORIGIN = 2 ** MAX_DEPTH

const momentumLength = (size: number): number => size + Math.min(size, MAX_RANK)

/** A point with its log density and gradient. */
export class State {
  logDensity: number = 0
  readonly point: Float64Array
  readonly gradient: Float64Array
  /** At an end of the trajectory: the gradient as the metric turns it into a change of momentum. */
  force: Float64Array

  constructor(size: number) {
    this.point = new Float64Array(size)
    this.gradient = new Float64Array(size)
    this.force = new Float64Array(momentumLength(size))
  }

  copy(other: State): void {
    this.logDensity = other.logDensity
    this.point.set(other.point)
    this.gradient.set(other.gradient)
  }
}

/**
 * The No-U-Turn sampler, with multinomial choice along the trajectory (Betancourt, 2017). Momenta are in the
 * metric's form, and are numbered by time, from `ORIGIN`.
 */
export class Trajectory {
  current: State
  metric: Metric
  /** Decides whether an error of the program stops the run. In warm-up there is none, and no error does. */
  tolerance: Tolerance | undefined = undefined
  /** Of the last transition. */
  acceptance: number = 0
  energy: number = 0
  leaps: number = 0
  ending: 'turned' | 'diverged' | 'walled' | 'saturated' = 'turned'
  private candidate: State
  private readonly earliest: State
  private readonly latest: State
  private readonly momenta: Float64Array[] = new Array<Float64Array>(2 * ORIGIN)
  /** The sum of the momenta up to each time, less a constant. */
  private readonly sums: Float64Array[] = new Array<Float64Array>(2 * ORIGIN)
  private spareForce: Float64Array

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
    this.spareForce = new Float64Array(momentumLength(size))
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
    const { metric, current, earliest, latest } = this
    this.energy = metric.draw(this.rng, this.momenta[ORIGIN]) - current.logDensity
    earliest.copy(current)
    latest.copy(current)
    metric.force(current.gradient, earliest.force)
    latest.force.set(earliest.force)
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
    const old = momenta[time]
    const { force: oldForce } = end
    metric.drift(end.point, old, oldForce, signed)
    end.logDensity = this.target.evaluate(end.point, end.gradient)
    if (!Number.isFinite(end.logDensity)) {
      if (this.tolerance && end.logDensity !== -Infinity)
        this.target.investigate(this.current.point, end.point, this.tolerance)
      return -Infinity
    }
    const force = (end.force = this.spareForce)
    this.spareForce = oldForce
    metric.force(end.gradient, force)
    const { weights } = metric
    const sum = sums[next]
    const before = sums[time]
    const crossed = direction > 0 ? momentum : old
    let kinetic = 0
    for (let i = 0; i < weights.length; i++) {
      const pushed = old[i] + 0.5 * signed * (oldForce[i] + force[i])
      momentum[i] = pushed
      kinetic += weights[i] * pushed * pushed
      sum[i] = before[i] + direction * crossed[i]
    }
    return Number.isFinite(kinetic) ? this.energy - kinetic / 2 + end.logDensity : -Infinity
  }

  private reach(time: number): void {
    if ((this.momenta[time] as Float64Array | undefined) !== undefined) return
    ;[this.momenta[time], this.sums[time]] = zeroRows(2, this.spareForce.length)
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
    const { weights } = this.metric
    for (let i = 0; i < weights.length; i++) {
      const total = weights[i] * (after[i] - before[i] + start[i])
      alongStart += total * start[i]
      alongEnd += total * end[i]
    }
    return alongStart <= 0 || alongEnd <= 0
  }
}
