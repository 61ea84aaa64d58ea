import { exactEvaluator } from '../exact/evaluator.js'
import type { DensityRule } from '../laws/likelihood.js'
import { strayReal } from '../machine/choice.js'
import { infiniteWeight, PlainLikelihood } from '../machine/likelihood.js'
import { type Effect, Machine } from '../machine/machine.js'
import { asPrimitive } from '../machine/truncation.js'
import type { ContinuousDistribution, Distribution, VectorDistribution } from '../measure/distribution.js'
import type { Node, NodeOf } from '../measure/node.js'
import type { Rng } from '../numeric/random.js'
import { changingDraws, hiddenChoice, needsMh, smooth } from './refusals.js'
import { onInterval, onSimplex, toLine } from './transforms.js'

const MAX_DIMENSION = 100_000

/** Makes up the coordinates of a start. */
export interface Starter {
  /** `draw` gives one from the prior, or NaN where it cannot. */
  coordinate(draw: () => number): number
}

/** A point of positive density. */
export interface Start {
  readonly point: Float64Array
  readonly logDensity: number
  readonly densities: number
}

interface Starting {
  readonly rng: Rng
  readonly starter: Starter
}

/** Runs a program on plain numbers, as a function of one point in space: a coordinate for each draw. */
export class PlainDensity extends Machine {
  /** Of the last run. */
  densities: number = 0
  /** The steps and observed values of all runs. */
  totalWork: number = 0
  private logDensity: number = 0
  private point: Float64Array | number[] = []
  private cursor: number = 0
  private weighs: boolean = true
  private starting: Starting | undefined = undefined
  private readonly likelihood: PlainLikelihood

  constructor(
    private readonly node: Node,
    budget: number,
    densityRule: DensityRule
  ) {
    super('infer', budget)
    this.likelihood = new PlainLikelihood('infer', exactEvaluator, densityRule)
  }

  /** A random point, with its log density. */
  start(rng: Rng, starter: Starter): { readonly point: Float64Array; readonly logDensity: number } {
    const point: number[] = []
    this.starting = { rng, starter }
    try {
      const logDensity = this.at(point, true)
      return { point: Float64Array.from(point), logDensity }
    } finally {
      this.starting = undefined
      this.totalWork += this.work
    }
  }

  logDensityAt(point: Float64Array): number {
    return this.at(point, true)
  }

  /** The outcome at a point of positive density. */
  outcomeAt(point: Float64Array): unknown {
    this.at(point, false)
    return this.value
  }

  draw(node: NodeOf<'primitive'>): unknown {
    const distribution = smooth(node.distribution)
    const value = distribution.kind === 'vector' ? this.vector(distribution) : this.number(distribution)
    if (this.weighs) {
      const logDensity = (distribution as Distribution).logDensity(value as never)
      // An infinite density means that the value was rounded onto the end of its support.
      this.logDensity += logDensity < Infinity ? logDensity : -Infinity
    }
    return value
  }

  protected perform(node: Effect): Node | undefined {
    this.value = undefined
    switch (node.kind) {
      case 'symbolic':
      case 'concrete':
        return node.source
      case 'fail':
        this.halted = true
        return undefined
      case 'observe':
        if (!this.weighs) return undefined
        this.totalWork += node.values.length
        this.logDensity += this.likelihood.ofAll(node.source, node.values)
        this.densities += this.likelihood.densities
        return undefined
      case 'score':
        if (typeof node.logWeight !== 'number') throw strayReal('infer')
        this.logDensity += node.logWeight
        if (this.logDensity === Infinity) throw infiniteWeight('infer')
        return undefined
      case 'dependent':
        throw strayReal('infer')
      case 'truncate':
      case 'mixture':
      case 'normalize': {
        const primitive = node.kind === 'truncate' ? asPrimitive(node) : undefined
        if (primitive !== undefined) return primitive
        throw hiddenChoice(node)
      }
    }
  }

  private at(point: Float64Array | number[], weighs: boolean): number {
    this.reset()
    this.point = point
    this.weighs = weighs
    this.cursor = this.logDensity = this.densities = 0
    if (!this.execute(this.node)) return -Infinity
    if (this.cursor < point.length) throw changingDraws()
    return this.logDensity
  }

  private number(distribution: ContinuousDistribution): number {
    const { lo, hi } = distribution
    const q = this.starting ? this.madeUp((rng) => toLine(distribution.draw(rng), lo, hi)) : this.coordinate()
    if (lo === -Infinity && hi === Infinity) return q
    const { value, logJacobian } = onInterval(q, lo, hi)
    this.logDensity += logJacobian as number
    return value as number
  }

  private vector(distribution: VectorDistribution): ReadonlyArray<number> {
    const { length, domain } = distribution
    const { starting } = this
    if (domain === 'real') {
      if (starting === undefined) return Array.from({ length }, () => this.coordinate())
      // The coordinates share their draws, so that they keep the prior's correlations.
      const draws: Array<ReadonlyArray<number>> = []
      return Array.from({ length }, (_, i) => {
        let used = 0
        return this.madeUp((rng) => (draws[used++] ??= distribution.draw(rng))[i])
      })
    }
    const { value, logJacobian } = onSimplex(
      Array.from({ length: length - 1 }, () => (starting ? this.madeUp(() => NaN) : this.coordinate()))
    )
    this.logDensity += logJacobian as number
    return value as number[]
  }

  private coordinate(): number {
    if (this.cursor === this.point.length) throw changingDraws()
    return this.point[this.cursor++]
  }

  /** The next coordinate of a start. */
  private madeUp(fromPrior: (rng: Rng) => number): number {
    const { rng, starter } = this.starting as Starting
    if (this.cursor === MAX_DIMENSION) throw needsMh(`the program makes more than ${MAX_DIMENSION} draws`)
    return (this.point[this.cursor++] = starter.coordinate(() => fromPrior(rng)))
  }
}
