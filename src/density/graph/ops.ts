import { digamma, logGamma } from '../../numeric/special/gamma.js'
import { LOG_ROOT_TWO_PI, sigmoid, softplus } from '../../numeric/special/logs.js'
import { logNormalTail } from '../../numeric/special/normal.js'

/** What a node of a graph computes. From `mul` on, each is a function of one or two operands. */
export const Op = {
  coordinate: 0,
  /** The node's constant, plus each operand times its factor. */
  linear: 1,
  /** The log of the sum of the exponentials of its operands. */
  logSum: 2,
  /** The first result of the routine that the node's constant numbers. */
  call: 3,
  /** A further result of its operand, a call, which it follows directly. */
  result: 4,
  mul: 5,
  square: 6,
  reciprocal: 7,
  sqrt: 8,
  exp: 9,
  log: 10,
  log1p: 11,
  logistic: 12,
  softplus: 13,
  abs: 14,
  max: 15,
  min: 16,
  /** The second operand where the first is not negative, and otherwise the node's constant. */
  where: 17,
  pow: 18,
  expm1: 19,
  sin: 20,
  cos: 21,
  tanh: 22,
  atan: 23,
  logGamma: 24,
  logNormalTail: 25
} as const
export type Op = (typeof Op)[keyof typeof Op]

const rareValue = (op: number, a: number, b: number): number => {
  if (op === Op.pow) return a ** b
  if (op === Op.expm1) return Math.expm1(a)
  if (op === Op.tanh) return Math.tanh(a)
  if (op === Op.logGamma) return logGamma(a)
  if (op === Op.logNormalTail) return logNormalTail(a)
  return op === Op.sin ? Math.sin(a) : op === Op.cos ? Math.cos(a) : Math.atan(a)
}

/** The value of a function of one or two operands. Only literal cases compile to a jump table. */
export const valueOf = (op: number, a: number, b: number, constant: number): number => {
  switch (op) {
    case 5 satisfies typeof Op.mul:
      return a * b
    case 6 satisfies typeof Op.square:
      return a * a
    case 7 satisfies typeof Op.reciprocal:
      return 1 / a
    case 8 satisfies typeof Op.sqrt:
      return Math.sqrt(a)
    case 9 satisfies typeof Op.exp:
      return Math.exp(a)
    case 10 satisfies typeof Op.log:
      return Math.log(a)
    case 11 satisfies typeof Op.log1p:
      return Math.log1p(a)
    case 12 satisfies typeof Op.logistic:
      return sigmoid(a)
    case 13 satisfies typeof Op.softplus:
      return softplus(a)
    case 14 satisfies typeof Op.abs:
      return Math.abs(a)
    case 15 satisfies typeof Op.max:
      return Math.max(a, b)
    case 16 satisfies typeof Op.min:
      return Math.min(a, b)
    case 17 satisfies typeof Op.where:
      return a < 0 ? constant : b
    default:
      return rareValue(op, a, b)
  }
}

const rareSlope = (op: number, a: number, b: number, value: number): number => {
  if (op === Op.pow) return b === 0 ? 0 : b * a ** (b - 1)
  if (op === Op.expm1) return Math.exp(a)
  if (op === Op.tanh) return 1 - value * value
  if (op === Op.logGamma) return digamma(a)
  if (op === Op.logNormalTail) return a > 1e4 ? -a - 1 / a : -Math.exp(-0.5 * a * a - LOG_ROOT_TWO_PI - value)
  return op === Op.sin ? Math.cos(a) : op === Op.cos ? -Math.sin(a) : 1 / (1 + a * a)
}

/** The derivative by the first operand. */
export const firstSlope = (op: number, a: number, b: number, value: number): number => {
  switch (op) {
    case 5 satisfies typeof Op.mul:
      return b
    case 6 satisfies typeof Op.square:
      return 2 * a
    case 7 satisfies typeof Op.reciprocal:
      return -value * value
    case 8 satisfies typeof Op.sqrt:
      return 0.5 / value
    case 9 satisfies typeof Op.exp:
      return value
    case 10 satisfies typeof Op.log:
      return 1 / a
    case 11 satisfies typeof Op.log1p:
      return 1 / (1 + a)
    case 12 satisfies typeof Op.logistic:
      return a > 5 ? value * sigmoid(-a) : value * (1 - value)
    case 13 satisfies typeof Op.softplus:
      return sigmoid(a)
    case 14 satisfies typeof Op.abs:
      return a < 0 ? -1 : 1
    case 15 satisfies typeof Op.max:
    case 16 satisfies typeof Op.min:
      return value === a ? 1 : 0
    case 17 satisfies typeof Op.where:
      return 0
    default:
      return rareSlope(op, a, b, value)
  }
}

/** The derivative by the second operand. */
export const secondSlope = (op: number, a: number, _: number, value: number): number => {
  if (op === Op.mul) return a
  if (op === Op.where) return a < 0 ? 0 : 1
  if (op === Op.pow) return a > 0 ? value * Math.log(a) : 0
  return value === a ? 0 : 1
}
