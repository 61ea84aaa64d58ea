import { type Point, pointAt, ZERO } from '../../../laws/continuous/point.js'
import * as R from '../../../measure/real.js'
import type { BinaryOperation, Real, RealHandler, UnaryOperation, Unknown } from '../../../measure/unknown.js'
import { compareScalars, type Scalar } from '../../../numeric/rational.js'
import { type BorelSet, has } from '../../../sets/borel.js'
import { cut } from '../../variables/cut.js'
import { alone, Derived } from '../../variables/derived.js'
import { plainNumber, WITH_ANOTHER } from '../../variables/plain-number.js'
import { Fixed, Free } from '../../variables/states.js'
import { Drawn, type Variables } from '../../variables/variable.js'
import { absolute, exponential, logarithm, negate, power, withConstant, withItself } from './algebra.js'
import { combine, compareApart, mustFix, withTied } from './combine.js'
import { LogOfCurve, withLogs } from './logarithms.js'
import { inPlane, Linear } from './polygons.js'
import { comparePolynomials, Curve, hasPolynomialLaw, withPolynomials } from './polynomials.js'
import { compareSpans, type PlainExtreme, withSpans } from './spans.js'

/** Another domain's way to order two values. Nothing where it does not apply. */
export type Ordering = (a: Drawn, b: Drawn) => number | undefined

/** Answers `R` for the exact evaluator: by algebra where it can, by a cut where it must, else by integration. */
export class ExactReals implements RealHandler {
  constructor(
    private readonly variables: Variables,
    private readonly ordering: Ordering
  ) {}

  private readonly plainExtreme: PlainExtreme = (direction, a, b) =>
    this.binaryAlone(direction, this.settle(a), this.settle(b))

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
    if (state instanceof Fixed) return real.at(state.at).value
    return state instanceof Free || !state.sameAs ? real : this.settle(new Drawn(state.sameAs, real.maps))
  }

  /** The same, but a polynomial of a free value stays one. */
  private operand(real: Real): Drawn | Curve | number {
    return real instanceof Curve && real.base.find()[1] instanceof Free ? real : this.settle(real)
  }

  compare(first: Real, second: Real): number {
    const order = this.variables.settings.keepsSpans ? compareSpans(first, second) : undefined
    if (order !== undefined) return order
    const gap = this.variables.settings.keepsPolygons ? inPlane('sub', first, second) : undefined
    if (gap !== undefined) return gap instanceof Linear ? gap.sign() : this.compare(gap, 0)
    const [x, y] = [this.operand(first), this.operand(second)]
    if (!(x instanceof Curve || y instanceof Curve)) return this.compareAlone(x, y)
    const infinite = [x, y].findIndex((operand) => operand === Infinity || operand === -Infinity)
    if (infinite >= 0) return infinite === 0 ? Math.sign(x as number) : -Math.sign(y as number)
    return comparePolynomials(x, y) ?? this.compareAlone(...this.apart(x, y))
  }

  /** Two operands that are not polynomials of one value, each by itself. */
  private apart(
    a: Drawn | Curve | number,
    b: Drawn | Curve | number
  ): readonly [Drawn | number, Drawn | number] {
    const [first, second] = [a, b].map((real) => (real instanceof Curve ? real.base : real))
    if (first instanceof Drawn && second instanceof Drawn && first.variable === second.variable)
      plainNumber(first, WITH_ANOTHER)
    return [this.settle(a), this.settle(b)]
  }

  private compareAlone(a: Drawn | number, b: Drawn | number): number {
    if (typeof b === 'number') return typeof a === 'number' ? compareScalars(a, b) : cut(a, this.point(b))
    if (typeof a === 'number') return -cut(b, this.point(a))
    if (a.variable === b.variable) {
      const difference = withItself('sub', a, b)
      if (difference instanceof Drawn) return cut(difference, ZERO)
      if (typeof difference === 'number') return Math.sign(difference)
      return (
        comparePolynomials(a, b) ?? Math.sign(plainNumber(a, WITH_ANOTHER) - plainNumber(b, WITH_ANOTHER))
      )
    }
    const gap = withTied('sub', a, b)
    if (gap !== undefined) return this.compare(gap, 0)
    const order = this.ordering(a, b) ?? compareApart(a, b)
    if (order !== undefined) return order
    plainNumber(mustFix(a, b) ?? a, WITH_ANOTHER)
    return this.compare(a, b)
  }

  isIn(x: Unknown, set: BorelSet): boolean {
    const real = x instanceof Linear ? x : this.operand(x)
    if (typeof real === 'number') return has(set, real)
    const isBelow = (end: Scalar): boolean => {
      if (real instanceof Drawn) return cut(real, this.point(end)) < 0
      if (typeof end === 'number') return this.compare(real, end) < 0
      return this.compare(R.mul(real, Number(end.denominator)), Number(end.numerator)) < 0
    }
    for (const { lo, hi } of set.intervals) {
      if (isBelow(lo)) return false
      if (isBelow(hi)) return true
    }
    return false
  }

  unary(operation: UnaryOperation, x: Unknown): Real {
    if (x instanceof Curve || x instanceof Linear) {
      if (operation === 'neg') return this.binary('mul', x, -1)
      if (operation === 'abs') return this.compare(x, 0) < 0 ? this.binary('mul', x, -1) : x
      if (operation === 'log' && x instanceof Curve && hasPolynomialLaw(x.base) && this.compare(x, 0) > 0)
        return new LogOfCurve(x.base, x.f)
    }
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
    const whole = this.keptWhole(operation, first, second)
    if (whole !== undefined) return whole
    const [x, y] = [this.operand(first), this.operand(second)]
    if (!(x instanceof Curve || y instanceof Curve)) return this.binaryAlone(operation, x, y)
    return withPolynomials(operation, x, y) ?? this.binaryAlone(operation, ...this.apart(x, y))
  }

  /** The result as a function of two uniforms, as an end of a span, or as the log of a polynomial, where it is one. */
  private keptWhole(operation: BinaryOperation, a: Real, b: Real): Real | undefined {
    if (a instanceof LogOfCurve || b instanceof LogOfCurve) return withLogs(operation, a, b)
    if (this.variables.settings.keepsSpans) return withSpans(operation, a, b, this.plainExtreme)
    if (!this.variables.settings.keepsPolygons) return undefined
    if (operation !== 'max' && operation !== 'min') return inPlane(operation, a, b)
    const gap = inPlane('sub', a, b)
    return gap === undefined ? undefined : this.compare(gap, 0) < 0 === (operation === 'max') ? b : a
  }

  private binaryAlone(operation: BinaryOperation, a: Drawn | number, b: Drawn | number): Real {
    if (typeof b === 'number')
      return typeof a === 'number' ? R[operation](a, b) : withConstant(operation, a, this.point(b), false)
    if (typeof a === 'number') return withConstant(operation, b, this.point(a), true)
    const isSameVariable = a.variable === b.variable
    if (isSameVariable && (operation === 'max' || operation === 'min'))
      return this.compare(a, b) < 0 === (operation === 'max') ? b : a
    const result = isSameVariable
      ? (withItself(operation, a, b) ?? withPolynomials(operation, a, b) ?? withLogs(operation, a, b))
      : (withTied(operation, a, b) ?? combine(operation, a, b))
    if (result !== undefined) return result
    plainNumber(mustFix(a, b) ?? a, WITH_ANOTHER)
    return this.binary(operation, a, b)
  }
}
