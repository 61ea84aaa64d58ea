import { type Point, pointAt, ZERO } from '../../../laws/continuous/point.js'
import * as R from '../../../measure/real.js'
import type { BinaryOperation, Real, RealHandler, UnaryOperation, Unknown } from '../../../measure/unknown.js'
import { compareScalars, type Scalar } from '../../../numeric/rational.js'
import { type BorelSet, has } from '../../../sets/borel.js'
import { cut } from '../../variables/cut.js'
import { alone, Derived } from '../../variables/derived.js'
import { plainNumber, WITH_ANOTHER } from '../../variables/plain-number.js'
import { Fixed } from '../../variables/states.js'
import { Drawn, type Variables } from '../../variables/variable.js'
import { absolute, exponential, logarithm, negate, power, withConstant, withItself } from './algebra.js'
import { combine, compareApart, mustFix } from './combine.js'

/** Another domain's way to order two values. Nothing where it does not apply. */
export type Ordering = (a: Drawn, b: Drawn) => number | undefined

/** Answers `R` for the exact evaluator: by algebra where it can, by a cut where it must, else by integration. */
export class ExactReals implements RealHandler {
  constructor(
    private readonly variables: Variables,
    private readonly ordering: Ordering
  ) {}

  private point(x: Scalar): Point {
    return pointAt(x, this.variables.pass.exact)
  }

  /** The value as a number if it is one by now. */
  private settle(real: Real): Drawn | number {
    if (typeof real === 'number') return real
    if (real instanceof Derived) return this.settle(alone(real))
    if (!(real instanceof Drawn) || real.handler !== this)
      throw this.variables.pass.unsupported({
        reason: 'a Real from another program was used.',
        rewrite: 'Draw it in this one.'
      })
    this.variables.pass.spend(6)
    const [, state] = real.find()
    return state instanceof Fixed ? real.at(state.at).value : real
  }

  compare(first: Real, second: Real): number {
    const [a, b] = [this.settle(first), this.settle(second)]
    if (typeof b === 'number') return typeof a === 'number' ? compareScalars(a, b) : cut(a, this.point(b))
    if (typeof a === 'number') return -cut(b, this.point(a))
    if (a.variable === b.variable) {
      const difference = withItself('sub', a, b)
      if (difference instanceof Drawn) return cut(difference, ZERO)
      return Math.sign(
        typeof difference === 'number'
          ? difference
          : plainNumber(a, WITH_ANOTHER) - plainNumber(b, WITH_ANOTHER)
      )
    }
    const order = this.ordering(a, b) ?? compareApart(a, b)
    if (order !== undefined) return order
    plainNumber(mustFix(a, b) ?? a, WITH_ANOTHER)
    return this.compare(a, b)
  }

  isIn(x: Unknown, set: BorelSet): boolean {
    const real = this.settle(x)
    if (typeof real === 'number') return has(set, real)
    for (const { lo, hi } of set.intervals) {
      if (cut(real, this.point(lo)) < 0) return false
      if (cut(real, this.point(hi)) < 0) return true
    }
    return false
  }

  unary(operation: UnaryOperation, x: Unknown): Real {
    const real = this.settle(x)
    if (typeof real === 'number') return R[operation](real)
    switch (operation) {
      case 'neg':
        return negate(real)
      case 'abs':
        return absolute(real)
      case 'exp':
        return exponential(real)
      case 'log':
        return logarithm(real)
      case 'sqrt':
        return power(real, pointAt(0.5), 'R.sqrt')
      case 'logistic':
        return R.div(1, R.add(1, exponential(negate(real))))
      // Some are not monotone. The others, as compositions of exp and log, would lose their digits near 0.
      default:
        return R[operation](plainNumber(real, { how: `given to R.${operation}, which has no closed form` }))
    }
  }

  binary(operation: BinaryOperation, first: Real, second: Real): Real {
    if (second instanceof Derived && second.handler !== this)
      return second.handler.binary(operation, first, second)
    const [a, b] = [this.settle(first), this.settle(second)]
    if (typeof b === 'number')
      return typeof a === 'number' ? R[operation](a, b) : withConstant(operation, a, this.point(b), false)
    if (typeof a === 'number') return withConstant(operation, b, this.point(a), true)
    const isSameVariable = a.variable === b.variable
    if (isSameVariable && (operation === 'max' || operation === 'min'))
      return this.compare(a, b) < 0 === (operation === 'max') ? b : a
    const result = isSameVariable ? withItself(operation, a, b) : combine(operation, a, b)
    if (result !== undefined) return result
    plainNumber(mustFix(a, b) ?? a, WITH_ANOTHER)
    return this.binary(operation, a, b)
  }
}
