import { condition } from '../../measure/evidence.js'
import type { Node, NodeOf } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import { Forward } from '../../sampling/forward.js'
import { type Ended, journalFor, type LocalSettings } from '../keeping.js'

/** The run of one particle. It waits at a stop, which is an observation or a condition, or it has ended. */
export interface ParticleRun extends Ended {
  readonly running: boolean
  readonly densities: number
  readonly observations: number
  /** Its steps so far. */
  readonly steps: number
  /** Goes on to the next stop, and returns the log weight gained on the way. */
  advance(): number
  /** A run with the same past, and a future of its own. */
  fork(): ParticleRun
}

/** A machine that is told when a run reaches a stop. */
export abstract class StoppingMachine extends Forward {
  private readonly passed: Node = condition(true).node

  constructor(rng: Rng, settings: LocalSettings) {
    super('infer', rng, 'weigh', settings.budget, settings.densities)
    this.journal = journalFor(settings)
  }

  protected abstract stop(): void

  protected override enter(node: Node): Node | undefined {
    if (node === this.passed && this.normalizing === 0) this.stop()
    return super.enter(node)
  }

  protected override weigh(node: NodeOf<'observe' | 'score'>): Node | undefined {
    const next = super.weigh(node)
    if (next === undefined) this.stop()
    return next
  }
}
