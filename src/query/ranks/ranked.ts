// Points that are known by their ranks, and vectors of them.
import * as R from '../../measure/real.js'
import { type Real, type RealHandler, Unknown } from '../../measure/unknown.js'
import { asReal, type Fold, Vec } from '../../measure/vector.js'
import { compareScalars, type Scalar } from '../../numeric/rational.js'
import { ioc } from '../../sets/borel.js'
import { needsMoreThanRank, type Scale } from './scale.js'

/** A value that can only be compared. */
export abstract class Ordered extends Unknown {
  constructor() {
    super(BY_ORDER)
  }

  /** Whether it is the one to ask, when it is compared with another of these. */
  readonly leads: boolean = false

  /** Negative, zero or positive, as it is below, equal to or above `other`. */
  abstract compareWith(other: Real | Scalar): number
}

const compare = (a: Real, b: Real): number => {
  if (a === b) return 0
  if (b instanceof Ordered && (b.leads || !(a instanceof Ordered))) return -b.compareWith(a)
  return (a as Ordered).compareWith(b)
}

const BY_ORDER: RealHandler = {
  compare,
  isIn: (x, { intervals }) =>
    x instanceof Ordered &&
    intervals.some(
      ({ lo, hi, loClosed, hiClosed }) =>
        x.compareWith(lo) >= (loClosed ? 0 : 1) && x.compareWith(hi) <= (hiClosed ? 0 : -1)
    ),
  unary: (operation) => {
    throw needsMoreThanRank(`the program uses R.${operation}`)
  },
  binary: (operation, a, b) => {
    if (operation === 'max' || operation === 'min') return compare(a, b) < 0 === (operation === 'max') ? b : a
    throw needsMoreThanRank(`the program uses R.${operation}`)
  }
}

/** The point Q(rank). It may be shared by paths, so it remembers nothing. */
export class Ranked extends Ordered {
  constructor(
    readonly scale: Scale,
    readonly rank: Real
  ) {
    super()
  }

  private isRankAtMost(level: Scalar): boolean {
    if (compareScalars(level, 0) <= 0) return false
    return compareScalars(level, 1) >= 0 || R.isIn(this.rank, ioc(-Infinity, level))
  }

  compareWith(other: Real | Scalar): number {
    const { scale, rank } = this
    if (!(other instanceof Unknown)) {
      if (other === Infinity || other === -Infinity) return -Math.sign(other)
      if (!this.isRankAtMost(scale.upTo(other))) return 1
      return scale.atoms || this.isRankAtMost(scale.below(other)) ? -1 : 0
    }
    // Two different ranks may fall on one hidden atom.
    if (!(other instanceof Ranked) || other.scale !== scale || !scale.atoms)
      throw needsMoreThanRank('two undecided values are compared')
    return R.lt(rank, other.rank) ? -1 : R.eq(rank, other.rank) ? 0 : 1
  }
}

/** A vector whose order statistics are taken among ranks. A plain number c has the rank F(c). */
export class RankedVec<A> extends Vec<A> {
  constructor(
    private readonly scale: Scale,
    private readonly inner: Vec<A>,
    /** The number that has each rank, for each fold of this vector. Paths share it, since a replay maps nothing. */
    private readonly numbers: Map<number, number>
  ) {
    super()
  }

  get length(): number {
    return this.inner.length
  }

  map<B>(f: (a: A) => B): Vec<B> {
    return new RankedVec(this.scale, this.inner.map(f), this.numbers)
  }

  private rankOf(x: Real): Real {
    const { scale, numbers } = this
    if (x instanceof Ranked && x.scale === scale) return x.rank
    if (typeof x !== 'number') throw needsMoreThanRank('a fold is given another undecided value')
    const rank = Number.isFinite(x) ? scale.asDouble(scale.upTo(x)) : x
    if ((numbers.get(rank) ?? x) !== x)
      throw needsMoreThanRank(`no mass lies between ${x} and another number`)
    numbers.set(rank, x + 0)
    return rank
  }

  private pointAt(rank: Real): Real {
    if (typeof rank !== 'number') return new Ranked(this.scale, rank)
    const known = this.numbers.get(rank)
    if (known === undefined) throw needsMoreThanRank('an order statistic is needed as a plain number')
    return known
  }

  fold(fold: Fold): unknown {
    if (fold.kind === 'count' || fold.kind === 'some') return this.inner.fold(fold)
    if (fold.kind !== 'rank') throw needsMoreThanRank(`the program uses a fold of the kind '${fold.kind}'`)
    return this.pointAt(this.inner.map((x) => this.rankOf(asReal(x))).fold(fold) as Real)
  }

  toJSON(): never {
    throw needsMoreThanRank('the vector is written out')
  }
}
