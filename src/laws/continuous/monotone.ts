import { type Decay, exponentiated, logged, raised, stretched } from '../../numeric/decay.js'
import { written } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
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
  weightOf,
  ZERO
} from './point.js'
import { Polynomial } from './polynomial.js'

/** A strictly monotone map. `log` and `power` are applied to positive values only. */
export type Monotone =
  | { readonly kind: 'affine'; readonly scale: Point; readonly shift: Point }
  | { readonly kind: 'exp' | 'log' }
  | { readonly kind: 'power'; readonly exponent: Point }
  | Parabola

export type Affine = Extract<Monotone, { kind: 'affine' }>

/** (x + p)(x + q), on the side of its vertex where it rises, or on the other. */
interface Parabola {
  readonly kind: 'parabola'
  readonly p: Point
  readonly q: Point
  readonly rises: boolean
}

const MAX_EXACT_EXPONENT = 64n
const HALF = /* @__PURE__ */ pointAt(0.5)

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

const log = (x: Point): Point => {
  if (x.exact?.equals(1)) return ZERO
  // Near 1 a fraction knows digits that its double has lost.
  const isNearOne = x.exact && Math.abs(x.value - 1) < 0.25
  return roughly(isNearOne ? Math.log1p(minus(x, ONE).value) : Math.log(Math.max(0, x.value)))
}

const atLeastZero = (x: Point): Point => (x.value < 0 ? ZERO : x)

/** Where (x + p)(x + q) turns. */
export const vertexOf = (p: Point, q: Point): Point => negated(times(plus(p, q), HALF))

/** How far from its vertex a parabola reaches `y`. */
const reachOf = ({ p, q }: Parabola, y: Point): Point => {
  const half = times(minus(p, q), HALF)
  const square = plus(times(half, half), y)
  if (square.exact) return power(atLeastZero(square), HALF)
  const [a, b] = [Math.abs(half.value), Math.sqrt(Math.abs(y.value))]
  return roughly(y.value >= 0 ? Math.hypot(a, b) : Math.sqrt(Math.max(0, a - b)) * Math.sqrt(a + b))
}

const rootOf = (map: Parabola, y: Point): Point => {
  const [vertex, reach] = [vertexOf(map.p, map.q), reachOf(map, y)]
  const [root, other] = map.rises
    ? [plus(vertex, reach), minus(vertex, reach)]
    : [minus(vertex, reach), plus(vertex, reach)]
  if (root.exact || !(Math.abs(root.value) < Math.abs(other.value) / 2)) return root
  // The root nearer to 0 is a difference that cancels, so it is taken from the product of the two.
  const product = minus(times(map.p, map.q), y)
  return roughly(product.value / other.value)
}

export const isIncreasing = (map: Monotone): boolean => {
  if (map.kind === 'parabola') return map.rises
  return map.kind === 'affine' ? map.scale.value > 0 : map.kind !== 'power' || map.exponent.value > 0
}

/** Whether two maps are one. */
export const isSameMap = (a: Monotone, b: Monotone): boolean => {
  const same = (x: Point, y: Point): boolean => comparePoints(x, y) === 0
  if (a.kind === 'affine') return b.kind === 'affine' && same(a.scale, b.scale) && same(a.shift, b.shift)
  if (a.kind === 'parabola')
    return b.kind === 'parabola' && same(a.p, b.p) && same(a.q, b.q) && a.rises === b.rises
  return a.kind === 'power' ? b.kind === 'power' && same(a.exponent, b.exponent) : a.kind === b.kind
}

export const areSameMaps = (a: ReadonlyArray<Monotone>, b: ReadonlyArray<Monotone>): boolean =>
  a.length === b.length && a.every((map, i) => isSameMap(map, b[i]))

/** A map as a polynomial, if it is one of a modest degree. */
export const asPolynomial = (map: Monotone): Polynomial | undefined => {
  if (map.kind === 'affine') return Polynomial.line(map.scale, map.shift)
  if (map.kind === 'parabola') return Polynomial.line(ONE, map.p).times(Polynomial.line(ONE, map.q))
  const degree = map.kind === 'power' ? map.exponent.value : NaN
  return Number.isInteger(degree) && degree > 0 && degree <= MAX_EXACT_EXPONENT
    ? Polynomial.power(degree)
    : undefined
}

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
    case 'parabola':
      return times(plus(x, map.p), plus(x, map.q))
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
    case 'parabola':
      return rootOf(map, y)
  }
}

/** How the image of a law thins out, where the law itself has this decay towards `end`. */
export const decayUnder = (map: Monotone, end: Point, decay: Decay): Decay => {
  const isInfinite = !Number.isFinite(end.value)
  const isZeroOrInfinite = isInfinite || end.value === 0
  // A smooth map only stretches the distance from an end, by a slope that is not worth keeping.
  const smooth = stretched(decay, NaN)
  switch (map.kind) {
    case 'affine':
      return stretched(decay, Math.abs(map.scale.value) ** (isInfinite ? 1 : -1))
    case 'exp':
      return isInfinite ? exponentiated(decay) : smooth
    case 'log':
      return isZeroOrInfinite ? logged(decay) : smooth
    case 'power':
      return isZeroOrInfinite ? raised(decay, Math.abs(map.exponent.value)) : smooth
    case 'parabola':
      return isInfinite || end.value === vertexOf(map.p, map.q).value ? raised(decay, 2) : smooth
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
    case 'parabola':
      return Weight.fromLog(-Math.log(Math.max(2 * reachOf(map, y).value, Number.MIN_VALUE)))
  }
}
