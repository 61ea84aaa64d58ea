import type { Frame } from '../machine/frames.js'
import type { Node, NodeOf } from '../measure/node.js'
import type { Forward } from './forward.js'

/** How far a run had come when a part began. */
export interface Checkpoint {
  readonly work: number
  readonly logWeight: number
  readonly densities: number
  readonly observations: number
  /** Of the custodian's try. */
  readonly mark: number
}

/** A part of the program that is run again until its conditions hold. */
export class RetriedPart implements Frame {
  failures: number = 0
  /** The work done before the latest try. */
  latest: number
  /**
   * Whether it has read an earlier draw. Its chance of failing is then no constant, so that a failure must
   * count against that draw too.
   */
  isDependent: boolean = false

  constructor(
    readonly node: Node,
    readonly normalizing: NodeOf<'normalize' | 'truncate'> | undefined,
    readonly start: Checkpoint,
    /** The part that it lies within. */
    readonly outer: RetriedPart | undefined
  ) {
    this.latest = start.work
  }

  resume(machine: Forward): Node | undefined {
    return machine.conclude(this)
  }

  fork(): Frame {
    return this
  }

  /**
   * Notes that the draws before this part were read while `innermost` was open. All between them depend on
   * those draws, up to a `normalize`, whose mass is 1 whatever it reads. Returns whether `innermost` does.
   */
  readFrom(innermost: RetriedPart | undefined): boolean {
    let within: RetriedPart[] = []
    let part = innermost
    for (; part !== undefined && part !== this; part = part.outer)
      if (part.normalizing === undefined) within.push(part)
      else within = []
    if (part !== this) return false
    for (const dependent of [this, ...within]) dependent.isDependent = true
    return innermost?.isDependent === true
  }
}
