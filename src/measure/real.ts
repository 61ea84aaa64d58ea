import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { logAdd, sigmoid } from '../numeric/special/logs.js'
import { type BorelSet, has } from '../sets/borel.js'
import { factorRows, rowsOf } from './triangle.js'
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
/** log(1 + x), accurate for a small x. */
export const log1p = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.log1p(x), 'log1p', x) : unary('log1p', x)
/** eˣ − 1, accurate for a small x. */
export const expm1 = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.expm1(x), 'expm1', x) : unary('expm1', x)
/** 1 / (1 + e⁻ˣ): the probability whose log odds are x. */
export const logistic = (x: Real): Real =>
  typeof x === 'number' ? defined(sigmoid(x), 'logistic', x) : unary('logistic', x)
/** The sine of an angle in radians. */
export const sin = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.sin(x), 'sin', x) : unary('sin', x)
/** The cosine of an angle in radians. */
export const cos = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.cos(x), 'cos', x) : unary('cos', x)
/** The hyperbolic tangent. */
export const tanh = (x: Real): Real =>
  typeof x === 'number' ? defined(Math.tanh(x), 'tanh', x) : unary('tanh', x)

const checkList = (operation: string, xs: unknown): void => {
  if (!Array.isArray(xs) && !ArrayBuffer.isView(xs))
    throw invalid(`R.${operation}`, 'an argument', xs, 'an array')
}

/** The sum of the numbers, which is 0 for none. */
export function sum(xs: ArrayLike<number>): number
export function sum(xs: ArrayLike<Real>): Real
export function sum(xs: ArrayLike<Real>): Real {
  checkList('sum', xs)
  let total: Real = 0
  for (let i = 0; i < xs.length; i++) total = add(total, xs[i])
  return total
}

/** The sum of the products of two lists of one length. */
export function dot(xs: ArrayLike<number>, ys: ArrayLike<number>): number
export function dot(xs: ArrayLike<Real>, ys: ArrayLike<Real>): Real
export function dot(xs: ArrayLike<Real>, ys: ArrayLike<Real>): Real {
  checkList('dot', xs)
  checkList('dot', ys)
  if (xs.length !== ys.length) throw invalid('R.dot', 'the pair of lengths', [xs.length, ys.length], 'equal')
  let total: Real = 0
  for (let i = 0; i < xs.length; i++) total = add(total, mul(xs[i], ys[i]))
  return total
}

const logAddExp = (a: Real, b: Real): Real => {
  if (typeof a === 'number' && typeof b === 'number') return defined(logAdd(a, b), 'logSumExp', a, b)
  const handler = handlerOf('logSumExp', a, b)
  if (a === -Infinity || b === -Infinity) return a === -Infinity ? b : a
  return handler.logAdd?.(a, b) ?? add(max(a, b), log1p(exp(neg(abs(sub(a, b))))))
}

/** The log of the sum of the exponentials, without overflow. It is -Infinity for no numbers. */
export function logSumExp(xs: ArrayLike<number>): number
export function logSumExp(xs: ArrayLike<Real>): Real
export function logSumExp(xs: ArrayLike<Real>): Real {
  checkList('logSumExp', xs)
  let total: Real = -Infinity
  for (let i = 0; i < xs.length; i++) total = logAddExp(total, xs[i])
  return total
}

const pivot = (variance: Real, row: number): Real => {
  if (typeof variance !== 'number' || (variance > 0 && variance < Infinity)) return sqrt(variance)
  throw new GiryError(
    'invalid-parameter',
    `R.cholesky: the matrix leaves a variance of ${variance} at row ${row}, but must be positive definite. ` +
      'Add a small number to its diagonal.'
  )
}

/**
 * The lower triangular L with L Lᵀ = `matrix`, as full rows. The matrix is positive definite, and only its
 * lower triangle is read.
 * @example
 * assert.deepEqual(M.R.cholesky([[4, 2], [2, 10]]), [[2, 0], [1, 3]])
 */
export function cholesky(matrix: ReadonlyArray<ArrayLike<number>>): number[][]
export function cholesky(matrix: ReadonlyArray<ArrayLike<Real>>): Real[][]
export function cholesky(matrix: ReadonlyArray<ArrayLike<Real>>): Real[][] {
  checkList('cholesky', matrix)
  const lower: Real[] = []
  matrix.forEach((row, i) => {
    checkList('cholesky', row)
    if (row.length !== matrix.length)
      throw invalid('R.cholesky', 'the shape of the matrix', [matrix.length, row.length], 'square')
    for (let j = 0; j <= i; j++) lower.push(row[j])
  })
  const handler = lower.find((entry) => entry instanceof Unknown)?.handler
  return rowsOf(handler?.cholesky?.(lower) ?? factorRows(lower, { sub, mul, div }, pivot))
}
