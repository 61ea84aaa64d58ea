import type { DensityRule } from '../laws/likelihood.js'
import type { Node } from '../measure/node.js'
import { Recording } from './pieces.js'
import { Recorder } from './record/recorder.js'

/** What all the chains of one program share, so that it is recorded and compiled once. */
export class Model {
  /** Sums out finite draws on plain numbers. */
  readonly plainSums: Recorder
  private readonly recorder: Recorder
  private first: Recording | undefined = undefined

  constructor(
    readonly node: Node,
    readonly budget: number,
    readonly rule: DensityRule = 'fewest'
  ) {
    this.recorder = new Recorder(node, budget, rule, false)
    this.plainSums = new Recorder(node, budget, rule, true)
  }

  /** It throws `Opaque` if the program cannot be recorded there. */
  record(point: Float64Array): Recording {
    return new Recording(this.recorder.runsAt(point))
  }

  /** The same as `record` would give, for the start of a chain. */
  recordStart(point: Float64Array): Recording {
    const { first } = this
    const holds = first?.runs.effects.point.length === point.length && first.firstBroken(point) < 0
    return holds ? first : (this.first = this.record(point))
  }
}
