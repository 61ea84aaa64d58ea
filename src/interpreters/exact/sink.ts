import type { IntegerDistribution } from '../../measure/distribution.js'
import type { Unknown } from '../../measure/unknown.js'
import { Weight } from '../../numeric/weight.js'
import type { World } from './world.js'

/** The mass of a sub-program that reached no outcome. */
export class Ledger {
  unexplored: Weight = Weight.ZERO
  /** Known never to terminate. */
  trapped: Weight = Weight.ZERO

  /** `reach` is the log weight of the path that led to the sub-program, where paths are being pruned. */
  constructor(readonly reach: number) {}

  get isEmpty(): boolean {
    return this.unexplored.isZero && this.trapped.isZero
  }

  get total(): Weight {
    return this.unexplored.add(this.trapped)
  }

  lose(weight: Weight, account: 'unexplored' | 'trapped' = 'unexplored'): void {
    if (!weight.isZero) this[account] = this[account].add(weight.withDensities(0))
  }

  /** Takes over what an inner sub-program lost, on a path of this weight. */
  absorb(inner: Ledger, weight: Weight): void {
    if (inner.isEmpty) return
    this.lose(inner.unexplored.mul(weight))
    this.lose(inner.trapped.mul(weight), 'trapped')
  }
}

/** Where the outcomes of a sub-program go. */
export interface Sink {
  readonly ledger: Ledger
  take(value: unknown, weight: Weight, world: World): void
  /** Offered by a sink that keeps every outcome, where the whole program is one array of draws. */
  readonly takeUnique?: (value: ReadonlyArray<unknown>, weight: Weight) => void
  /** Offered by a sink that needs only the law of an integer primitive, and not each of its outcomes. */
  readonly takeLaw?: (distribution: IntegerDistribution, weight: Weight) => void
}

/** A continuous draw that the program expects as a plain number. It is fixed only if a function receives it. */
export class Pending {
  constructor(readonly real: Unknown) {}
}

/** Calling this through a level makes a plain number of a `Pending`. */
export const asPlain = (value: unknown): unknown => value
