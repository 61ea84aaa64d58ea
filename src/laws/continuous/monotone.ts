import { written } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import { minus, ONE, over, plus, type Point, pointAt, roughly, times, weightOf, ZERO } from './point.js'

/** A strictly monotone map. `log` and `power` are applied to positive values only. */
export type Monotone =
  | { readonly kind: 'affine'; readonly scale: Point; readonly shift: Point }
  | { readonly kind: 'exp' | 'log' }
  | { readonly kind: 'power'; readonly exponent: Point }

const MAX_EXACT_EXPONENT = 64n

const power = (x: Point, exponent: Point): Point => {
  if (x.value === 0) return exponent.value > 0 ? ZERO : roughly(Infinity)
  const value = x.value ** exponent.value
  if (!x.exact || !exponent.exact) return value === 0 && x.value === Infinity ? ZERO : roughly(value)
  const { numerator, denominator } = exponent.exact
  if (denominator > MAX_EXACT_EXPONENT || numerator * numerator > MAX_EXACT_EXPONENT ** 2n)
    return roughly(value)
  const raised = x.exact.pow(Number(numerator))
  // A root is exact if a short fraction near it passes the test.
  const root = denominator === 1n ? raised : (written(value) ?? written(Number(value.toPrecision(12))))
  return root?.pow(Number(denominator)).equals(raised) ? pointAt(root) : roughly(value)
}

const exp = (x: Point): Point =>
  x.value === -Infinity ? ZERO : x.exact?.numerator === 0n ? ONE : roughly(Math.exp(x.value))

const log = (x: Point): Point => (x.exact?.equals(1) ? ZERO : roughly(Math.log(Math.max(0, x.value))))

const atLeastZero = (x: Point): Point => (x.value < 0 ? ZERO : x)

export const isIncreasing = (map: Monotone): boolean =>
  map.kind === 'affine' ? map.scale.value > 0 : map.kind !== 'power' || map.exponent.value > 0

export const apply = (map: Monotone, x: Point): Point => {
  switch (map.kind) {
    case 'affine':
      return plus(times(x, map.scale), map.shift)
    case 'exp':
      return exp(x)
    case 'log':
      return log(x)
    case 'power':
      return power(atLeastZero(x), map.exponent)
  }
}

/** The point that maps to `y`. For a `y` beyond the range, it is the end of the domain on that side. */
export const invert = (map: Monotone, y: Point): Point => {
  switch (map.kind) {
    case 'affine':
      return over(minus(y, map.shift), map.scale)
    case 'exp':
      return log(y)
    case 'log':
      return exp(y)
    case 'power':
      return power(atLeastZero(y), over(ONE, map.exponent))
  }
}

/** The size of the inverse's derivative at `y`. At 0 it is taken just beside, where it is finite. */
export const inverseSlope = (map: Monotone, y: Point): Weight => {
  const logY = (): number => Math.log(Math.max(y.value, Number.MIN_VALUE))
  switch (map.kind) {
    case 'affine':
      return y.exact
        ? Weight.of(Math.sign(map.scale.value)).div(weightOf(map.scale))
        : Weight.float(1 / Math.abs(map.scale.value))
    case 'exp':
      return Weight.fromLog(-logY())
    case 'log':
      return Weight.fromLog(y.value)
    case 'power':
      return Weight.fromLog((1 / map.exponent.value - 1) * logY() - Math.log(Math.abs(map.exponent.value)))
  }
}
