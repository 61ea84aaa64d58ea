import { isRefusal } from '../errors/giry-error.js'
import * as M from '../index.js'

/** The part of a law on the line that has a density. */
export class Density {
  /** The least and the greatest outcome of the law. */
  readonly ends: readonly [number, number]
  /** Whether its values come from integrals or from a cut-off sum, and not from a formula. */
  readonly isRough: boolean
  /** A log density that is given as −∞ inside the support may be as large as this. */
  readonly underflow: number
  private readonly known: Map<number, number> = new Map()

  constructor(readonly law: M.Law) {
    this.isRough = law.method === 'numeric' || law.method === 'bounded'
    this.underflow = law.method === 'bounded' ? -25 : this.isRough ? -700 : -Number.MAX_VALUE
    this.ends = law.method === 'bounded' ? [-Infinity, Infinity] : [law.quantile(0), law.quantile(1)]
  }

  logAt(x: number): number {
    let log = this.known.get(x)
    if (log === undefined)
      this.known.set(x, (log = this.orFarOut(x, () => this.law.logDensity(x), -Infinity)))
    return log
  }

  /** The absolute error of a log density of this size. */
  noiseOf(log: number): number {
    return Number.isFinite(log) ? (this.isRough ? 1e-9 : 1e-14) + 4 * Number.EPSILON * Math.abs(log) : 0
  }

  /** P(X > x) if `isUpper`, and otherwise P(X ≤ x). Atoms count. */
  tail(x: number, isUpper: boolean): number {
    return this.orFarOut(x, () => (isUpper ? this.law.sf(x) : this.law.cdf(x)), 0)
  }

  /** The mass strictly between two points, and the tail probability that it was taken from. */
  between(lo: number, hi: number): { readonly mass: number; readonly tail: number } {
    const atom = this.law.kind === 'mixed' ? this.law.measure(M.sets.point(hi)).value : 0
    const below = this.tail(hi, false)
    const tail = below <= 0.5 ? below : this.tail(lo, true)
    const outer = below <= 0.5 ? this.tail(lo, false) : this.tail(hi, true)
    return { mass: Math.max(0, tail - outer - atom), tail }
  }

  /** Whether a density of 0 at this point is truly 0, and not too small for a double. */
  hasGapAt(x: number): boolean {
    if (x <= this.ends[0] || x >= this.ends[1]) return true
    return !this.isRough && this.tail(x, false) > 0 && this.tail(x, true) > 0
  }

  /** A law with unexplored mass refuses plain numbers in its far tails. */
  private orFarOut(x: number, ask: () => number, farOut: number): number {
    try {
      return ask()
    } catch (error) {
      if (!isRefusal(error) || this.law.method !== 'bounded') throw error
      const sides = [M.sets.ioc(-Infinity, x), M.sets.ioo(x, Infinity)]
      if (sides.some((side) => this.law.measure(side).upper < 1e-11)) return farOut
      throw error
    }
  }
}
