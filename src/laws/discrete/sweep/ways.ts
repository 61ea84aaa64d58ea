import { Weight } from '../../../numeric/weight.js'

/** What a sweep counts with: whole numbers for an exact answer, and otherwise floats. */
export interface Ways<T> {
  readonly one: T
  readonly add: (a: T, b: T) => T
  readonly times: (a: T, b: T) => T
  /** a × top / bottom, where that is a whole number if `a` is. */
  readonly scaled: (a: T, top: number, bottom: number) => T
  /** A weight, up to the denominator that it shares with the others of its group. */
  readonly of: (weight: Weight) => T
  readonly isZero: (a: T) => boolean
  readonly areEqual: (a: T, b: T) => boolean
  /** A function from a part to its share of this total. */
  readonly shareOf: (total: T) => (part: T) => Weight
}

export const WHOLE: Ways<bigint> = {
  one: 1n,
  add: (a, b) => a + b,
  times: (a, b) => a * b,
  scaled: (a, top, bottom) => (a * BigInt(top)) / BigInt(bottom),
  of: ({ numerator }) => numerator,
  isZero: (a) => a === 0n,
  areEqual: (a, b) => a === b,
  shareOf: (total) => {
    const { bits } = Weight.fraction(1n, total)
    return (part) => Weight.fraction(part, total, bits)
  }
}

export const FLOATS: Ways<Weight> = {
  one: /* @__PURE__ */ Weight.float(1),
  add: (a, b) => a.add(b),
  times: (a, b) => a.mul(b),
  scaled: (a, top, bottom) => a.mul(Weight.float(top / bottom)),
  of: (weight) => weight.toFloat(),
  isZero: (a) => a.isZero,
  areEqual: (a, b) => a.equals(b),
  shareOf: (total) => (part) => part.div(total)
}

/** The terms of a sequence, each worked out from the one before when it is first wanted. */
export const sequence = <T>(first: T, next: (before: T, index: number) => T): ((index: number) => T) => {
  const terms = [first]
  return (index) => {
    while (terms.length <= index) terms.push(next(terms[terms.length - 1], terms.length))
    return terms[index]
  }
}

/** The binomial coefficients. */
export const binomials = <T>(ways: Ways<T>): ((n: number, k: number) => T) => {
  const rows = new Map<number, (k: number) => T>()
  return (n, k) => {
    let row = rows.get(n)
    if (!row) rows.set(n, (row = sequence(ways.one, (before, i) => ways.scaled(before, n - i + 1, i))))
    return row(Math.min(k, n - k))
  }
}
