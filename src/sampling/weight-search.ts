import { exactEvaluator } from '../exact/evaluator.js'
import { plainWeights } from '../machine/choice.js'
import { PlainLikelihood } from '../machine/likelihood.js'
import { type Effect, Machine } from '../machine/machine.js'
import type { Node, NodeOf } from '../measure/node.js'
import { createRng } from '../numeric/random.js'
import { RareDraws } from './rare-draws.js'

/** The steps and the runs of the first search. The k-th may take a k-th of them. */
const STEPS = 60_000
const RUNS = 400
/** A weight that moves less than this share of the mass is ignored. */
const NEGLIGIBLE = 1e-9

/** Looks for an `observe` or a `score` in a part of a program, exactly or by runs that take rare branches. */
export class WeightSearch extends Machine {
  private readonly draws: RareDraws = new RareDraws(createRng('weights'))
  private readonly likelihood: PlainLikelihood = new PlainLikelihood(this.operation, exactEvaluator)
  private readonly cleared: Set<Node> = new Set()
  private searches: number = 0
  private logWeight: number = 0

  constructor(operation: string, budget: number) {
    super(operation, Math.min(budget, STEPS))
  }

  finds(node: Node): boolean {
    if (this.cleared.has(node)) return false
    if (exactEvaluator.meetsWeight(node) || this.runsFind(node)) return true
    this.cleared.add(node)
    return false
  }

  draw(node: NodeOf<'primitive'>): unknown {
    return this.draws.draw(node.distribution)
  }

  protected perform(node: Effect): Node | undefined {
    this.value = undefined
    switch (node.kind) {
      case 'observe':
        this.spend(node.values.length)
        this.logWeight += this.likelihood.ofAll(node.source, node.values)
        return undefined
      case 'score':
        this.logWeight += node.logWeight as number
        return undefined
      case 'mixture':
        return node.components[this.draws.choose(plainWeights(this.operation, node))]
      case 'fail':
      case 'dependent':
        this.halted = true
        return undefined
      case 'normalize':
      case 'truncate':
      case 'symbolic':
      case 'concrete':
        return node.source
    }
  }

  private runsFind(node: Node): boolean {
    const share = 1 / ++this.searches
    const end = this.draws.extraSteps + STEPS * share
    for (let runs = 0, steps = 0; runs < RUNS * share && steps + this.draws.extraSteps < end; runs++) {
      this.reset()
      this.draws.beginRun()
      this.logWeight = 0
      try {
        this.execute(node)
      } catch {
        // A branch that real runs never take may fail in any way. One that they do take will fail there too.
      }
      const logEffect = this.draws.logRatio + Math.max(this.logWeight, 0)
      if (this.logWeight !== 0 && logEffect > Math.log(NEGLIGIBLE)) return true
      steps += this.work
    }
    return false
  }
}
