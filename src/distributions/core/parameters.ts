import { invalid } from '../../errors/checks.js'
import { Rational, type Scalar } from '../../numeric/rational.js'

/** Whether `x` can be a rate, a scale or a shape. */
export const isPositive = (x: number): boolean => x > 0 && x < Infinity

/** Whether `x` can be a probability. */
export const isProbability = (x: number): boolean => x >= 0 && x <= 1

/** Whether `x` can be a number of events. */
export const isCount = (x: number): boolean => x >= 0 && Number.isInteger(x)

/** Returns a finite number, and throws for anything else. */
export const finite = (operation: string, name: string, x: number): number => {
  if (Number.isFinite(x)) return x
  throw invalid(operation, name, x, 'a finite number')
}

/** Returns a finite number above 0, and throws for anything else. */
export const positive = (operation: string, name: string, x: number): number => {
  if (typeof x === 'number' && isPositive(x)) return x
  throw invalid(operation, name, x, 'a finite number above 0')
}

/** As `positive`, for a width, where 0 is an attempt at a point mass. */
export const width = (operation: string, name: string, x: number): number => {
  if (typeof x === 'number' && isPositive(x)) return x
  throw invalid(
    operation,
    name,
    x,
    `a finite number above 0${x === 0 ? '; for a point mass, use dirac' : ''}`
  )
}

/** The double for the end of an interval. */
export const end = (operation: string, name: string, x: Scalar): number =>
  finite(operation, name, x instanceof Rational ? x.toNumber() : x)

/** The double for a probability. */
export const probability = (operation: string, name: string, p: Scalar): number => {
  if (typeof p === 'number') {
    if (isProbability(p)) return p + 0
  } else if (p instanceof Rational && p.numerator >= 0n && p.numerator <= p.denominator) return p.toNumber()
  throw invalid(operation, name, p, 'in [0, 1]')
}

/** 1 − p, which for a fraction near 1 has more digits than the double of p would give. */
export const complement = (p: Scalar): number => (typeof p === 'number' ? 1 - p : p.neg().add(1).toNumber())

/** Throws unless `items` is an array, plain or typed, with at least `least` entries. */
export const checkList = (operation: string, name: string, items: unknown, least: number = 1): void => {
  if ((Array.isArray(items) || ArrayBuffer.isView(items)) && (items as unknown[]).length >= least) return
  throw invalid(operation, name, items, least > 0 ? `an array of length ${least} or more` : 'an array')
}

/** Throws unless `p` is a level that a quantile can have. */
export const checkLevel = (p: number): void => {
  if (!isProbability(p)) throw invalid('quantile', 'p', p, 'in [0, 1]')
}
