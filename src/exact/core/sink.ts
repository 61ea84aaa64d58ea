import type { MomentOrder } from '../../laws/mixed/known-moments.js'
import type { IntegerDistribution } from '../../measure/distribution.js'
import { Undecided } from '../../measure/undecided.js'
import type { Weight } from '../../numeric/weight.js'
import type { Ledger } from './ledger.js'
import type { Path } from './path.js'

/** Where the outcomes of a sub-program go. */
export interface Sink {
  readonly ledger: Ledger
  take(value: unknown, path: Path): void
  /** Offered by a sink that has a shortcut for a new array of plain values, which differs from all the others. */
  readonly takeFresh?: (value: ReadonlyArray<unknown>, path: Path) => void
  /** Offered by a sink that needs only the law of an integer primitive, and not each of its outcomes. */
  readonly takeLaw?: (distribution: IntegerDistribution, weight: Weight) => void
  /** Offered by a sink that takes `Moments` of this order as an outcome, in place of all the numbers of a total. */
  readonly takesMoments?: MomentOrder
}

/** An outcome that the program expects as plain data. It is decided only if a function receives it. */
export abstract class Pending extends Undecided {
  /** The plain value. It runs inside a call, and so may ask questions. */
  abstract decide(): unknown
}
