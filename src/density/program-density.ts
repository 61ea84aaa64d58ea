import { isFault } from '../machine/faults.js'
import { Journal, type Observation } from '../machine/journal.js'
import { type Choose, Draws } from './draws.js'
import { slope } from './graph/routine.js'
import type { LogDensity } from './log-density.js'
import type { Model } from './model.js'
import { Pieces, type Recording, sumOf } from './pieces.js'
import { PlainDensity, type Start } from './plain-density.js'
import type { Runs } from './record/recorder.js'
import { ChangingDraws, needsMh, Opaque } from './refusals.js'

/** NaN for a fault of the values that a run drew. Any other error is thrown on. */
const asNaN = (error: unknown): number => {
  if (isFault(error)) return NaN
  throw error
}

/** A program as a log density: compiled from a recording where it can be, and otherwise by differences. */
export class ProgramDensity implements LogDensity {
  readonly plain: PlainDensity
  dimension: number = 0
  /** The spacing on each axis for central differences. */
  spacings: Float64Array = new Float64Array(0)
  /** How many densities each run observes. */
  densities: number = 0
  /** Why the gradient comes from differences, if it does. */
  obstacle: Opaque | undefined = undefined
  /** Whether runs were left out of a sum for making more observations. */
  isUneven: boolean = false
  /** Whether the last point failed a condition. */
  isWalled: boolean = false
  private pieces: Pieces | undefined = undefined
  private hasCounted: boolean = false

  constructor(protected readonly model: Model) {
    this.plain = new PlainDensity(model.node, model.budget, model.rule, model.over)
  }

  /** Checks that these runs are of one shape, and records the program at `point`. Call it before the rest. */
  prepare(runs: ReadonlyArray<Start>, point: Float64Array): void {
    this.dimension = point.length
    this.spacings = point.map((x) => 1e-6 * Math.max(1, 1e-3 * Math.abs(x)))
    for (const run of runs) {
      if (run.point.length !== point.length) throw new ChangingDraws()
      if (!this.plain.hasChosen) this.checkDensities(run.densities)
    }
    const gradient = new Float64Array(point.length)
    try {
      const first = this.checked(this.model.recordStart(point))
      this.pieces = new Pieces(first, (at) => this.checked(this.model.record(at)))
      const logDensity = this.pieces.evaluate(point, gradient)
      if (!Number.isFinite(gradient.reduce((sum, x) => sum + x, logDensity)))
        throw new Opaque('its recorded gradient is not finite where the chain starts')
    } catch (error) {
      if (!(error instanceof Opaque)) throw error
      this.giveUp(error)
      this.plainValueAt(point)
    }
  }

  get gradient(): 'reverse' | 'differences' {
    return this.pieces === undefined ? 'differences' : 'reverse'
  }

  evaluate(point: Float64Array, gradient: Float64Array): number {
    const { pieces } = this
    if (pieces === undefined) return this.differences(point, gradient)
    try {
      const logDensity = pieces.evaluate(point, gradient)
      this.isWalled = pieces.isWalled
      return logDensity
    } catch (error) {
      if (!(error instanceof Opaque)) return asNaN(error)
      this.giveUp(error)
      return this.differences(point, gradient)
    }
  }

  /** The log density alone. */
  valueAt(point: Float64Array): number {
    if (this.pieces !== undefined) return this.evaluate(point, new Float64Array(point.length))
    try {
      return this.plainValueAt(point)
    } catch (error) {
      return asNaN(error)
    }
  }

  /** The program's outcome at a point of positive density. `choose` draws back what was summed out. */
  outcomeAt(point: Float64Array, choose: Choose): unknown {
    const draws = this.drawsAt(point)
    return draws ? draws.at(point, choose, this.plain) : this.plain.outcomeAt(point, [])
  }

  /** The observations of the run that `outcomeAt` would stand for. See `Draws.runAt`. */
  observationsAt(point: Float64Array, choose: Choose, chooseRest: Choose): Observation[] {
    const { plain } = this
    const draws = this.drawsAt(point)
    plain.journal = new Journal()
    if (draws) draws.runAt(point, choose, chooseRest, plain)
    else plain.outcomeAt(point, [])
    return plain.journal.inOrder()
  }

  /** The log density from runs on plain numbers, which throw the program's own errors. */
  protected plainValueAt(point: Float64Array): number {
    const { plain } = this
    if (!plain.hasChosen) {
      const logDensity = plain.logDensityAt(point)
      this.isWalled = plain.hasFailed
      if (logDensity !== undefined && logDensity > -Infinity) this.checkDensities(plain.densities)
      if (logDensity !== undefined) return logDensity
    }
    const runs = this.noted(this.model.plainRuns(point))
    this.isWalled = runs.whole === undefined
    return sumOf(runs).offset
  }

  /** Nothing if a plain run needs no choices. */
  private drawsAt(point: Float64Array): Draws | undefined {
    if (this.pieces !== undefined) return this.pieces.recordingAt(point).draws
    return this.plain.hasChosen ? new Draws(this.model.plainRuns(point)) : undefined
  }

  private giveUp(obstacle: Opaque): void {
    this.pieces = undefined
    this.obstacle = obstacle
  }

  private checked(recording: Recording): Recording {
    this.noted(recording.runs)
    return recording
  }

  private noted(runs: Runs): Runs {
    if (runs.whole !== undefined) this.checkDensities(runs.whole.densities)
    this.isUneven ||= runs.effects.isUneven
    return runs
  }

  private checkDensities(densities: number): void {
    if (this.hasCounted && densities !== this.densities)
      throw needsMh('the number of densities observed changes from run to run')
    this.hasCounted = true
    this.densities = densities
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
