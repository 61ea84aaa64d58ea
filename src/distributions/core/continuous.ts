import type { ContinuousDistribution } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'
import { OnTheLine } from './line.js'

/** A law with a density. Unless a family says otherwise it covers the line, and draws by inversion. */
export abstract class Continuous extends OnTheLine implements ContinuousDistribution {
  get kind(): 'continuous' {
    return 'continuous'
  }

  get lo(): number {
    return -Infinity
  }

  get hi(): number {
    return Infinity
  }

  /** The point where a tail has mass `p`, which is above 0 and at most 1/2. */
  protected abstract invert(p: number, upper: boolean): number

  draw(rng: Rng): number {
    return this.pointAt(rng.unit(), false)
  }

  protected precedes(x: number): boolean {
    return x <= this.lo
  }

  protected pointAt(p: number, upper: boolean): number {
    return p > 0.5 ? this.invert(1 - p, !upper) : this.invert(p, upper)
  }
}

/** A law with a density on the positive numbers. */
export abstract class Positive extends Continuous {
  override get lo(): number {
    return 0
  }
}

/** Keeps a draw that underflowed or overflowed inside (0, ∞), where it can be another law's parameter. */
export const keepPositive = (x: number): number =>
  x > 0 ? (x < Infinity ? x : Number.MAX_VALUE) : Number.MIN_VALUE
