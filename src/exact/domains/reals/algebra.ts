import { GiryError } from '../../../errors/giry-error.js'
import { type Affine, areSameMaps, type Monotone, vertexOf } from '../../../laws/continuous/monotone.js'
import {
  comparePoints,
  minus,
  negated,
  ONE,
  over,
  plus,
  type Point,
  pointAt,
  roughly,
  times,
  ZERO
} from '../../../laws/continuous/point.js'
import type { BinaryOperation, Real } from '../../../measure/unknown.js'
import { cut } from '../../variables/cut.js'
import { Drawn, peel } from '../../variables/variable.js'

const MINUS_ONE = /* @__PURE__ */ negated(ONE)
const TWO = /* @__PURE__ */ pointAt(2)

const withMaps = (real: Drawn, maps: ReadonlyArray<Monotone>): Drawn => {
  const { monotoneMaps } = real.variable.owner.settings.limits
  if (maps.length > monotoneMaps)
    throw real.pass.unsupported({
      reason: `a Real goes through over ${monotoneMaps} non-linear steps.`,
      otherwise: 'Use sample.'
    })
  return new Drawn(real.variable, maps)
}

/** scale × real + shift, for finite terms and a scale other than 0. */
export const affine = (real: Drawn, scale: Point, shift: Point): Drawn => {
  const [inner, last] = peel(real)
  const map: Affine = {
    kind: 'affine',
    scale: times(last.scale, scale),
    shift: plus(times(last.shift, scale), shift)
  }
  if (map.scale.value === 0 || !Number.isFinite(map.scale.value + map.shift.value))
    throw real.pass.unsupported({
      reason: 'arithmetic on a Real left the range of a double.',
      rewrite: 'Rescale it.',
      otherwise: 'Or use sample.'
    })
  return withMaps(real, map.scale.exact?.equals(1) && map.shift.value === 0 ? inner : [...inner, map])
}

const affineOrConstant = (real: Drawn, scale: Point, shift: Point): Real =>
  scale.value === 0 ? shift.value : affine(real, scale, shift)

export const negate = (real: Drawn): Drawn => affine(real, MINUS_ONE, ZERO)

export const isNegative = (real: Drawn): boolean => cut(real, ZERO) < 0

export const absolute = (real: Drawn): Drawn => (isNegative(real) ? negate(real) : real)

/** The error for an operation that has no value on part of a law. */
const outsideDomain = (call: string, problem: string): GiryError =>
  new GiryError(
    'invalid-parameter',
    `${call}: ${problem} with positive probability. Truncate the draw, or branch on R.gt(x, 0).`
  )

export const exponential = (real: Drawn): Drawn =>
  withMaps(real, real.maps.at(-1)?.kind === 'log' ? real.maps.slice(0, -1) : [...real.maps, { kind: 'exp' }])

export const logarithm = (real: Drawn): Drawn => {
  if (isNegative(real)) throw outsideDomain('R.log', 'the operand is negative')
  return withMaps(
    real,
    real.maps.at(-1)?.kind === 'exp' ? real.maps.slice(0, -1) : [...real.maps, { kind: 'log' }]
  )
}

/** A finite power other than 0. A negative base needs a whole exponent. */
export const power = (real: Drawn, exponent: Point, call: string = 'R.pow'): Drawn => {
  if (exponent.value === 1) return real
  if (!isNegative(real)) return withMaps(real, [...real.maps, { kind: 'power', exponent }])
  if (!Number.isInteger(exponent.value)) throw outsideDomain(call, 'the operand is negative')
  const size = power(negate(real), exponent)
  return exponent.value % 2 === 0 ? size : negate(size)
}

const infinite = (real: Drawn, sign: number): number => (isNegative(real) ? -sign : sign) * Infinity

/** An operation on an undecided value and a number, which is on the left if `flipped`. */
export const withConstant = (
  operation: BinaryOperation,
  real: Drawn,
  constant: Point,
  flipped: boolean
): Real => {
  const c = constant.value
  const isFinite = Number.isFinite(c)
  switch (operation) {
    case 'add':
      return isFinite ? affine(real, ONE, constant) : c
    case 'sub':
      if (!isFinite) return flipped ? c : -c
      return flipped ? affine(real, MINUS_ONE, constant) : affine(real, ONE, negated(constant))
    case 'mul':
      return isFinite ? affineOrConstant(real, constant, ZERO) : infinite(real, Math.sign(c))
    case 'div':
      if (flipped) return c === 0 ? 0 : withConstant('mul', power(real, MINUS_ONE), constant, false)
      return c === 0
        ? infinite(real, Math.sign(1 / c))
        : isFinite
          ? affine(real, over(ONE, constant), ZERO)
          : 0
    case 'max':
      return cut(real, constant) < 0 ? c : real
    case 'min':
      return cut(real, constant) < 0 ? real : c
    case 'pow':
      if (!flipped) {
        if (isFinite) return c === 0 ? 1 : power(real, constant)
        return cut(absolute(real), ONE) < 0 === c > 0 ? 0 : Infinity
      }
      if (c < 0) throw outsideDomain('R.pow', `the base is ${c}, and the exponent is not whole`)
      if (c === 0 || !isFinite) return c ** (isNegative(real) ? -1 : 1)
      return c === 1 ? 1 : exponential(affine(real, roughly(Math.log(c)), ZERO))
  }
}

/** Arithmetic on two linear forms of one undecided value, which stays a function of it. Otherwise nothing. */
export const withItself = (operation: BinaryOperation, first: Drawn, second: Drawn): Real | undefined => {
  const [maps, a] = peel(first)
  const [otherMaps, b] = peel(second)
  if (!areSameMaps(maps, otherMaps)) return undefined
  const inner = withMaps(first, maps)
  switch (operation) {
    case 'add':
      return affineOrConstant(inner, plus(a.scale, b.scale), plus(a.shift, b.shift))
    case 'sub':
      return affineOrConstant(inner, minus(a.scale, b.scale), minus(a.shift, b.shift))
    case 'mul': {
      // A parabola has one monotone piece on each side of its vertex.
      const [p, q] = [over(a.shift, a.scale), over(b.shift, b.scale)]
      const product =
        comparePoints(p, q) === 0
          ? power(affine(inner, ONE, p), TWO)
          : withMaps(inner, [...maps, { kind: 'parabola', p, q, rises: cut(inner, vertexOf(p, q)) > 0 }])
      return affine(product, times(a.scale, b.scale), ZERO)
    }
    case 'div': {
      const quotient = over(a.scale, b.scale)
      const remainder = minus(a.shift, times(quotient, b.shift))
      return remainder.value === 0 ? quotient.value : affine(power(second, MINUS_ONE), remainder, quotient)
    }
    default:
      return undefined
  }
}
