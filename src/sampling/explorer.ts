import type { DensityRule } from '../laws/likelihood.js'
import { plainWeights } from '../machine/choice.js'
import type { Node, NodeOf } from '../measure/node.js'
import type { Rng } from '../numeric/random.js'
import { Forward } from './forward.js'
import { RareDraws } from './rare-draws.js'

/** Makes weighted runs that take rare branches on purpose. Their weights allow for that. */
export class Explorer extends Forward {
  readonly draws: RareDraws
  private extraBefore: number = 0

  constructor(operation: string, rng: Rng, mode: 'weigh' | 'relative', budget: number, rule?: DensityRule) {
    super(operation, rng, mode, budget, rule)
    this.draws = new RareDraws(rng)
  }

  override get steps(): number {
    return this.work + this.draws.extraSteps - this.extraBefore
  }

  override run(node: Node): boolean {
    this.extraBefore = this.draws.extraSteps
    this.draws.beginRun()
    try {
      if (!super.run(node)) return false
    } catch {
      // Plain runs came first, and met no error. So this is a branch too rare for its errors to count.
      return false
    }
    this.logWeight += this.draws.logRatio
    return true
  }

  override draw(node: NodeOf<'primitive'>): unknown {
    this.hasDrawn = true
    return this.draws.draw(node.distribution)
  }

  protected override choose(node: NodeOf<'mixture'>): number {
    this.hasDrawn = true
    return this.draws.choose(plainWeights(this.operation, node))
  }

  protected override pick(totals: ReadonlyArray<number>): number {
    this.hasDrawn = true
    return this.draws.choose(totals.map((total, i) => (i > 0 ? total - totals[i - 1] : total)))
  }
}
