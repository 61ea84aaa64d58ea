import { cumulative, pick } from '../machine/choice.js'
import { isObject } from '../measure/containers.js'
import type { Distribution, FiniteDistribution, Univariate } from '../measure/distribution.js'
import type { Rng } from '../numeric/random.js'
import { logAdd } from '../numeric/special/logs.js'

/** The depth of a point in a tail is minus the log of the mass beyond it. Forced draws begin at this one. */
const LEAST_DEPTH = 3
/** About 8.6 standard deviations of a normal law. */
const MOST_DEPTH = 40
/** Doubles cannot come much nearer to a finite end. */
const MOST_BOUNDED_DEPTH = 30
/** A power law gives absurd values any further out. */
const MOST_HEAVY_DEPTH = 18
/** A draw within this of the greatest depth is at the frontier. */
const FRONTIER = 3
/** The share of runs that take their first choices with even odds, and how many choices those are. */
const EVEN_SHARE = 1 / 3
const EVEN_CHOICES = 64
const MAX_LISTED = 5000
/** What one of these draws costs, in steps. */
const DRAW_STEPS = 20
/** A law whose quantiles cost more is drawn plainly. */
const MAX_QUANTILE_STEPS = 25_000
/** A continuous law has no one rare value, so a point in its tail counts as this much likelier than the tail. */
const TAIL_DISCOUNT = 30

/** Spreads about one forced draw in every second run over the draws of one sort. */
class Rate {
  private count: number = 0
  private total: number = 0
  private runs: number = 0
  private usual: number = 0

  beginRun(): void {
    this.total += this.count
    this.usual = this.total / Math.max(this.runs++, 1)
    this.count = 0
  }

  get seen(): number {
    return this.count
  }

  next(): number {
    return 1 / (2 * Math.max(++this.count, this.usual))
  }
}

interface Listing {
  readonly values: ReadonlyArray<unknown>
  readonly weights: ReadonlyArray<number>
}

/** Plain runs meet every value of such a law. */
const isLikeADie = (distribution: Univariate): boolean =>
  distribution.hi - distribution.lo < MAX_LISTED &&
  Math.abs(distribution.logDensity(distribution.lo) + Math.log(distribution.hi - distribution.lo + 1)) < 1e-9

/**
 * Makes the draws of runs that take rare branches on purpose. Most runs follow the prior but for a draw or two,
 * where they take a finite choice with even odds or go far into a tail. The rest take all their first finite
 * choices with even odds. `logRatio` undoes the bias, and is never much above 1.
 */
export class RareDraws {
  /** Whether this run went as far into a tail as any may. */
  isAtFrontier: boolean = false
  /** The prior chance of this run's least likely draw. */
  leastChance: number = 1
  /** The steps that its draws have cost in all, beyond those of plain draws. */
  extraSteps: number = 0
  private isEven: boolean = false
  /** The log chance of this run's draws in each sort of run, over their chance under the prior. */
  private logSparse: number = 0
  private logEven: number = 0
  private readonly choices: Rate = new Rate()
  private readonly tails: Rate = new Rate()
  private readonly listings: WeakMap<Distribution, Listing | 'plain'> = new WeakMap()

  constructor(private readonly rng: Rng) {}

  /** The log of this run's chance under the prior, over its chance here. */
  get logRatio(): number {
    return -logAdd(Math.log(1 - EVEN_SHARE) + this.logSparse, Math.log(EVEN_SHARE) + this.logEven)
  }

  beginRun(): void {
    this.isEven = this.rng.unit() < EVEN_SHARE
    this.isAtFrontier = false
    this.leastChance = 1
    this.logSparse = this.logEven = 0
    this.choices.beginRun()
    this.tails.beginRun()
  }

  draw(distribution: Distribution): unknown {
    if (distribution.kind === 'finite') {
      const listing = this.listingOf(distribution)
      return listing === 'plain' ? distribution.draw(this.rng) : listing.values[this.choose(listing.weights)]
    }
    if (distribution.kind === 'vector')
      return distribution.drawFrom?.((part) => this.invert(part)) ?? distribution.draw(this.rng)
    const quantileSteps = distribution.quantileSteps?.() ?? 0
    if (quantileSteps > MAX_QUANTILE_STEPS || (distribution.kind === 'integer' && isLikeADie(distribution)))
      return distribution.draw(this.rng)
    this.extraSteps += quantileSteps
    return this.invert(distribution)
  }

  /** An index, for these weights. */
  choose(weights: ReadonlyArray<number>): number {
    const totals = cumulative(weights)
    const largest = weights.reduce((a, b) => Math.max(a, b), 0)
    const possible = weights.flatMap((weight, index) => (weight > 0 ? [index] : []))
    const rate = this.choices.next()
    const isEarly = this.choices.seen <= EVEN_CHOICES
    const isForced = this.isEven ? isEarly : this.rng.unit() < rate
    const u = this.rng.unit()
    const index = isForced ? possible[Math.floor(u * possible.length)] : pick(totals, u)
    const logGain =
      Math.log((totals[totals.length - 1] * largest) / possible.length) - Math.log(weights[index])
    this.logSparse += logAdd(Math.log1p(-rate), Math.log(rate) + logGain)
    if (isEarly) this.logEven += logGain
    this.leastChance = Math.min(this.leastChance, Math.exp(-logGain) / possible.length)
    this.extraSteps += DRAW_STEPS + weights.length
    return index
  }

  private invert(distribution: Univariate & Distribution): number {
    const { rng } = this
    const rate = this.tails.next()
    const isUpper = rng.unit() < 0.5
    const isBounded = Number.isFinite(isUpper ? distribution.hi : distribution.lo)
    const isHeavy = distribution.kind === 'continuous' && distribution.tailIndex !== undefined
    const most = isBounded ? MOST_BOUNDED_DEPTH : isHeavy ? MOST_HEAVY_DEPTH : MOST_DEPTH
    const isForced = !this.isEven && rng.unit() < rate
    const depth = isForced ? LEAST_DEPTH + (most - LEAST_DEPTH) * rng.unit() : -Math.log(rng.unit() / 2)
    const tail = Math.exp(-depth)
    const gain = depth >= LEAST_DEPTH && depth <= most ? 1 / (2 * (most - LEAST_DEPTH) * tail) : 0
    this.logSparse += Math.log(1 - rate + rate * gain)
    const x = isUpper ? distribution.upperQuantile(tail) : distribution.quantile(tail)
    // Nothing lies beyond the last value of a discrete law.
    const isLast = distribution.kind === 'integer' && x === (isUpper ? distribution.hi : distribution.lo)
    const chance = distribution.kind === 'integer' ? Math.exp(distribution.logDensity(x)) : 0
    this.leastChance = Math.min(this.leastChance, Math.max(chance, TAIL_DISCOUNT * tail))
    this.isAtFrontier ||= depth > most - FRONTIER && !isLast
    this.extraSteps += DRAW_STEPS
    return x
  }

  private listingOf(distribution: FiniteDistribution): Listing | 'plain' {
    let listing = this.listings.get(distribution)
    if (listing === undefined) this.listings.set(distribution, (listing = this.list(distribution)))
    return listing
  }

  private list(distribution: FiniteDistribution): Listing | 'plain' {
    const { size } = distribution
    if (!(size <= MAX_LISTED)) return 'plain'
    this.extraSteps += size
    const support = distribution.support(false)
    const weights = support.weights.map((weight) => weight.toNumber())
    const isUniform = weights.every((weight) => weight === weights[0])
    // Objects that look alike may have been merged, though the program can tell them apart.
    const hasMerged = weights.length < size && support.values.some(isObject)
    return isUniform || hasMerged ? 'plain' : { values: support.values, weights }
  }
}
