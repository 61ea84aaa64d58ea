import type { DensityRule } from '../laws/likelihood.js'
import { audit, type AuditReport } from '../machine/audit/index.js'
import { isFault } from '../machine/faults.js'
import type { Node } from '../measure/node.js'
import { NotFollowed } from '../lifting/boundary.js'
import { Recording } from './pieces.js'
import { type Runs, runsAt, type Source } from './record/recorder.js'
import { Intractable, Opaque } from './refusals.js'
import type { DensityOver } from './transforms.js'

const reasonOf = (error: unknown): string => {
  if (error instanceof Opaque) return error.message
  const text =
    error instanceof NotFollowed ? error.why : `following its arithmetic ends in "${String(error)}"`
  return text.replace(/\.$/, '')
}

/** What all the chains of one program share, so that it is recorded and compiled once. */
export class Model implements Source {
  readonly audit: AuditReport
  private first: Recording | undefined = undefined

  /** It refuses an impure program. */
  constructor(
    readonly node: Node,
    readonly budget: number,
    readonly rule: DensityRule = 'fewest',
    readonly over: DensityOver = 'coordinates'
  ) {
    this.audit = audit('infer', node)
  }

  /** The runs on plain numbers, with finite draws summed out. */
  plainRuns(point: Float64Array): Runs {
    return runsAt(this, 'plain', point)
  }

  /** It throws `Opaque` if the program cannot be recorded there. */
  record(point: Float64Array): Recording {
    if (!this.audit.compiledFile) return new Recording(runsAt(this, 'written', point))
    try {
      return new Recording(runsAt(this, 'lifted', point))
    } catch (obstacle) {
      if (obstacle instanceof Intractable || isFault(obstacle)) throw obstacle
      try {
        return new Recording(runsAt(this, 'written', point))
      } catch (error) {
        throw error instanceof Opaque ? new Opaque(reasonOf(obstacle)) : error
      }
    }
  }

  /** The same as `record` would give, for a point at which plain runs have no fault. */
  recordStart(point: Float64Array): Recording {
    const { first } = this
    if (first?.runs.effects.point.length === point.length && first.firstBroken(point) < 0) return first
    try {
      return (this.first = this.record(point))
    } catch (error) {
      throw isFault(error) ? new Opaque(reasonOf(error)) : error
    }
  }
}
