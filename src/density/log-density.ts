import type { DensityRule } from '../laws/likelihood.js'
import type { Node } from '../measure/node.js'
import { orNaN, slope } from './calls.js'
import type { Builder } from './outcome.js'
import { PlainDensity, type Start } from './plain-density.js'
import { Recorder } from './recorder.js'
import { changingDraws, needsMh } from './refusals.js'
import type { Tape } from './tape.js'

/** A program as a log density on all of space, with its gradient: from a tape, or else by differences. */
export class LogDensity {
  readonly plain: PlainDensity
  /** The spacing on each axis for central differences. */
  spacings: Float64Array = new Float64Array(0)
  /** How many densities each run observes. */
  densities: number = 0
  /** Absent once the program has proved opaque to a tape. */
  private tape: Tape | undefined = undefined
  private builder: Builder | undefined = undefined

  constructor(
    private readonly node: Node,
    private readonly budget: number,
    private readonly densityRule: DensityRule = 'fewest'
  ) {
    this.plain = new PlainDensity(node, budget, densityRule)
  }

  /** Checks that these runs are of one shape, and records the first tape at `point`. Call it before the rest. */
  prepare(runs: ReadonlyArray<Start>, point: Float64Array): void {
    this.densities = runs[0].densities
    for (const run of runs) {
      if (run.point.length !== runs[0].point.length) throw changingDraws()
      this.checkDensities(run.densities)
    }
    this.spacings = point.map((x) => 1e-6 * Math.max(1, 1e-3 * Math.abs(x)))
    const gradient = new Float64Array(point.length)
    const recorded = this.record(point, gradient)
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
    return builder !== undefined && tape?.replay(point) ? builder(tape.values) : this.plain.outcomeAt(point)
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

  /** The log density alone, from a run on plain numbers. */
  valueAt(point: Float64Array): number {
    const logDensity = orNaN((at) => this.plain.logDensityAt(at), point)
    if (logDensity > -Infinity) this.checkDensities(this.plain.densities)
    return logDensity
  }

  private differences(point: Float64Array, gradient: Float64Array): number {
    const centre = this.valueAt(point)
    if (!Number.isFinite(centre)) return centre
    for (let i = 0; i < point.length; i++) {
      const x = point[i]
      const spacing = Math.max(this.spacings[i], 1e-12 * Math.abs(x))
      point[i] = x + spacing
      const above = this.valueAt(point)
      point[i] = x - spacing
      gradient[i] = slope(this.valueAt(point), centre, above, spacing)
      point[i] = x
    }
    return centre
  }
}
