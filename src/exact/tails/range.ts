import { GiryError } from '../../errors/giry-error.js'
import * as R from '../../measure/real.js'
import { type BinaryOperation, type Real, type RealHandler, Unknown } from '../../measure/unknown.js'
import { compareScalars } from '../../numeric/rational.js'

/** The numbers of a range do not all give one answer. Those of a range further out might. */
export class TooNear extends GiryError {
  constructor() {
    super('unsupported', 'The far values of a draw do not all take one branch.')
  }
}

const endsOf = (x: Real): readonly [number, number] => {
  if (x instanceof Range) return [x.lo, x.hi]
  if (typeof x === 'number') return [x, x]
  throw new GiryError('unsupported', 'The far values of a draw meet a continuous draw.')
}

const spanning = (values: ReadonlyArray<number>): Real => {
  const [lo, hi] = [Math.min(...values), Math.max(...values)]
  return Object.is(lo, hi) ? lo : new Range(lo, hi)
}

const holdsZero = (x: Real): boolean => endsOf(x)[0] <= 0 && endsOf(x)[1] >= 0

/** Rounding keeps these monotone in each operand, so the ends of a result are results at the ends. */
const MONOTONE: ReadonlySet<BinaryOperation> = /* @__PURE__ */ new Set([
  'add',
  'sub',
  'mul',
  'div',
  'max',
  'min'
])

const notMonotone = (): GiryError =>
  new GiryError('unsupported', 'The far values of a draw have no known range.')

const RANGES: RealHandler = {
  compare(a, b) {
    const [[aLo, aHi], [bLo, bHi]] = [endsOf(a), endsOf(b)]
    if (aHi < bLo) return -1
    if (aLo > bHi) return 1
    throw new TooNear()
  },
  isIn(x, { intervals }) {
    const [lo, hi] = endsOf(x)
    if (
      intervals.every(
        (interval) => compareScalars(interval.hi, lo) < 0 || compareScalars(interval.lo, hi) > 0
      )
    )
      return false
    if (
      intervals.some((interval) => compareScalars(interval.lo, lo) < 0 && compareScalars(interval.hi, hi) > 0)
    )
      return true
    throw new TooNear()
  },
  unary(operation, x) {
    if (operation !== 'neg' && operation !== 'abs') throw notMonotone()
    if (operation === 'abs' && holdsZero(x)) throw new TooNear()
    return spanning(endsOf(x).map((end) => R[operation](end) as number))
  },
  binary(operation, a, b) {
    if (!MONOTONE.has(operation)) throw notMonotone()
    // A zero inside a range could give NaN or an infinity that its ends do not show.
    if (operation === 'div' && holdsZero(b)) throw new TooNear()
    if (operation === 'mul' && [a, b].some((x) => x instanceof Range && holdsZero(x))) throw new TooNear()
    return spanning(endsOf(a).flatMap((x) => endsOf(b).map((y) => R[operation](x, y) as number)))
  }
}

/**
 * Some number from `lo` to `hi`. It answers only what is true of all of them, and so needs no world. Two draws may
 * share one, so it is not even equal to itself.
 */
export class Range extends Unknown {
  constructor(
    readonly lo: number,
    readonly hi: number
  ) {
    super(RANGES)
  }
}
