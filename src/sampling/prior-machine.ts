import { GiryError } from '../errors/giry-error.js'
import { exactEvaluator } from '../exact/evaluator.js'
import type { DensityRule } from '../laws/likelihood.js'
import { cumulative, pick, plainWeights, strayReal } from '../machine/choice.js'
import { infiniteWeight, PlainLikelihood } from '../machine/likelihood.js'
import { Machine } from '../machine/machine.js'
import type { Node, NodeOf } from '../measure/node.js'
import type { Rng } from '../numeric/random.js'

const LEAST_CACHED_MIXTURE = 16

export const FAIL: Node = { kind: 'fail' }

/**
 * What becomes of a weight. With 'reject' it is refused. With 'weigh' the weights of runs average to the evidence.
 * With 'relative' they do so up to a constant, which lets independent parts be retried alone.
 */
export type Weighing = 'reject' | 'weigh' | 'relative'

/** Draws from a program's priors, and weighs a run by its evidence. A subclass deals with failed conditions. */
export abstract class PriorMachine extends Machine {
  /** The weight of the last run. */
  logWeight: number = 0
  densities: number = 0
  /** How many values the last run observed. */
  observations: number = 0
  /** Whether any run has met an `observe` or a `score` outside a `normalize`. */
  weighted: boolean = false
  /** Whether anything has been drawn since the present try began. */
  protected hasDrawn: boolean = false
  private readonly likelihood: PlainLikelihood
  private mixtures: WeakMap<Node, number[]> | undefined = undefined

  constructor(
    operation: string,
    public rng: Rng,
    protected readonly weighing: Weighing,
    budget?: number,
    densityRule?: DensityRule
  ) {
    super(operation, budget)
    this.likelihood = new PlainLikelihood(operation, exactEvaluator, densityRule)
  }

  draw(node: NodeOf<'primitive'>): unknown {
    this.hasDrawn = true
    const value = node.distribution.draw(this.rng)
    if (Array.isArray(value)) this.work += value.length
    return value
  }

  /** The index of a component. */
  protected choose(node: NodeOf<'mixture'>): number {
    const cache = node.weights.length < LEAST_CACHED_MIXTURE ? undefined : (this.mixtures ??= new WeakMap())
    let totals = cache?.get(node)
    if (totals === undefined) {
      totals = cumulative(plainWeights(this.operation, node))
      cache?.set(node, totals)
    }
    return this.pick(totals)
  }

  /** An index, by these running totals of weights. */
  protected pick(totals: ReadonlyArray<number>): number {
    this.hasDrawn = true
    return pick(totals, this.rng.unit())
  }

  protected weigh(node: NodeOf<'observe' | 'score'>): Node | undefined {
    if (this.weighing === 'reject')
      throw new GiryError(
        'unsupported',
        `${this.operation}: the program uses ${node.kind}, which weighs its runs, and plain draws cannot ` +
          'carry a weight. Use infer, and sample its posterior with toMeasure.'
      )
    this.weighted = true
    if (node.kind === 'observe') {
      this.spend(node.values.length)
      this.logWeight += this.likelihood.ofAll(node.source, node.values)
      this.densities += this.likelihood.densities
      this.observations += node.values.length
      this.journal &&= this.journal.with(node)
    } else if (typeof node.logWeight === 'number') this.logWeight += node.logWeight
    else throw strayReal(this.operation)
    if (this.logWeight === Infinity) throw infiniteWeight(this.operation)
    this.value = undefined
    return this.logWeight === -Infinity ? FAIL : undefined
  }
}
