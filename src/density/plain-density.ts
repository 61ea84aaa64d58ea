import { exactEvaluator } from '../exact/evaluator.js'
import type { DensityRule } from '../laws/likelihood.js'
import { cumulative, pick, plainWeights, strayReal } from '../machine/choice.js'
import { infiniteWeight, PlainLikelihood } from '../machine/likelihood.js'
import { type Effect, Machine } from '../machine/machine.js'
import { asPrimitive } from '../machine/truncation.js'
import { isObject } from '../measure/containers.js'
import type { ContinuousDistribution, Distribution, VectorDistribution } from '../measure/distribution.js'
import type { Node, NodeOf } from '../measure/node.js'
import { Unknown } from '../measure/unknown.js'
import type { Rng } from '../numeric/random.js'
import { optionsOfLaw } from './record/options.js'
import type { Choice } from './record/trail.js'
import { ChangingDraws, hiddenDensity, isSmooth, needsMh } from './refusals.js'
import { type Coordinates, type DensityOver, onSupport, PLAIN, toLine } from './transforms.js'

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

/** Ends a run that has met a finite draw with nothing to decide it. */
class Undecidable extends Error {}

/** Runs a program on plain numbers, as a function of one point in space: a coordinate for each continuous draw. */
export class PlainDensity extends Machine {
  /** Of the last run. */
  densities: number = 0
  hasFailed: boolean = false
  /** Whether any run has made a finite draw. */
  hasChosen: boolean = false
  /** The steps and observed values of all runs. */
  totalWork: number = 0
  private logDensity: number = 0
  private point: Float64Array | number[] = []
  private cursor: number = 0
  /** Present in a run that is made for its outcome alone. */
  private choices: Iterator<Choice, undefined> | undefined = undefined
  private starting: Starting | undefined = undefined
  private readonly likelihood: PlainLikelihood
  private readonly coordinate: () => number = () => {
    if (this.cursor === this.point.length) throw new ChangingDraws()
    return this.point[this.cursor++]
  }

  constructor(
    private readonly node: Node,
    budget: number,
    densityRule: DensityRule,
    private readonly over: DensityOver = 'coordinates'
  ) {
    super('infer', budget)
    this.likelihood = new PlainLikelihood('infer', exactEvaluator, densityRule)
  }

  /** A random point, with its log density given finite draws from their priors. */
  start(rng: Rng, starter: Starter): { readonly point: Float64Array; readonly logDensity: number } {
    const point: number[] = []
    this.starting = { rng, starter }
    try {
      const logDensity = this.at(point)
      return { point: Float64Array.from(point), logDensity }
    } finally {
      this.starting = undefined
      this.totalWork += this.work
    }
  }

  /** Nothing, if the run makes a finite draw. */
  logDensityAt(point: Float64Array): number | undefined {
    try {
      return this.at(point)
    } catch (error) {
      if (error instanceof Undecidable) return undefined
      throw error
    }
  }

  /** The outcome at a point of positive density, where the finite draws fall in this way. */
  outcomeAt(point: Float64Array, choices: ReadonlyArray<Choice>): unknown {
    this.at(point, choices)
    return this.value
  }

  draw({ distribution: law }: NodeOf<'primitive'>): unknown {
    if (isSmooth(law)) return this.latent(law)
    const choice = this.nextChoice()
    if (choice === undefined) return law.draw((this.starting as Starting).rng)
    const { value, place } = choice
    // An object is made anew in each run.
    return isObject(value) || typeof value === 'function' || value instanceof Unknown
      ? optionsOfLaw(law)[place][0]
      : value
  }

  protected perform(node: Effect): Node | undefined {
    this.value = undefined
    switch (node.kind) {
      case 'symbolic':
      case 'concrete':
        return node.source
      case 'fail':
        this.halted = this.hasFailed = true
        return undefined
      case 'observe':
        this.journal &&= this.journal.with(node)
        if (this.choices !== undefined) return undefined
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
      case 'mixture': {
        const place = this.nextChoice()?.place
        if (place !== undefined) return node.components[node.places?.indexOf(place) ?? place]
        return node.components[
          pick(cumulative(plainWeights('infer', node)), (this.starting as Starting).rng.unit())
        ]
      }
      case 'truncate':
      case 'normalize': {
        const primitive = node.kind === 'truncate' ? asPrimitive(node) : undefined
        if (primitive !== undefined) return primitive
        throw hiddenDensity(node)
      }
    }
  }

  private at(point: Float64Array | number[], choices?: ReadonlyArray<Choice>): number {
    this.reset()
    this.point = point
    this.choices = choices?.values()
    this.cursor = this.logDensity = this.densities = 0
    this.hasFailed = false
    if (!this.execute(this.node)) return -Infinity
    if (this.cursor < point.length) throw new ChangingDraws()
    return this.logDensity
  }

  /** Nothing at a start, which draws from the prior. */
  private nextChoice(): Choice | undefined {
    this.hasChosen = true
    const choice = this.choices?.next().value
    if (choice === undefined && this.starting === undefined) throw new Undecidable()
    return choice
  }

  private latent(law: ContinuousDistribution | VectorDistribution): unknown {
    const { value, logJacobian } = onSupport(
      PLAIN,
      law,
      this.starting ? this.madeUp(law, this.starting) : this.coordinate
    )
    if (this.choices === undefined) {
      const logDensity = (law as Distribution).logDensity(value as never)
      // An infinite density means that the value was rounded onto the end of its support.
      this.logDensity +=
        logDensity < Infinity && !Number.isNaN(logJacobian)
          ? logDensity + (this.over === 'draws' ? 0 : (logJacobian as number))
          : -Infinity
    }
    return value
  }

  /** The coordinates of a start. Those of a vector share their draws, so that they keep the prior's correlations. */
  private madeUp(law: ContinuousDistribution | VectorDistribution, { rng, starter }: Starting): Coordinates {
    const draws: Array<ReadonlyArray<number>> = []
    return (member, lo, hi) => {
      if (this.cursor === MAX_DIMENSION) throw needsMh(`the program makes more than ${MAX_DIMENSION} draws`)
      let used = 0
      const fromPrior = (): number => {
        if (member === undefined) return NaN
        const x = law.kind === 'continuous' ? law.draw(rng) : (draws[used++] ??= law.draw(rng))[member]
        return toLine(x, lo as number, hi as number)
      }
      return (this.point[this.cursor++] = starter.coordinate(fromPrior))
    }
  }
}
