import type { DensityRule } from '../../machine/likelihood.js'
import type { Node } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import { NEGLIGIBLE, type Tolerance } from '../tolerance.js'
import { orNaN, slope } from '../../density/calls.js'
import type { Builder } from '../../density/outcome.js'
import { changingDraws, needsMh, Program } from '../../density/plain-density.js'
import { Recorder } from '../../density/recorder.js'
import { findStarts, type Start } from './starts.js'
import type { Tape } from '../../density/tape.js'

/** The first faults are all looked into, and later ones at intervals, since each look takes many runs. */
const FIRST_INVESTIGATIONS = 50
const LATER_INTERVAL = 10

/** A program as a log density on all of space, with its gradient. */
export class Target {
  private readonly program: Program
  /** Places to start from, in order of preference. */
  readonly starts: ReadonlyArray<Float64Array>
  /** The step on each axis for central differences. */
  readonly steps: Float64Array
  densities: number = 0
  /** Absent once the program has proved opaque to a tape. */
  private tape: Tape | undefined = undefined
  private builder: Builder | undefined = undefined
  private investigations: number = 0

  constructor(
    private readonly node: Node,
    rng: Rng,
    private readonly budget: number,
    private readonly densityRule: DensityRule = 'fewest'
  ) {
    this.program = new Program(node, budget, densityRule)
    this.starts = this.chooseStarts(findStarts(this.program, rng, budget))
    const [start] = this.starts
    this.steps = start.map((x) => 1e-6 * Math.max(1, 1e-3 * Math.abs(x)))
    const gradient = new Float64Array(start.length)
    const recorded = this.record(start, gradient)
    if (!Number.isFinite(gradient.reduce((sum, x) => sum + x, recorded))) this.tape = undefined
  }

  get gradient(): 'reverse' | 'differences' {
    return this.tape === undefined ? 'differences' : 'reverse'
  }

  /** The log density, which is NaN where the program is in error. It writes the gradient. */
  evaluate(point: Float64Array, gradient: Float64Array): number {
    if (this.tape === undefined) return this.differences(point, gradient)
    return this.tape.evaluate(point, gradient) ?? this.record(point, gradient)
  }

  /** The program's outcome at a point of positive density. */
  outcomeAt(point: Float64Array): unknown {
    const { tape, builder } = this
    return builder !== undefined && tape?.replay(point) ? builder(tape.values) : this.program.outcomeAt(point)
  }

  /**
   * Throws the program's error at `bad` if the density is still sizeable where the error sets in. Otherwise it
   * is only an overflow far out in a tail, where a trajectory has diverged.
   */
  investigate(good: Float64Array, bad: Float64Array, tolerance: Tolerance): void {
    const interval = ++this.investigations <= FIRST_INVESTIGATIONS ? 1 : LATER_INTERVAL
    if (this.investigations % interval !== 0 || !bad.every(Number.isFinite)) return
    const height = this.plain(good)
    let [inside, outside] = [good, bad]
    for (let i = 0; i < 40; i++) {
      const middle = inside.map((x, k) => (x + outside[k]) / 2)
      const logDensity = this.plain(middle)
      if (Number.isNaN(logDensity)) outside = middle
      else if (logDensity < height - NEGLIGIBLE) return
      else inside = middle
    }
    try {
      this.program.logDensityAt(outside)
    } catch (fault) {
      tolerance.charge(fault, this.plain(inside) - height, interval)
    }
  }

  /** The best start among the first two, among the next four, and among the rest. */
  private chooseStarts(found: ReadonlyArray<Start>): Float64Array[] {
    this.densities = found[0].densities
    for (const { point, densities } of found) {
      if (point.length !== found[0].point.length) throw changingDraws()
      this.checkDensities(densities)
    }
    const best = (from: number, to: number): Start[] =>
      found
        .slice(from, to)
        .sort((a, b) => b.logDensity - a.logDensity)
        .slice(0, 1)
    return [...best(0, 2), ...best(2, 6), ...best(6, found.length)].map(({ point }) => point)
  }

  private checkDensities(densities: number): void {
    if (densities !== this.densities)
      throw needsMh('the number of densities observed changes from run to run')
  }

  private record(point: Float64Array, gradient: Float64Array): number {
    return orNaN(() => {
      const recording = Recorder.record(this.node, point, this.budget, this.densityRule)
      if (recording === 'failed') return -Infinity
      if (recording === 'opaque') {
        this.tape = undefined
        return this.differences(point, gradient)
      }
      this.checkDensities(recording.densities)
      this.tape = recording.tape
      this.builder = recording.outcome
      return this.tape.evaluate(point, gradient) ?? NaN
    }, undefined)
  }

  private plain(point: Float64Array): number {
    const logDensity = orNaN((at) => this.program.logDensityAt(at), point)
    if (logDensity > -Infinity) this.checkDensities(this.program.densities)
    return logDensity
  }

  private differences(point: Float64Array, gradient: Float64Array): number {
    const centre = this.plain(point)
    if (!Number.isFinite(centre)) return centre
    for (let i = 0; i < point.length; i++) {
      const x = point[i]
      const step = Math.max(this.steps[i], 1e-12 * Math.abs(x))
      point[i] = x + step
      const above = this.plain(point)
      point[i] = x - step
      gradient[i] = slope(this.plain(point), centre, above, step)
      point[i] = x
    }
    return centre
  }
}
