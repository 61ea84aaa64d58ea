import { GiryError } from '../../errors/giry-error.js'
import { markOverflow } from '../../errors/overflow.js'
import type { Numerics, Univariate } from '../../measure/distribution.js'
import { logAdd, logComplement } from '../../numeric/special/logs.js'
import { describe } from '../../measure/measure.js'

/** The numbers above `from`, up to and including `to`. */
export interface Piece {
  readonly from: number
  readonly to: number
}

/** A difference of two tails is trusted if rounding in their logs moves it by less than this share. */
const TRUSTED = 1e-12

/** Tails are differences of logs, and below this one rounding in them passes 1e-9. */
const LEAST_LOG_MASS = -2e6

/** Below this mass, drawing from the whole law until a draw lands in the set is too slow. */
export const LOG_REJECTION_LIMIT = -2

/** log P(from < X ≤ to) as a difference within the smaller tail, and whether that kept its digits. */
export const logDifference = (
  base: Univariate,
  from: number,
  to: number
): readonly [log: number, trusted: boolean] => {
  const above = base.logSf(from)
  const isUpper = above < -Math.LN2
  const outer = isUpper ? above : base.logCdf(to)
  if (outer === -Infinity) return [outer, true]
  const gap = (isUpper ? base.logSf(to) : base.logCdf(from)) - outer
  const noise = 8 * Number.EPSILON * Math.max(1, -outer)
  return [outer + logComplement(gap), gap < -0.1 || noise < -gap * TRUSTED]
}

/** The masses that a law gives to ascending, disjoint pieces. All are logs, so far tails do not underflow. */
export class Pieces {
  readonly logMasses: ReadonlyArray<number>
  readonly logTotal: number
  /** At i, the log mass of the pieces before piece i. */
  private readonly before: number[] = [-Infinity]
  /** At i, the log mass of piece i and those after it. */
  private readonly onward: number[] = [-Infinity]

  constructor(
    base: Univariate,
    private readonly pieces: ReadonlyArray<Piece>,
    private readonly logBetween: (from: number, to: number) => number
  ) {
    this.logMasses = pieces.map(({ from, to }) => logBetween(from, to))
    for (let i = 0; i < pieces.length; i++) {
      this.before.push(logAdd(this.before[i], this.logMasses[i]))
      this.onward.push(logAdd(this.onward[i], this.logMasses[pieces.length - 1 - i]))
    }
    this.onward.reverse()
    this.logTotal = this.onward[0]
    if (this.logTotal > LEAST_LOG_MASS) return
    throw markOverflow(
      new GiryError(
        'unsupported',
        `truncate: the set is so far into a tail of ${describe(base)} that its mass is below exp(${LEAST_LOG_MASS}), the limit for nine right digits. Move the set or the law.`
      )
    )
  }

  /** The log of the share of the mass above `x` if `upper`, and otherwise of the rest. */
  logTail(x: number, upper: boolean): number {
    const near = this.logSide(x, upper)
    return near > -Math.LN2 ? logComplement(this.logSide(x, !upper)) : near
  }

  /** The piece where a tail reaches the share `p`, and the log of the mass that it takes from that piece. */
  locate(p: number, upper: boolean): readonly [index: number, logRest: number] {
    const target = Math.log(p) + this.logTotal
    // A level on the edge of a gap belongs to the piece on the left.
    const slack = 4 * Number.EPSILON * Math.max(1, -target)
    const index = this.first((i) =>
      upper ? this.onward[i + 1] <= target + slack : this.before[i + 1] >= target - slack
    )
    const passed = upper ? this.onward[index + 1] : this.before[index]
    return [index, target + logComplement(passed - target)]
  }

  private logSide(x: number, upper: boolean): number {
    const index = this.first((i) => x < this.pieces[i].to)
    const { from, to } = this.pieces[index]
    if (x <= from) return (upper ? this.onward : this.before)[index] - this.logTotal
    const log = upper
      ? logAdd(this.onward[index + 1], this.logBetween(x, to))
      : logAdd(this.before[index], this.logBetween(from, x))
    return log - this.logTotal
  }

  /** The first piece that passes a monotone test, or else the last. */
  private first(holds: (index: number) => boolean): number {
    let lo = 0
    for (let hi = this.pieces.length - 1; lo < hi;) {
      const middle = (lo + hi) >> 1
      if (holds(middle)) hi = middle
      else lo = middle + 1
    }
    return lo
  }
}

/** A tail with less mass than this is summed from its own start, so its error shrinks with it. */
const LEAST_MAGNIFIED = 1e-6
/** The share of a mean that summing over a truncated law may lose. */
const SUMMING = 1e-9

/** The errors of a truncated law, where its base has any. */
export const truncatedNumerics = (
  law: Univariate,
  base: Univariate,
  masses: () => Pieces
): Numerics | undefined => {
  const { numerics } = base
  if (!numerics) return undefined
  const magnified = (error: number): number =>
    (2 * error) / Math.max(Math.exp(masses().logTotal), LEAST_MAGNIFIED)
  const cdfError = (): number => magnified(numerics.cdfError())
  const reach = (tail: number): number =>
    Math.max(Math.abs(law.quantile(tail)), Math.abs(law.upperQuantile(tail)))
  // A heavy tail has some of its mean beyond the quantiles that are summed, and its base may have no mean at all.
  const ofTails = (): number => (law.hi - law.lo < Infinity ? 0 : numerics.meanError() + 1e-37 * reach(1e-40))
  return { cdfError, meanError: () => (SUMMING + cdfError()) * reach(1e-3) + ofTails() }
}

/** The mean and variance of a law. */
export interface Moments {
  readonly mean: number | undefined
  readonly variance: number | undefined
}

/** The moments of the whole, from those of each piece. */
export const pooled = (
  { logMasses, logTotal }: Pieces,
  of: (index: number) => readonly [mean: number, variance: number]
): Moments => {
  // A piece beyond the limit has no moments of its own, and is left out where it cannot count.
  const parts = logMasses.flatMap((log, index) =>
    log > Math.min(LEAST_LOG_MASS, logTotal - 2000) ? [[Math.exp(log - logTotal), ...of(index)]] : []
  )
  const weigh = (share: number, x: number): number => (Number.isFinite(x) ? share * x : x)
  const total = parts.reduce((sum, [share]) => sum + share, 0)
  const mean = parts.reduce((sum, [share, centre]) => sum + weigh(share / total, centre), 0)
  if (Number.isNaN(mean)) return { mean: undefined, variance: undefined }
  if (!Number.isFinite(mean)) return { mean, variance: Infinity }
  const variance = parts.reduce(
    (sum, [share, centre, spread]) => sum + weigh(share / total, spread + (centre - mean) ** 2),
    0
  )
  return { mean, variance }
}
