import { isObject } from '../../measure/containers.js'
import type { Distribution } from '../../measure/distribution.js'
import { OutcomeMap, sameOutcome } from '../../measure/outcome.js'
import type { Snapshot } from '../../measure/snapshot.js'
import type { Vec } from '../../measure/vector.js'
import type { Body, Compound } from '../unfold.js'
import { Dice } from './dice.js'
import { STOPPED, Trial } from './trial.js'
import { DeferredVec } from './trial-vec.js'

const STEPS_PER_DECOY = 40
/** A generator is rebuilt at each of its first yields, and then at the powers of two. */
const EARLY_YIELDS = 4

/** A run that matters only for what it may disturb. */
class Decoy extends Trial {
  protected override note(): undefined {
    return undefined
  }
}

/**
 * A trial run that takes the liberties which merging and forking take. Each sub-program also runs on other
 * paths, equal values stand in for each other, generators are rebuilt from their outcomes, and maps of vectors
 * run late. A program that none of this disturbs has the same happenings as in a plain trial.
 */
export class ShortcutTrial extends Trial {
  private readonly decoyDice: Dice
  private decoyStepsLeft: number

  constructor(seed: number, touched: Snapshot, steps: number, isCopied?: (part: object) => boolean) {
    super(new Dice(seed), touched, steps, isCopied)
    this.decoyDice = new Dice(~seed)
    this.decoyStepsLeft = steps
  }

  protected override startGenerator(body: () => Body): Body {
    const outcomes: unknown[] = []
    let running = body()
    return {
      next: (outcome) => {
        const yields = outcomes.length
        if (yields > 0 && (yields <= EARLY_YIELDS || (yields & (yields - 1)) === 0)) {
          running = body()
          for (const earlier of outcomes) running.next(this.handOut(earlier))
        }
        outcomes.push(outcome)
        return running.next(this.handOut(outcome))
      }
    }
  }

  protected override present(vector: Vec<unknown>): Vec<unknown> {
    return new DeferredVec(vector.length, () =>
      this.isCopied ? vector.map((item) => this.handOut(item)) : vector
    )
  }

  protected override draw(distribution: Distribution): unknown {
    const value = super.draw(distribution)
    const listed = distribution.kind === 'finite' ? distribution.listed : undefined
    if (!listed || !this.lists.has(listed)) return value
    const firsts = new OutcomeMap<unknown>(false)
    const firstEqual = (member: unknown): unknown =>
      isObject(member) ? firsts.obtain(member, () => member) : member
    listed.forEach(firstEqual)
    return listed.includes(value) ? firstEqual(value) : (value as unknown[]).map(firstEqual)
  }

  protected override compound(node: Compound, depth: number): unknown {
    if (depth === 0) return super.compound(node, depth)
    const before = this.decoy(node)
    const outcome = super.compound(node, depth)
    if (outcome === STOPPED) return STOPPED
    const after = this.decoy(node)
    return (
      (isObject(outcome) ? [before, after].find((other) => sameOutcome(other, outcome)) : undefined) ??
      outcome
    )
  }

  /** Runs a sub-program along another path, and gives its outcome. */
  private decoy(node: Compound): unknown {
    const steps = Math.min(STEPS_PER_DECOY, this.decoyStepsLeft)
    if (steps <= 0) return STOPPED
    const decoy = new Decoy(this.decoyDice, this.touched, steps, this.isCopied)
    const outcome = decoy.attempt(node)
    this.decoyStepsLeft -= steps - decoy.stepsLeft
    return outcome
  }
}
