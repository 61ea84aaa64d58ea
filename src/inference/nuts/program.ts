import { GiryError } from '../../errors/giry-error.js'
import { strayReal } from '../../interpreters/sampling/choice.js'
import { infiniteWeight, PlainLikelihood } from '../../interpreters/sampling/likelihood.js'
import { type Effect, Machine } from '../../interpreters/sampling/machine.js'
import { asPrimitive } from '../../interpreters/sampling/truncation.js'
import type { ContinuousDistribution, Distribution, VectorDistribution } from '../../measure/distribution.js'
import { describe } from '../../measure/measure.js'
import type { Node, NodeOf } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import { onInterval, onSimplex, toLine } from '../transforms.js'

const MAX_DIMENSION = 100_000

/** The error for a program that `nuts` cannot run. */
export const needsMh = (reason: string): GiryError =>
  new GiryError('unsupported', `infer: ${reason}, which 'nuts' cannot handle. Use method 'mh'.`)

export const changingDraws = (): GiryError => needsMh('the number of draws changes from run to run')

/** Refuses a distribution that has no density, or whose support a trajectory cannot cross. */
export const smooth = (distribution: Distribution): ContinuousDistribution | VectorDistribution => {
  if (distribution.kind === 'continuous' && (distribution.truncation?.set.intervals.length ?? 1) > 1)
    throw needsMh(`the set in ${describe(distribution)} has a gap`)
  if (distribution.kind === 'continuous' || distribution.kind === 'vector') return distribution
  throw needsMh(`${describe(distribution)} is a discrete draw`)
}

/** The error for a node that hides a choice, or a density, from `nuts`. */
export const hiddenChoice = ({ kind }: NodeOf<'mixture' | 'normalize' | 'truncate'>): GiryError =>
  needsMh(
    kind === 'mixture'
      ? 'a draw from a mixture is a discrete draw of its component'
      : `the density of a draw from this ${kind} is not known`
  )

/** Runs a program on plain numbers, as a function of one point in space: a coordinate for each draw. */
export class Program extends Machine {
  /** Of the last run. */
  densities: number = 0
  private logDensity: number = 0
  private point: Float64Array | number[] = []
  private cursor: number = 0
  private weighs: boolean = true
  private starting: { readonly rng: Rng; readonly fromPrior: boolean; readonly radius: number } | undefined =
    undefined
  private readonly likelihood: PlainLikelihood = new PlainLikelihood('infer')

  constructor(
    private readonly node: Node,
    budget: number
  ) {
    super('infer', budget)
  }

  /** A random point, from the prior or within `radius` of the origin, with its log density. */
  start(
    rng: Rng,
    fromPrior: boolean,
    radius: number
  ): { readonly point: Float64Array; readonly logDensity: number } {
    const point: number[] = []
    this.starting = { rng, fromPrior, radius }
    try {
      const logDensity = this.at(point, true)
      return { point: Float64Array.from(point), logDensity }
    } finally {
      this.starting = undefined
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
      default: {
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
    const { starting } = this
    const q = this.coordinate(starting?.fromPrior ? toLine(distribution.draw(starting.rng), lo, hi) : NaN)
    if (lo === -Infinity && hi === Infinity) return q
    const { value, logJacobian } = onInterval(q, lo, hi)
    this.logDensity += logJacobian as number
    return value as number
  }

  private vector(distribution: VectorDistribution): ReadonlyArray<number> {
    const { length, domain } = distribution
    if (domain === 'real') {
      const drawn = this.starting?.fromPrior ? distribution.draw(this.starting.rng) : undefined
      return Array.from({ length }, (_, i) => this.coordinate(drawn?.[i] ?? NaN))
    }
    const { value, logJacobian } = onSimplex(Array.from({ length: length - 1 }, () => this.coordinate(NaN)))
    this.logDensity += logJacobian as number
    return value as number[]
  }

  /** The next coordinate. While starting it is made up, and is `suggested` if that is finite. */
  private coordinate(suggested: number): number {
    const { point, starting } = this
    if (starting !== undefined) {
      if (this.cursor === MAX_DIMENSION) throw needsMh(`the program makes more than ${MAX_DIMENSION} draws`)
      point[this.cursor] = Number.isFinite(suggested)
        ? suggested
        : starting.radius * (2 * starting.rng.unit() - 1)
    } else if (this.cursor === point.length) throw changingDraws()
    return point[this.cursor++]
  }
}
