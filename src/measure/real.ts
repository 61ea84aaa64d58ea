import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { type BorelSet, has } from '../sets/borel.js'
import { type BinaryOperation, type Real, type RealHandler, type UnaryOperation, Unknown } from './unknown.js'

const handlerOf = (operation: string, a: Real, b: Real): RealHandler => {
  for (const operand of [a, b])
    if (!(operand instanceof Unknown) && (typeof operand !== 'number' || Number.isNaN(operand)))
      throw invalid(`R.${operation}`, 'an operand', operand, 'a number or a Real')
  return (a instanceof Unknown ? a : (b as Unknown)).handler
}

const compare = (operation: string, a: Real, b: Real): number => {
  if (typeof a === 'number' && typeof b === 'number') {
    if (a < b) return -1
    if (a > b) return 1
    if (a === b) return 0
  }
  return handlerOf(operation, a, b).compare(a, b)
}

const defined = (result: number, operation: string, a: number, b?: number): number => {
  if (!Number.isNaN(result)) return result
  const call = `R.${operation}(${b === undefined ? a : `${a}, ${b}`})`
  throw new GiryError('invalid-parameter', `${call} is not a number. Keep its operands within its domain.`)
}

const unary = (operation: UnaryOperation, x: Unknown): Real => handlerOf(operation, x, 0).unary(operation, x)

const binary = (operation: BinaryOperation, a: Real, b: Real): Real =>
  handlerOf(operation, a, b).binary(operation, a, b)

/** a < b. */
export const lt = (a: Real, b: Real): boolean => compare('lt', a, b) < 0
/** a ≤ b. */
export const le = (a: Real, b: Real): boolean => compare('le', a, b) <= 0
/** a > b. */
export const gt = (a: Real, b: Real): boolean => compare('gt', a, b) > 0
/** a ≥ b. */
export const ge = (a: Real, b: Real): boolean => compare('ge', a, b) >= 0
/** a = b. Two different continuous draws are never equal. */
export const eq = (a: Real, b: Real): boolean => compare('eq', a, b) === 0
/** Whether `x` is in the set. */
export const isIn = (x: Real, set: BorelSet): boolean =>
  x instanceof Unknown ? x.handler.isIn(x, set) : has(set, x)

/** a + b. */
export const add = (a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number' ? defined(a + b, 'add', a, b) : binary('add', a, b)
/** a − b. */
export const sub = (a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number' ? defined(a - b, 'sub', a, b) : binary('sub', a, b)
/** a × b. */
export const mul = (a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number' ? defined(a * b, 'mul', a, b) : binary('mul', a, b)
/** a / b. */
export const div = (a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number' ? defined(a / b, 'div', a, b) : binary('div', a, b)
/** a to the power b. */
export const pow = (a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number' ? defined(a ** b, 'pow', a, b) : binary('pow', a, b)
/** The greater of the two. */
export const max = (a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number' ? defined(Math.max(a, b), 'max', a, b) : binary('max', a, b)
/** The lesser of the two. */
export const min = (a: Real, b: Real): Real =>
  typeof a === 'number' && typeof b === 'number' ? defined(Math.min(a, b), 'min', a, b) : binary('min', a, b)

/** −x. */
export const neg = (x: Real): Real => (typeof x === 'number' ? defined(-x, 'neg', x) : unary('neg', x))
/** |x|. */
export const abs = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.abs(x), 'abs', x) : unary('abs', x)
/** e to the x. */
export const exp = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.exp(x), 'exp', x) : unary('exp', x)
/** The natural logarithm. A negative operand is an `invalid-parameter`. */
export const log = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.log(x), 'log', x) : unary('log', x)
/** The square root. A negative operand is an `invalid-parameter`. */
export const sqrt = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.sqrt(x), 'sqrt', x) : unary('sqrt', x)
