import type { Polynomial } from '../../../laws/continuous/polynomial.js'
import * as R from '../../../measure/real.js'
import type { BinaryOperation, Real } from '../../../measure/unknown.js'
import type { Pass } from '../../core/pass.js'
import { alone, Derived } from '../../variables/derived.js'
import { Drawn } from '../../variables/variable.js'
import { curveOf, hasPolynomialLaw, haveOneBase, type OfBase, ofBase } from './polynomials.js'

/** The log of a positive polynomial. It is kept so, since `score` of it weighs by that polynomial. */
export class LogOfCurve extends Derived implements OfBase {
  constructor(
    readonly base: Drawn,
    readonly f: Polynomial
  ) {
    super(base.handler)
  }

  get pass(): Pass {
    return this.base.pass
  }

  simplified(): Real {
    return R.log(alone(curveOf(this.base, this.f)))
  }
}

const powerOf = ({ base, f }: OfBase, exponent: unknown): OfBase | undefined => {
  const { polynomialDegree } = base.variable.owner.settings.limits
  const isWhole = typeof exponent === 'number' && Number.isInteger(exponent) && exponent > 0
  return isWhole && exponent * f.degree <= polynomialDegree ? { base, f: f.pow(exponent) } : undefined
}

/** The polynomial whose log a value is, if it is one of a draw whose own density is a polynomial. It runs inside a call. */
export const underLog = (real: Real): OfBase | undefined => {
  if (real instanceof LogOfCurve) return real
  if (!(real instanceof Drawn)) return undefined
  const { maps, variable } = real
  const last = maps.at(-1)
  const scale = last?.kind === 'affine' && last.shift.value === 0 ? last.scale.value : undefined
  const place = maps.length - (scale === undefined ? 1 : 2)
  if (place < 0 || maps[place].kind !== 'log') return undefined
  const inner = ofBase(new Drawn(variable, maps.slice(0, place)))
  return hasPolynomialLaw(inner.base) ? powerOf(inner, scale ?? 1) : undefined
}

/** A sum of such logs, or a whole multiple of one. Nothing for any other operation. */
export const withLogs = (operation: BinaryOperation, a: Real, b: Real): Real | undefined => {
  if (operation === 'add' && (a === 0 || b === 0)) return a === 0 ? b : a
  if (operation !== 'add' && operation !== 'mul') return undefined
  const [first, second] = [underLog(a), underLog(b)]
  let result: OfBase | undefined
  if (operation === 'mul') result = first ? powerOf(first, b) : second && powerOf(second, a)
  else if (first && second && haveOneBase(first, second))
    result = powerOf({ base: first.base, f: first.f.times(second.f) }, 1)
  return result && new LogOfCurve(result.base, result.f)
}
