import type { ContinuousDistribution, Family, Numerics, Truncation } from '../../measure/distribution.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import { integrate } from '../../numeric/quadrature.js'
import type { Rng } from '../../numeric/random.js'
import { toNumber } from '../../numeric/rational.js'
import { solveIncreasing } from '../../numeric/roots.js'
import { TINY } from '../../numeric/special/logs.js'
import type { BorelSet } from '../../sets/borel.js'
import { primitive } from '../core/build.js'
import { Continuous } from '../core/continuous.js'
import { drawNormalBetween } from '../draws/truncated-normal.js'
import { momentsByQuantile } from './moments.js'
import {
  LOG_REJECTION_LIMIT,
  logDifference,
  type Moments,
  type Piece,
  Pieces,
  pooled,
  truncatedNumerics
} from './pieces.js'

/** The base law's own quantile is used if the mass sought is at least this share of the tail it adds to. */
const WELL_CONDITIONED = 1e-3

/** log P(from < X ≤ to). An interval too short for a difference of tails is integrated. */
const logBetween = (base: ContinuousDistribution, from: number, to: number): number => {
  const [log, trusted] = logDifference(base, from, to)
  if (trusted || !(to - from < Infinity)) return log
  const level = base.logDensity(from / 2 + to / 2)
  const relative = Math.max(1e-12, 64 * Number.EPSILON * Math.abs(level))
  // Integrating over the share of the way keeps the width exact, however short.
  const height = (share: number): number => Math.exp(base.logDensity(from + share * (to - from)) - level)
  const { value, error } = integrate(height, [0, 1], { relative })
  return value < Infinity && error <= 100 * relative * value
    ? level + Math.log(value) + Math.log(to - from)
    : log
}

/** The point that cuts the mass e^logRest off one end of a piece. */
const search = (
  base: ContinuousDistribution,
  { from, to }: Piece,
  logRest: number,
  upper: boolean
): number => {
  const start = upper ? to : from
  const direction = upper ? -1 : 1
  // How far the point would be if the density were flat.
  const reach = Math.exp(logRest - base.logDensity(start))
  if (logRest === -Infinity || (reach > 0 && reach < Infinity && start + direction * reach === start))
    return start
  const excess = (x: number): number =>
    direction * Math.expm1((upper ? logBetween(base, x, to) : logBetween(base, from, x)) - logRest)
  let [below, above] = [from, to]
  for (const factor of [0.5, 1.5, 8]) {
    const x = start + direction * factor * reach
    if (!(below < x && x < above)) break
    if (excess(x) < 0) below = x
    else above = x
  }
  return solveIncreasing(excess, below, above)
}

/** The parts of `set` that have length within the support. */
export const continuousPieces = (base: ContinuousDistribution, set: BorelSet): Piece[] =>
  set.intervals
    .map(({ lo, hi }) => ({ from: Math.max(toNumber(lo), base.lo), to: Math.min(toNumber(hi), base.hi) }))
    .filter(({ from, to }) => from < to)

/** A law with a density, given that it falls in a set. */
export class TruncatedContinuous extends Continuous {
  private cachedMasses: Pieces | undefined = undefined
  private moments: Moments | undefined = undefined

  constructor(
    private readonly base: ContinuousDistribution,
    private readonly set: BorelSet,
    private readonly pieces: ReadonlyArray<Piece>,
    private readonly baseFamily?: Family
  ) {
    super()
  }

  get name(): string {
    return 'truncate'
  }

  get params(): ReadonlyArray<unknown> {
    return [primitive<number>(this.base), this.set]
  }

  override get lo(): number {
    return this.pieces[0].from
  }

  override get hi(): number {
    return this.pieces[this.pieces.length - 1].to
  }

  get truncation(): Truncation {
    return { base: this.base, set: this.set, family: this.baseFamily, logMass: () => this.masses.logTotal }
  }

  get numerics(): Numerics | undefined {
    return truncatedNumerics(this, this.base, () => this.masses)
  }

  get tailIndex(): number | undefined {
    return this.lo === -Infinity || this.hi === Infinity ? this.base.tailIndex : undefined
  }

  decay(upper: boolean): Decay | undefined {
    const isCut = upper ? this.hi < this.base.hi : this.lo > this.base.lo
    return isCut ? powerLaw(1) : this.base.decay?.(upper)
  }

  private get masses(): Pieces {
    const { base, pieces } = this
    return (this.cachedMasses ??= new Pieces(base, pieces, (from, to) => logBetween(base, from, to)))
  }

  override draw(rng: Rng): number {
    const { base, masses, pieces } = this
    if (masses.logTotal > LOG_REJECTION_LIMIT)
      for (;;) {
        const x = base.draw(rng)
        if (this.covers(x)) return x
      }
    const { shape } = base
    if (shape?.family !== 'normal')
      return Math.max(-Number.MAX_VALUE, Math.min(super.draw(rng), Number.MAX_VALUE))
    const { from, to } = pieces[pieces.length === 1 ? 0 : masses.locate(rng.unit(), false)[0]]
    return Math.min(Math.max(drawNormalBetween(rng, shape.location, shape.scale, from, to), from), to)
  }

  logDensity(x: number): number {
    return this.covers(x) ? this.base.logDensity(x) - this.masses.logTotal : -Infinity
  }

  mean(): number | undefined {
    return (this.moments ??= this.pool()).mean
  }

  variance(): number | undefined {
    return (this.moments ??= this.pool()).variance
  }

  protected logTail(x: number, upper: boolean): number {
    return this.masses.logTail(x, upper)
  }

  protected invert(p: number, upper: boolean): number {
    const { base } = this
    const [index, logRest] = this.masses.locate(p, upper)
    const { from, to } = this.pieces[index]
    const start = upper ? to : from
    const above = base.sf(start)
    const isUpper = above < 0.5
    const tail = isUpper ? above : base.cdf(start)
    const rest = Math.exp(logRest)
    if (rest > TINY && rest > WELL_CONDITIONED * tail) {
      const level = Math.min(1, Math.max(0, isUpper === upper ? tail + rest : tail - rest))
      return Math.min(Math.max(isUpper ? base.upperQuantile(level) : base.quantile(level), from), to)
    }
    return search(base, this.pieces[index], logRest, upper)
  }

  private covers(x: number): boolean {
    for (const { from, to } of this.pieces) if (x <= to) return x >= from
    return false
  }

  private pool(): Moments {
    return pooled(this.masses, (index) =>
      momentsByQuantile(new TruncatedContinuous(this.base, this.set, [this.pieces[index]]))
    )
  }
}
