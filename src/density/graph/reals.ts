import { GiryError } from '../../errors/giry-error.js'
import type { BinaryOperation, Real, RealHandler, UnaryOperation, Unknown } from '../../measure/unknown.js'
import { toNumber } from '../../numeric/rational.js'
import { type BorelSet, has } from '../../sets/borel.js'
import { Variable } from './arithmetic.js'
import { Expressions } from './expressions.js'
import { Op } from './ops.js'

/** An answer that the program was given: the sign of a node. A recording holds only where each is the same. */
export interface Guard {
  readonly node: number
  readonly sign: number
}

/** Answers `R` by writing in a graph. */
export class GraphReals extends Expressions implements RealHandler {
  readonly guards: Guard[] = []
  protected readonly handler: RealHandler = this

  compare(a: Real, b: Real): number {
    if (a === b && a instanceof Variable) return 0
    const difference = this.sub(a, b)
    const sign = Math.sign(this.current(difference)) + 0
    if (Number.isNaN(sign)) throw new GiryError('invalid-parameter', 'infer: a comparison met NaN.')
    if (typeof difference !== 'number') this.guards.push({ node: this.nodeOf(difference), sign })
    return sign
  }

  isIn(x: Unknown, set: BorelSet): boolean {
    for (const { lo, hi } of set.intervals)
      if (this.compare(x, toNumber(lo)) <= 0 || this.compare(x, toNumber(hi)) <= 0) break
    return has(set, this.current(x))
  }

  unary(operation: UnaryOperation, x: Unknown): Real {
    switch (operation) {
      case 'neg':
      case 'abs':
      case 'log':
      case 'log1p':
        return this[operation](x)
      default:
        return this.apply(Op[operation], x)
    }
  }

  binary(operation: BinaryOperation, a: Real, b: Real): Real {
    if (operation === 'add') return this.add(a, b)
    return operation === 'mul' ? this.mul(a, b) : this[operation](a, b)
  }
}
