import * as R from '../../../measure/real.js'
import type { BinaryOperation, Real, RealHandler, UnaryOperation, Unknown } from '../../../measure/unknown.js'
import { compareScalars } from '../../../numeric/rational.js'
import type { BorelSet } from '../../../sets/borel.js'
import { alone } from '../../variables/derived.js'
import { Fixed } from '../../variables/states.js'
import { Drawn } from '../../variables/variable.js'
import { AffineForm } from './form.js'
import type { Space } from './space.js'
import { scaled } from './terms.js'

const LINEAR: ReadonlyArray<BinaryOperation> = ['add', 'sub', 'mul', 'div']

/** Answers `R` for jointly normal values. What is not affine is left to the handler of single variables. */
export class Affine implements RealHandler {
  constructor(private readonly space: Space) {}

  compare(a: Real, b: Real): number {
    const infinite = [a, b].findIndex((x) => x === Infinity || x === -Infinity)
    if (infinite >= 0) return infinite === 0 ? Math.sign(a as number) : -Math.sign(b as number)
    const isAffine = (x: Real): boolean => typeof x === 'number' || x instanceof AffineForm
    const [first, second] = (isAffine(a) && isAffine(b) ? [R.sub(a, b), 0] : [a, b]).map(alone)
    return typeof first === 'number' && typeof second === 'number'
      ? compareScalars(first, second)
      : this.space.variables.handler.compare(first, second)
  }

  isIn(x: Unknown, set: BorelSet): boolean {
    return R.isIn(alone(x), set)
  }

  unary(operation: UnaryOperation, x: Unknown): Real {
    return operation === 'neg' ? this.binary('mul', x, -1) : R[operation](alone(x))
  }

  binary(operation: BinaryOperation, a: Real, b: Real): Real {
    // Matrices are mostly zeros and ones.
    if (operation === 'mul' ? a === 1 : operation === 'add' && a === 0) return b
    if (operation === 'mul' ? b === 1 : operation === 'add' && b === 0) return a
    if (operation === 'mul' && (a === 0 || b === 0)) return 0
    const linear = LINEAR.includes(operation) ? this.linear(operation, a, b) : undefined
    return linear ?? R[operation](alone(a), alone(b))
  }

  /** An operand as a form or a number. Any other is fixed by integration, which keeps the forms closed. */
  private operand(real: Real, other: Real): AffineForm | number | undefined {
    const { space } = this
    if (typeof real === 'number') return Number.isFinite(real) ? real : undefined
    if (real instanceof AffineForm) return real
    const simple = alone(real)
    if (!(simple instanceof Drawn)) return simple
    const [level, state] = simple.find()
    const isWorthFixing = level.parent === undefined && space.isJoint(other as AffineForm)
    return state instanceof Fixed || isWorthFixing ? space.pass.plainNumber(simple) : undefined
  }

  private linear(operation: BinaryOperation, first: Real, second: Real): Real | undefined {
    const { space } = this
    const a = this.operand(first, second)
    const b = this.operand(second, first)
    if (a === undefined || b === undefined) return undefined
    const [level, basis] = space.find((a instanceof AffineForm ? a : (b as AffineForm)).cell)
    const x = space.termsOf(a, basis)
    const y = space.termsOf(b, basis)
    if (operation === 'add' || operation === 'sub')
      return space.formOf(space.sum(level, x, y, operation === 'add' ? 1 : -1), basis)
    if (y.axes.length === 0 && operation === 'mul') return space.formOf(scaled(x, y.mean, 1), basis)
    if (y.axes.length === 0) return y.mean === 0 ? undefined : space.formOf(scaled(x, 1, y.mean), basis)
    if (x.axes.length === 0)
      return operation === 'mul' ? space.formOf(scaled(y, x.mean, 1), basis) : undefined
    // Given one factor, a product is affine in the other.
    return R[operation](a, alone(b))
  }
}
