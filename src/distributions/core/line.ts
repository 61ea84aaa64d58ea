import type { Univariate } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'
import { checkLevel } from './parameters.js'

/**
 * What every law on the line shares: the ends of the support and of [0, 1]. A family supplies one tail
 * function and one inverse, each told which tail is meant, and is asked only inside its support.
 */
export abstract class OnTheLine implements Univariate {
  abstract readonly name: string
  abstract readonly params: ReadonlyArray<unknown>
  abstract readonly lo: number
  abstract readonly hi: number
  abstract draw(rng: Rng): number
  abstract logDensity(x: number): number
  abstract mean(): number | undefined
  abstract variance(): number | undefined

  /** Whether `x` is to the left of all the mass. */
  protected abstract precedes(x: number): boolean

  /** The log of P(X > x) if `upper`, and otherwise of P(X ≤ x). */
  protected abstract logTail(x: number, upper: boolean): number

  /** The point where a tail has mass `p`, which is above 0 and below 1. */
  protected abstract pointAt(p: number, upper: boolean): number

  protected tail(x: number, upper: boolean): number {
    return Math.exp(this.logTail(x, upper))
  }

  cdf(x: number): number {
    return this.precedes(x) ? 0 : x >= this.hi ? 1 : this.tail(x, false)
  }

  sf(x: number): number {
    return this.precedes(x) ? 1 : x >= this.hi ? 0 : this.tail(x, true)
  }

  logCdf(x: number): number {
    return this.precedes(x) ? -Infinity : x >= this.hi ? 0 : this.logTail(x, false)
  }

  logSf(x: number): number {
    return this.precedes(x) ? 0 : x >= this.hi ? -Infinity : this.logTail(x, true)
  }

  quantile(p: number): number {
    checkLevel(p)
    return p === 0 ? this.lo : p === 1 ? this.hi : this.clamp(this.pointAt(p, false))
  }

  upperQuantile(q: number): number {
    checkLevel(q)
    return q === 0 ? this.hi : q === 1 ? this.lo : this.clamp(this.pointAt(q, true))
  }

  protected clamp(x: number): number {
    return Math.min(Math.max(x, this.lo), this.hi) + 0
  }
}
