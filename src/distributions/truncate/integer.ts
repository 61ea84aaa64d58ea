import type { IntegerDistribution, Numerics } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'
import { compareScalars, toNumber } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import type { BorelSet } from '../../sets/borel.js'
import { primitive } from '../core/build.js'
import { Integer } from '../core/integer.js'
import { sumSmooth } from '../core/sums.js'
import {
  LOG_REJECTION_LIMIT,
  logDifference,
  type Moments,
  type Piece,
  Pieces,
  pooled,
  truncatedNumerics
} from './pieces.js'

/** Tails beyond this mass do not move a moment: every built-in law on whole numbers decays geometrically. */
const NEGLIGIBLE = 1e-40

/** How many numbers a draw walks past before it searches instead. */
const WALK = 24

const LANDMARK_LEVELS = [1e-20, 1e-10, 1e-5, 1e-2, 0.2, 0.5]

/** The log mass, between whole numbers too where the family gives it. */
const smoothLogMass = (base: IntegerDistribution, k: number): number =>
  base instanceof Integer && base.lo < base.hi ? base.logMass(k) : base.logDensity(Math.round(k))

/** log P(from < X ≤ to). A range too short for a difference of tails is summed. */
const logBetween = (base: IntegerDistribution, from: number, to: number): number => {
  if (to - from === 1) return base.logDensity(to)
  const [log, trusted] = logDifference(base, from, to)
  if (trusted || to === Infinity) return log
  const level = base.logDensity(to)
  return level + Math.log(sumSmooth((k) => Math.exp(smoothLogMass(base, k) - level), from + 1, to))
}

/** The runs of whole numbers in `set` and within the support. */
export const integerPieces = (base: IntegerDistribution, set: BorelSet): Piece[] =>
  set.intervals
    .map(({ lo, hi, loClosed, hiClosed }) => {
      const [first, last] = [Math.ceil(toNumber(lo)), Math.floor(toNumber(hi))]
      const hasFirst = compareScalars(first, lo) >= (loClosed ? 0 : 1)
      const hasLast = compareScalars(hi, last) >= (hiClosed ? 0 : 1)
      return {
        from: Math.max(hasFirst ? first : first + 1, base.lo) - 1,
        to: Math.min(hasLast ? last : last - 1, base.hi) + 0
      }
    })
    .filter(({ from, to }) => from < to)

/** A law on whole numbers, given that it falls in a set. Those in a gap of the set have mass 0. */
export class TruncatedInteger extends Integer {
  private cachedParts: Pieces | undefined = undefined
  private moments: Moments | undefined = undefined
  /** The mass of the set as a fraction, `null` if it is none, and undefined until asked. */
  private fraction: Weight | null | undefined = undefined

  constructor(
    readonly base: IntegerDistribution,
    readonly set: BorelSet,
    private readonly pieces: ReadonlyArray<Piece>
  ) {
    super()
  }

  get name(): string {
    return 'truncate'
  }

  get params(): ReadonlyArray<unknown> {
    return [primitive<number>(this.base), this.set]
  }

  get lo(): number {
    return this.pieces[0].from + 1
  }

  get hi(): number {
    return this.pieces[this.pieces.length - 1].to
  }

  get numerics(): Numerics | undefined {
    return truncatedNumerics(this, this.base, () => this.parts)
  }

  private get parts(): Pieces {
    const { base, pieces } = this
    return (this.cachedParts ??= new Pieces(base, pieces, (from, to) => logBetween(base, from, to)))
  }

  draw(rng: Rng): number {
    if (this.parts.logTotal <= LOG_REJECTION_LIMIT) return this.drawByInversion(rng.unit())
    for (;;) {
      const k = this.base.draw(rng)
      if (this.covers(k)) return k
    }
  }

  /** Each draw from a far tail lands on one of the first few numbers, so a short walk mostly finds it. */
  private drawByInversion(u: number): number {
    const [index, logRest] = this.parts.locate(u, false)
    const { from, to } = this.pieces[index]
    const isLeft = to <= this.centre()
    const logMass = this.parts.logMasses[index]
    const share = Math.exp(logRest - logMass)
    let rest = isLeft ? 1 - share : share
    for (let step = 0; step < Math.min(WALK, to - from); step++) {
      const k = isLeft ? to - step : from + 1 + step
      if ((rest -= Math.exp(this.base.logDensity(k) - logMass)) <= 0) return k
    }
    return this.quantile(u)
  }

  mean(): number | undefined {
    return (this.moments ??= this.pool()).mean
  }

  variance(): number | undefined {
    // A user's law refuses a variance that may be infinite, which a sum of its bulk would hide.
    if (this.base.numerics && this.hi - this.lo === Infinity) this.base.variance()
    return (this.moments ??= this.pool()).variance
  }

  logMass(k: number): number {
    return this.covers(k) ? smoothLogMass(this.base, k) - this.parts.logTotal : -Infinity
  }

  override masses(from: number, to: number, exact: boolean): ReadonlyArray<Weight> {
    const total = exact && from <= to ? this.exactTotal() : undefined
    if (!total) return super.masses(from, to, exact)
    return this.base
      .masses(from, to, true)
      .map((mass, i) => (this.covers(from + i) ? mass.div(total) : Weight.ZERO))
  }

  override exactMass(from: number, to: number): Weight | undefined {
    if (from <= this.lo && to >= this.hi) return Weight.ONE
    if (from > this.hi || to < this.lo) return Weight.ZERO
    const total = this.exactTotal()
    return total && this.exactWithin(from, to)?.div(total)
  }

  protected fractions(): undefined {
    return undefined
  }

  protected logTailAt(k: number, upper: boolean): number {
    return this.parts.logTail(k, upper)
  }

  protected override centre(): number {
    return this.base.numerics ? this.base.quantile(0.5) : (this.base.mean() ?? this.lo)
  }

  private covers(k: number): boolean {
    for (const { from, to } of this.pieces) if (k <= to) return k > from
    return false
  }

  private exactTotal(): Weight | undefined {
    if (this.fraction === undefined) this.fraction = this.exactWithin(-Infinity, Infinity) ?? null
    return this.fraction ?? undefined
  }

  private exactWithin(first: number, last: number): Weight | undefined {
    let sum = Weight.ZERO
    for (const { from, to } of this.pieces) {
      const mass = this.base.exactMass?.(Math.max(from + 1, first), Math.min(to, last))
      if (!mass) return undefined
      sum = sum.add(mass)
    }
    return sum.exact ? sum : undefined
  }

  private pool(): Moments {
    return pooled(this.parts, (index) =>
      new TruncatedInteger(this.base, this.set, [this.pieces[index]]).sumMoments()
    )
  }

  /** Of a law on one run. */
  private sumMoments(): readonly [number, number] {
    const [first, median, last] = [
      this.quantile(NEGLIGIBLE),
      this.quantile(0.5),
      this.upperQuantile(NEGLIGIBLE)
    ]
    const landmarks = LANDMARK_LEVELS.flatMap((p) => [this.quantile(p), this.upperQuantile(p)])
    const [mass, shift, square] = [0, 1, 2].map((order) =>
      sumSmooth((k) => (k - median) ** order * Math.exp(this.logMass(k)), first, last, landmarks)
    )
    return [median + shift / mass, square / mass - (shift / mass) ** 2]
  }
}
