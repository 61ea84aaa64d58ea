import { isObject } from '../../measure/containers.js'
import type { Distribution } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import { OutcomeKeys, OutcomeMap } from '../../measure/outcome.js'
import { Vec } from '../../measure/vector.js'
import { type Body, type Compound, DIRECT } from '../unfold.js'
import { Dice } from './dice.js'
import type { Sweeper } from './sweep.js'
import { TrialLog } from './trial-log.js'
import { DeferredVec } from './trial-vec.js'
import { STOPPED, Trial, type TrialLimits } from './trial.js'

const STEPS_PER_DECOY = 24
const MAX_COMPARED_PARTS = 500
/** A generator is rebuilt at each of its first yields, and then at the powers of two. */
const EARLY_YIELDS = 4

/** Whether a value holds an instance or a function, whose state may be private. */
const holdsHiddenState = (value: unknown): boolean => {
  if (!isObject(value)) return typeof value === 'function'
  let isHidden = false
  const keys = new OutcomeKeys(false)
  keys.onReference = (part) => void (isHidden ||= !(part instanceof Vec))
  keys.of(value, MAX_COMPARED_PARTS)
  return isHidden
}

/** Which liberties a run takes. */
export interface Liberties {
  /** How many times in all a sub-program is also run on another path. */
  readonly decoys: number
  /** Whether generators are rebuilt, as for every branch but the first. */
  readonly rebuilds: boolean
  /** Picks the objects of which functions are given copies. */
  readonly isCopied: ((part: object) => boolean) | undefined
  /** Sweeps the programs that functions make, except those of an `earlier` run, which can hold no local. */
  readonly sweeps: { readonly sweeper: Sweeper; readonly earlier: ReadonlySet<Node> } | undefined
}

/** The log of a decoy: a run that matters only for what it may disturb. */
class DecoyLog extends TrialLog {
  override note(): void {
    // Its happenings are compared with nothing.
  }
}

/**
 * A trial run that takes the liberties which merging and forking take. Each sub-program also runs on other
 * paths, equal values stand in for each other, generators are rebuilt from their outcomes, and maps of vectors
 * run late. A program that none of this disturbs has the same happenings as in a plain trial.
 */
export class ShortcutTrial extends Trial {
  private readonly decoyDice: Dice
  private decoysLeft: number

  constructor(
    private readonly seed: number,
    limits: TrialLimits,
    private readonly liberties: Liberties
  ) {
    super(new Dice(seed), new TrialLog(), limits, liberties.isCopied)
    this.decoyDice = new Dice(~seed)
    this.decoysLeft = liberties.decoys
  }

  override call<I>(f: (input: I, index: number) => unknown, input: I, index?: number): unknown {
    // Another path is given the same input, and may change it where no snapshot can see: in a private field.
    if (!this.isCopied && holdsHiddenState(input)) DIRECT.call(f, input, index)
    return super.call(f, input, index)
  }

  protected override startGenerator(body: () => Body): Body {
    if (!this.liberties.rebuilds) return super.startGenerator(body)
    const outcomes: unknown[] = []
    const rebuilt = (): Body => {
      const fresh = body()
      for (const earlier of outcomes) fresh.next(this.handOut(earlier))
      return fresh
    }
    let running = body()
    return {
      next: (outcome) => {
        const yields = outcomes.length
        if (yields > 0 && (yields <= EARLY_YIELDS || (yields & (yields - 1)) === 0)) {
          if (holdsHiddenState(outcomes)) running.next(this.handOut(outcome))
          running = rebuilt()
        }
        outcomes.push(outcome)
        return running.next(this.handOut(outcome))
      }
    }
  }

  protected override present(vector: Vec<unknown>): Vec<unknown> {
    const handOut = <T>(item: T): T => this.handOut(item) as T
    return super.present(new DeferredVec(vector.length, () => vector, handOut))
  }

  protected override draw(distribution: Distribution): unknown {
    const value = super.draw(distribution)
    const listed = distribution.kind === 'finite' ? distribution.listed : undefined
    if (!listed || !this.log.lists.has(listed)) return value
    const firsts = new OutcomeMap<unknown>(false)
    const firstEqual = (member: unknown): unknown =>
      isObject(member) ? firsts.obtain(member, () => member) : member
    listed.forEach(firstEqual)
    return listed.includes(value) ? firstEqual(value) : (value as unknown[]).map(firstEqual)
  }

  protected override run(node: Node, depth: number): unknown {
    const { sweeps } = this.liberties
    if (sweeps && this.log.made.has(node) && !sweeps.earlier.has(node))
      sweeps.sweeper.sweep(
        node,
        (dice, steps) =>
          new Trial(dice, new DecoyLog(this.log.touched), { steps, repeats: steps }, this.isCopied)
      )
    return super.run(node, depth)
  }

  protected override compound(node: Compound, depth: number): unknown {
    if (depth === 0) return super.compound(node, depth)
    const before = this.decoy(node)
    const outcome = super.compound(node, depth)
    if (outcome === STOPPED) return STOPPED
    const after = this.decoy(node)
    // An equal outcome would hide what `draw` did to listed objects, so runs that have any take turns.
    if (!isObject(outcome) || (this.log.lists.size > 0 && this.seed % 2 === 0)) return outcome
    const keys = new OutcomeKeys(false)
    const key = keys.of(outcome, MAX_COMPARED_PARTS)
    return [before, after].find((other) => keys.of(other, MAX_COMPARED_PARTS) === key) ?? outcome
  }

  /** Runs a sub-program along another path, and gives its outcome. */
  private decoy(node: Compound): unknown {
    if (this.decoysLeft-- <= 0) return STOPPED
    const limits = { ...this.limits, steps: STEPS_PER_DECOY }
    return new Trial(this.decoyDice, new DecoyLog(this.log.touched), limits, this.isCopied).runWhole(node)
  }
}
