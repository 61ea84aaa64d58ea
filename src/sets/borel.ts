import { invalid } from '../errors/checks.js'
import { INSPECT } from '../errors/show.js'
import { compareScalars, Rational, type Scalar } from '../numeric/rational.js'

/** A non-empty interval of the line. An infinite end is open. */
export interface Interval {
  /** The lower end, which may be -Infinity. */
  readonly lo: Scalar
  /** The upper end, which may be Infinity. */
  readonly hi: Scalar
  /** Whether `lo` belongs to it. */
  readonly loClosed: boolean
  /** Whether `hi` belongs to it. */
  readonly hiClosed: boolean
}

const showInterval = ({ lo, hi, loClosed, hiClosed }: Interval): string =>
  compareScalars(lo, hi) === 0
    ? `{${String(lo)}}`
    : `${loClosed ? '[' : '('}${String(lo)}, ${String(hi)}${hiClosed ? ']' : ')'}`

/** A finite union of intervals. Build one with the functions of `sets`. */
export class BorelSet {
  /** @internal Sets are made with the functions of `sets`. */
  constructor(
    /** They ascend, and no two of them touch. */
    readonly intervals: ReadonlyArray<Interval>
  ) {}

  /** Such as '(0, 1] ∪ {2}'. */
  toString(): string {
    return this.intervals.length === 0 ? '∅' : this.intervals.map(showInterval).join(' ∪ ')
  }

  /** The same text as `toString`, since JSON has no infinity. */
  toJSON(): string {
    return this.toString()
  }

  /** How `console.log` prints it. */
  [INSPECT](): string {
    return this.toString()
  }
}

/** The set with no points. */
export const empty: BorelSet = /* @__PURE__ */ new BorelSet([])

/** The interval between two ends, each open or closed. It is empty if they cross. */
export const interval = (lo: Scalar, hi: Scalar, loClosed: boolean, hiClosed: boolean): BorelSet => {
  for (const end of [lo, hi])
    if (!(end instanceof Rational) && (typeof end !== 'number' || Number.isNaN(end)))
      throw invalid('sets', 'the end of an interval', end, 'a number or a Rational; compare a Real with R.le')
  const isFinite = (end: Scalar): boolean => end !== Infinity && end !== -Infinity
  const piece = { lo, hi, loClosed: loClosed && isFinite(lo), hiClosed: hiClosed && isFinite(hi) }
  const order = compareScalars(lo, hi)
  return order < 0 || (order === 0 && piece.loClosed && piece.hiClosed) ? new BorelSet([piece]) : empty
}

/** The open interval (a, b). */
export const ioo = (a: Scalar, b: Scalar): BorelSet => interval(a, b, false, false)
/** The interval (a, b]. */
export const ioc = (a: Scalar, b: Scalar): BorelSet => interval(a, b, false, true)
/** The interval [a, b). */
export const ico = (a: Scalar, b: Scalar): BorelSet => interval(a, b, true, false)
/** The closed interval [a, b]. */
export const icc = (a: Scalar, b: Scalar): BorelSet => interval(a, b, true, true)
/** The set {x}. */
export const point = (x: Scalar): BorelSet => icc(x, x)
/** The whole line. */
export const all: BorelSet = /* @__PURE__ */ ioo(-Infinity, Infinity)

/** The points in any of the sets. */
export const union = (...parts: ReadonlyArray<BorelSet>): BorelSet => {
  const sorted = parts
    .flatMap((part) => part.intervals)
    .sort((a, b) => compareScalars(a.lo, b.lo) || Number(b.loClosed) - Number(a.loClosed))
  const merged: Interval[] = []
  for (const next of sorted) {
    const last = merged.at(-1)
    const gap = last ? compareScalars(next.lo, last.hi) : 1
    if (!last || gap > 0 || (gap === 0 && !last.hiClosed && !next.loClosed)) merged.push(next)
    else if ((compareScalars(next.hi, last.hi) || Number(next.hiClosed)) > 0)
      merged[merged.length - 1] = { ...last, hi: next.hi, hiClosed: next.hiClosed }
  }
  return new BorelSet(merged)
}

/** The points of the line outside the set. */
export const complement = ({ intervals }: BorelSet): BorelSet => {
  const gapBefore = (index: number): ReadonlyArray<Interval> => {
    const left = index > 0 ? intervals[index - 1] : undefined
    const right = intervals.at(index)
    return interval(left?.hi ?? -Infinity, right?.lo ?? Infinity, !left?.hiClosed, !right?.loClosed).intervals
  }
  return new BorelSet(Array.from({ length: intervals.length + 1 }, (_, index) => gapBefore(index)).flat())
}

/** The points in both sets. */
export const intersection = (a: BorelSet, b: BorelSet): BorelSet =>
  complement(union(complement(a), complement(b)))

/** The points of `a` that are not in `b`. */
export const difference = (a: BorelSet, b: BorelSet): BorelSet => complement(union(complement(a), b))

/** Whether the set has no points. */
export const isEmpty = (set: BorelSet): boolean => set.intervals.length === 0

/** Whether the two sets have the same points. */
export const equals = (a: BorelSet, b: BorelSet): boolean =>
  isEmpty(difference(a, b)) && isEmpty(difference(b, a))

/** Whether `x` is in the set. NaN and the infinities are in none. */
export const has = ({ intervals }: BorelSet, x: Scalar): boolean => {
  if (typeof x === 'number') {
    if (Number.isNaN(x)) return false
  } else if (!(x instanceof Rational))
    throw invalid('sets.has', 'the point', x, 'a number or a Rational; for a Real, use R.isIn(x, set)')
  let from = 0
  let to = intervals.length
  while (from < to) {
    const middle = (from + to) >> 1
    const { lo, hi, loClosed, hiClosed } = intervals[middle]
    if (compareScalars(x, lo) < (loClosed ? 0 : 1)) to = middle
    else if (compareScalars(hi, x) < (hiClosed ? 0 : 1)) from = middle + 1
    else return true
  }
  return false
}
