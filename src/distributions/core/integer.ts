import type { IntegerDistribution } from '../../measure/distribution.js'
import { Weight } from '../../numeric/weight.js'
import { OnTheLine } from './line.js'

/** A level this close to a jump of the cdf, relatively, is taken to be on it: the gap is rounding. */
const JUMP_TOLERANCE = 1e-13

/** Half the gap between doubles just below 1. */
const ROUNDING_NEAR_ONE = 2 ** -54

/** Fractions over one denominator. */
export interface Fractions {
  readonly numerators: ReadonlyArray<bigint>
  readonly denominator: bigint
}

/** The least whole number from `lo` to `hi` where a monotone test holds, galloping out from `start`. */
const leastWhole = (holds: (k: number) => boolean, lo: number, hi: number, start: number): number => {
  let below = start
  let above = start
  let step = Math.max(1, Math.floor(Math.abs(start) * Number.EPSILON))
  if (holds(start))
    for (; (below = Math.max(above - step, lo - 1)) >= lo && below < above && holds(below); step *= 2)
      above = below
  else for (; (above = Math.min(below + step, hi)) < hi && !holds(above); step *= 2) below = above
  for (;;) {
    const middle = below + Math.floor((above - below) / 2)
    if (middle <= below || middle >= above) return above
    if (holds(middle)) above = middle
    else below = middle
  }
}

/** A law on whole numbers. A family is asked only about whole numbers between its ends. */
export abstract class Integer extends OnTheLine implements IntegerDistribution {
  get kind(): 'integer' {
    return 'integer'
  }

  /** The log mass, continued smoothly between the whole numbers of the support. */
  abstract logMass(k: number): number

  /** The log of P(X > k) if `upper`, and otherwise of P(X ≤ k), for k below `hi`. */
  protected abstract logTailAt(k: number, upper: boolean): number

  /** The masses of `from`, …, `to`, if they are fractions of a workable size. */
  protected abstract fractions(from: number, to: number): Fractions | undefined

  logDensity(x: number): number {
    if (!(Number.isInteger(x) && x >= this.lo && x <= this.hi)) return -Infinity
    return this.lo === this.hi ? 0 : this.logMass(x)
  }

  masses(from: number, to: number, exact: boolean): ReadonlyArray<Weight> {
    if (from > to) return []
    if (this.lo === this.hi) return [exact ? Weight.ONE : Weight.FLOAT_ONE]
    const fractions = exact ? this.fractions(from, to) : undefined
    const whole = fractions && Weight.fraction(1n, fractions.denominator)
    if (fractions && whole?.exact)
      return fractions.numerators.map((top) => Weight.fraction(top, whole.denominator, whole.bits))
    const masses: Weight[] = []
    for (let i = 0; i <= to - from; i++) masses.push(Weight.fromLog(this.logDensity(from + i)))
    return masses
  }

  /** Sums the masses inside the range or those outside it, whichever are fewer. */
  exactMass(from: number, to: number): Weight | undefined {
    const first = Math.max(Math.ceil(from), this.lo)
    const last = Math.min(Math.floor(to), this.hi)
    if (first > last || first === Infinity) return Weight.ZERO
    if (first === this.lo && last === this.hi) return Weight.ONE
    const outside = first - this.lo + (last === this.hi ? 0 : this.hi - last)
    if (last - first < outside) return this.exactSum(first, last)
    const below = first === this.lo ? Weight.ZERO : this.exactSum(this.lo, first - 1)
    const above = below && (last === this.hi ? Weight.ZERO : this.exactSum(last + 1, this.hi))
    return above && Weight.ONE.sub(below.add(above))
  }

  private exactSum(from: number, to: number): Weight | undefined {
    const fractions = this.fractions(from, to)
    if (!fractions) return undefined
    const sum = Weight.fraction(
      fractions.numerators.reduce((total, top) => total + top),
      fractions.denominator
    )
    return sum.exact ? sum : undefined
  }

  protected precedes(x: number): boolean {
    return x < this.lo || x === -Infinity
  }

  protected logTail(x: number, upper: boolean): number {
    return Number.isNaN(x) ? NaN : this.logTailAt(Math.floor(x), upper)
  }

  protected pointAt(p: number, upper: boolean): number {
    const flipped = p > 0.5
    const level = flipped ? 1 - p : p
    const slack = level * JUMP_TOLERANCE + (flipped ? ROUNDING_NEAR_ONE : 0)
    const holds =
      upper === flipped
        ? (k: number): boolean => this.cdf(k) >= level - slack
        : (k: number): boolean => this.sf(k) <= level + slack
    return leastWhole(
      holds,
      this.lo,
      this.hi,
      this.clamp(Math.round(Math.min(this.centre(), Number.MAX_VALUE)))
    )
  }

  /** Where a search for a quantile starts. */
  protected centre(): number {
    return this.mean() ?? this.lo
  }
}

/** The terms at `from`, …, `to`, each after the first made from the one before and its index. */
export const recur = (
  first: bigint,
  from: number,
  to: number,
  next: (term: bigint, k: bigint) => bigint
): bigint[] => {
  const terms = [first]
  for (let k = from; k < to; k++) terms.push(next(terms[k - from], BigInt(k)))
  return terms
}
