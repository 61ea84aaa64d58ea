import { MapFrame } from '../../machine/frames.js'
import { type Effect, Machine } from '../../machine/machine.js'
import type { Node, NodeOf } from '../../measure/node.js'
import type { Effects, Next } from './effects.js'
import type { Outcome, Path } from './trail.js'

/** The value of a run whose outcome only a plain run can give. */
export const UNKNOWN_OUTCOME: unique symbol = Symbol('unknown outcome')

/** Ends a run from inside a draw. */
class Failure extends Error {}

/** A draw with several outcomes, and which of them the run takes. */
interface Fork {
  readonly paths: ReadonlyArray<Path>
  taken: number
}

export interface ReplayLimits {
  /** The product of the numbers of outcomes along any run. */
  readonly paths: number
  /** The steps of all runs after the first. */
  readonly steps: number
}

/** Runs a program from its start for each way that its finite draws can fall. That is right for any program. */
export class Replay extends Machine {
  private readonly script: Fork[] = []
  private path: Path
  private nextFork: number = 0
  private paths: number = 1
  /** Whether the run goes on to the program's own outcome. */
  private isWhole: boolean = true

  constructor(
    private readonly effects: Effects,
    budget: number,
    private readonly limits: ReplayLimits
  ) {
    super('infer', budget)
    this.path = effects.start
  }

  outcomes(node: Node): Outcome[] {
    const { script, effects } = this
    const outcomes: Outcome[] = []
    for (let steps = 0, isFirst = true; isFirst || script.length > 0; isFirst = false) {
      if (this.run(node))
        outcomes.push({ value: this.isWhole ? this.value : UNKNOWN_OUTCOME, path: this.path })
      if (!isFirst && (steps += this.work + this.path.observed) > this.limits.steps) throw effects.tooLarge()
      for (let last = script.at(-1); last && ++last.taken === last.paths.length; last = script.at(-1))
        script.pop()
    }
    return outcomes
  }

  draw(node: NodeOf<'primitive'>): unknown {
    const next = this.choose(this.effects.perform(node, this.path))
    if (next === undefined) throw new Failure()
    return next.value
  }

  protected override simplify(node: Node): Node {
    return node
  }

  protected perform(node: Effect): Node | undefined {
    // What follows a plain number may depend on it unseen, unless only maps to the outcome are left.
    if (node.kind === 'concrete' && this.stack.every((frame) => frame instanceof MapFrame)) {
      this.stack.length = 0
      this.isWhole = false
      return node.source
    }
    const next = this.choose(this.effects.perform(node, this.path))
    this.halted = next === undefined
    this.value = node.kind === 'symbolic' || node.kind === 'dependent' ? this.held(next?.value) : next?.value
    return next?.node
  }

  private run(node: Node): boolean {
    this.reset()
    this.path = this.effects.start
    this.nextFork = 0
    this.paths = 1
    this.isWhole = true
    try {
      return this.execute(node)
    } catch (error) {
      if (error instanceof Failure) return false
      throw error
    }
  }

  private choose(nexts: ReadonlyArray<Next>): Next | undefined {
    if (nexts.length <= 1) {
      this.path = nexts.at(0)?.path ?? this.path
      return nexts.at(0)
    }
    if ((this.paths *= nexts.length) > this.limits.paths) throw this.effects.tooLarge()
    // Going on from the first run's paths lets all runs share the terms before the fork.
    const fork = (this.script[this.nextFork++] ??= { paths: nexts.map(({ path }) => path), taken: 0 })
    this.path = fork.paths[fork.taken]
    return nexts[fork.taken]
  }
}
