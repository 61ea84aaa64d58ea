import type { DensityRule } from '../laws/likelihood.js'
import { MapFrame } from '../machine/frames.js'
import { type Effect, Machine } from '../machine/machine.js'
import { Measure, nodeOf } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import * as R from '../measure/real.js'
import type { Real } from '../measure/unknown.js'
import { type Builder, builderOf } from './outcome.js'
import { changingDraws, hiddenChoice, smooth } from './refusals.js'
import { type Leaf, TapeLikelihood, truncatedLeaf } from './tape-likelihood.js'
import { Tape } from './tape.js'
import { onInterval, onSimplex } from './transforms.js'
import { Variables } from './variables.js'

/** A tape, with the count of densities in its observations; or why the run gave none. */
export type Recording =
  | { readonly tape: Tape; readonly densities: number; readonly outcome: Builder | undefined }
  | 'failed'
  | 'opaque'

/** Runs a program once, with a `Real` for each draw. It is opaque if it takes any draw as a plain number. */
export class Recorder extends Machine {
  private readonly variables: Variables
  private readonly likelihood: TapeLikelihood
  private cursor: number = 0
  private densities: number = 0
  /** Whether the run went on to the program's own outcome. */
  private whole: boolean = true

  private constructor(
    private readonly point: Float64Array,
    budget: number,
    densityRule: DensityRule
  ) {
    super('infer', budget)
    this.variables = new Variables(new Tape(point))
    this.likelihood = new TapeLikelihood(this.variables, densityRule)
  }

  static record(node: Node, point: Float64Array, budget: number, densityRule: DensityRule): Recording {
    const recorder = new Recorder(point, budget, densityRule)
    const ended = recorder.execute(node)
    if (recorder.likelihood.opaque) return 'opaque'
    if (!ended) return 'failed'
    if (recorder.cursor < point.length) throw changingDraws()
    const { variables, densities, value, whole } = recorder
    return { tape: variables.tape, densities, outcome: whole ? builderOf(value) : undefined }
  }

  draw(node: Leaf): unknown {
    const value = this.latent(node)
    this.giveUp()
    const decided = (x: Real): number => this.variables.valueOf(x)
    return Array.isArray(value) ? value.map(decided) : decided(value)
  }

  protected override simplify(node: Node): Node {
    return node
  }

  protected perform(node: Effect): Node | undefined {
    this.value = undefined
    switch (node.kind) {
      case 'symbolic':
        return this.undecided(node.source)
      case 'concrete':
        // What follows a plain number may depend on it unseen, unless only maps to the outcome are left.
        if (!this.stack.every((frame) => frame instanceof MapFrame)) this.giveUp()
        this.stack.length = 0
        this.whole = false
        return node.source
      case 'fail':
        this.halted = true
        return undefined
      case 'observe':
        this.weigh(this.likelihood.ofAll(node.source, node.values))
        this.densities += this.likelihood.densities
        return undefined
      case 'score':
        this.weigh(node.logWeight)
        return undefined
      case 'dependent':
      case 'truncate':
        this.giveUp()
        return undefined
      case 'mixture':
      case 'normalize':
        throw hiddenChoice(node)
    }
  }

  private giveUp(): void {
    this.likelihood.opaque = this.halted = true
  }

  private undecided(source: Node): Node | undefined {
    const leaf = source.kind === 'truncate' ? truncatedLeaf(source) : source
    if (leaf?.kind === 'primitive' || leaf?.kind === 'dependent') {
      this.value = this.latent(leaf)
      return undefined
    }
    if (source.kind !== 'array') return source
    const item = (index: number): Measure<unknown> =>
      new Measure({ kind: 'symbolic', source: nodeOf(source.item(index), 'traverseArray') })
    return { kind: 'array', count: source.count, item }
  }

  private latent(node: Leaf): Real | Real[] {
    const distribution = smooth(this.likelihood.current(node))
    const logSigmoid = (x: Real): Real => R.neg(this.likelihood.logAdd(0, R.neg(x)))
    const end = (side: 'lo' | 'hi', current: number): Real => {
      const index = node.family?.ends?.[side]
      return node.kind === 'dependent' && index !== undefined ? node.params[index] : current
    }
    const coordinates = (length: number): Real[] => Array.from({ length }, () => this.coordinate())
    const { value, logJacobian } =
      distribution.kind === 'continuous'
        ? onInterval(this.coordinate(), end('lo', distribution.lo), end('hi', distribution.hi), logSigmoid)
        : distribution.domain === 'simplex'
          ? onSimplex(coordinates(distribution.length - 1), logSigmoid)
          : { value: coordinates(distribution.length), logJacobian: 0 }
    this.weigh(logJacobian)
    this.weigh(this.likelihood.leaf(node, value))
    return value
  }

  private coordinate(): Real {
    if (this.cursor === this.point.length) throw changingDraws()
    return this.variables.at(this.cursor++)
  }

  private weigh(logWeight: Real): void {
    if (logWeight === -Infinity) this.halted = true
    else if (typeof logWeight === 'number') this.variables.tape.offset += logWeight
    else this.variables.tape.addTerm(this.variables.slotOf(logWeight))
  }
}
