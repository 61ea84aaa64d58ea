import { GiryError } from '../../errors/giry-error.js'
import { abs, gcd } from '../../numeric/bigint.js'
import { type Rational, toRational, written } from '../../numeric/rational.js'
import { leastWhere } from '../../numeric/roots.js'
import { Weight } from '../../numeric/weight.js'
import { binaryTerms } from '../../numeric/written.js'
import { comparePoints, type Point, pointAt, roughly } from './point.js'

const termsOf = ({ value, exact }: Point): readonly [bigint, bigint] => {
  if (exact) return [exact.numerator, exact.denominator]
  if (Number.isFinite(value)) return binaryTerms(value)
  throw new GiryError(
    'unsupported',
    'law: a polynomial left the range of a double. Rescale the draw, or use sample.'
  )
}

/** A weight as a point, which is exact if the weight is. */
export const pointOf = (weight: Weight): Point =>
  weight.exact ? pointAt(weight.toRational() as Rational) : roughly(weight.toNumber())

/**
 * A polynomial, as whole coefficients over one denominator. Its arithmetic never rounds, since expanded powers
 * cancel badly. One that was made from a computed double is not `isExact`, and gives floats.
 */
export class Polynomial {
  private rounded: ReadonlyArray<number> | undefined = undefined

  private constructor(
    /** Lowest power first. The last is not 0. */
    private readonly coefficients: ReadonlyArray<bigint>,
    private readonly denominator: bigint,
    readonly isExact: boolean
  ) {}

  private static reduced(terms: bigint[], denominator: bigint, isExact: boolean): Polynomial {
    while (terms.at(-1) === 0n) terms.pop()
    const common = terms.reduce(
      (divisor, term) => (divisor === 1n ? 1n : gcd(divisor, term)),
      abs(denominator)
    )
    const signed = denominator < 0n ? -common : common
    return new Polynomial(
      terms.map((term) => term / signed),
      denominator / signed,
      isExact
    )
  }

  static constant(c: Point): Polynomial {
    const [top, bottom] = termsOf(c)
    return Polynomial.reduced([top], bottom, c.exact !== undefined)
  }

  /** scale × x + shift. */
  static line(scale: Point, shift: Point): Polynomial {
    return Polynomial.power(1).times(Polynomial.constant(scale)).plus(Polynomial.constant(shift))
  }

  /** x to a whole power. */
  static power(degree: number): Polynomial {
    return new Polynomial([...new Array<bigint>(degree).fill(0n), 1n], 1n, true)
  }

  /** It is 0 for every constant. */
  get degree(): number {
    return Math.max(0, this.coefficients.length - 1)
  }

  /** About the work of one product of it with another, in units of the budget. */
  get cost(): number {
    const bits = Weight.fraction(this.coefficients.at(-1) ?? 0n, this.denominator).bits
    return 10 + (this.degree + 1) ** 2 * (1 + bits / 256)
  }

  coefficient(power: number): Point {
    return pointOf(this.weight(this.coefficients.at(power) ?? 0n, this.denominator, true))
  }

  key(): string {
    return `${this.coefficients.join()}/${this.denominator}${this.isExact ? '' : '~'}`
  }

  plus(other: Polynomial): Polynomial {
    const [a, b] = [this.coefficients, other.coefficients]
    const terms = Array.from(
      { length: Math.max(a.length, b.length) },
      (_, i) => (a.at(i) ?? 0n) * other.denominator + (b.at(i) ?? 0n) * this.denominator
    )
    return Polynomial.reduced(terms, this.denominator * other.denominator, this.isExact && other.isExact)
  }

  negated(): Polynomial {
    return new Polynomial(
      this.coefficients.map((term) => -term),
      this.denominator,
      this.isExact
    )
  }

  minus(other: Polynomial): Polynomial {
    return this.plus(other.negated())
  }

  times(other: Polynomial): Polynomial {
    const terms = new Array<bigint>(this.degree + other.degree + 1).fill(0n)
    this.coefficients.forEach((a, i) => other.coefficients.forEach((b, j) => (terms[i + j] += a * b)))
    return Polynomial.reduced(terms, this.denominator * other.denominator, this.isExact && other.isExact)
  }

  /** The quotient by a constant other than 0. */
  over(c: Point): Polynomial {
    const [top, bottom] = termsOf(c)
    const terms = this.coefficients.map((term) => term * bottom)
    return Polynomial.reduced(terms, this.denominator * top, this.isExact && c.exact !== undefined)
  }

  pow(exponent: number): Polynomial {
    if (exponent === 0) return Polynomial.power(0)
    const half = this.pow(exponent >> 1)
    return exponent % 2 === 0 ? half.times(half) : half.times(half).times(this)
  }

  /** This polynomial of another. */
  of(inner: Polynomial): Polynomial {
    const term = (top: bigint): Polynomial => Polynomial.reduced([top], this.denominator, this.isExact)
    return this.coefficients.reduceRight((sum, top) => sum.times(inner).plus(term(top)), term(0n))
  }

  derivative(): Polynomial {
    const terms = this.coefficients.slice(1).map((term, i) => term * BigInt(i + 1))
    return Polynomial.reduced(terms, this.denominator, this.isExact)
  }

  /** The antiderivative that is 0 at a point. */
  integralFrom(start: Point): Polynomial {
    const common = this.coefficients.reduce(
      (all, _, i) => (all / gcd(all, BigInt(i + 1))) * BigInt(i + 1),
      1n
    )
    const terms = this.coefficients.map((term, i) => (term * common) / BigInt(i + 1))
    const whole = new Polynomial([0n, ...terms], this.denominator * common, this.isExact)
    const [top, bottom] = whole.fractionAt(start)
    return whole.minus(Polynomial.reduced([top], bottom, start.exact !== undefined))
  }

  /** The multiple of it that is 1 at a point, where it is not 0. */
  withUnitAt(x: Point): Polynomial {
    const [top, bottom] = this.fractionAt(x)
    const terms = this.coefficients.map((term) => term * bottom)
    return Polynomial.reduced(terms, this.denominator * top, this.isExact && x.exact !== undefined)
  }

  /** Its value at a finite point. */
  at(x: Point): Weight {
    return this.weight(...this.fractionAt(x), x.exact !== undefined)
  }

  signAt(x: Point): number {
    const evident = x.exact ? 0 : this.evidentSign(x.value)
    if (evident !== 0) return evident
    const top = Number.isFinite(x.value)
      ? this.fractionAt(x)[0]
      : (this.coefficients.at(-1) ?? 0n) * BigInt(Math.sign(x.value) ** this.degree)
    return top > 0n ? 1 : top < 0n ? -1 : 0
  }

  /** Its sign between two points that have none of its `roots` between them. */
  signBetween(lo: Point, hi: Point): number {
    if (!Number.isFinite(lo.value)) return this.signAt(lo)
    if (!Number.isFinite(hi.value)) return this.signAt(hi)
    const [from, to] = [lo, hi].map(({ value, exact }) => exact ?? toRational(value))
    // It may touch 0 at a few points, and is 0 at more only if it is everywhere.
    for (let parts = 2; parts <= this.degree + 2; parts++) {
      const sign = this.signAt(pointAt(from.add(to.sub(from).div(parts))))
      if (sign !== 0) return sign
    }
    return 0
  }

  /** Where it changes sign strictly between two points, ascending. A root that is a short fraction is exact. */
  roots(lo: Point, hi: Point, turns?: ReadonlyArray<Point>): Point[] {
    return this.signChanges(lo, hi, turns).filter(
      (root) => comparePoints(lo, root) < 0 && comparePoints(root, hi) < 0
    )
  }

  /** The same, with any root that rounding has put on one of the two points. */
  signChanges(lo: Point, hi: Point, turns?: ReadonlyArray<Point>): Point[] {
    if (this.degree === 0) return []
    const marks = [lo, ...(turns ?? this.derivative().roots(lo, hi)), hi]
      .map((point) => ({ point, sign: this.signAt(point) }))
      .filter(({ sign }) => sign !== 0)
    return marks.flatMap(({ point, sign }, i) =>
      i > 0 && sign !== marks[i - 1].sign ? [this.rootBetween(marks[i - 1].point, point)] : []
    )
  }

  /** Its sign in floats, or 0 where rounding could have changed that. */
  private evidentSign(x: number): number {
    const terms = (this.rounded ??= this.coefficients.map(Number))
    let sum = 0
    let size = 0
    for (let i = terms.length - 1; i >= 0; i--) {
      sum = sum * x + terms[i]
      size = size * Math.abs(x) + Math.abs(terms[i])
    }
    return Math.abs(sum) > 4 * terms.length * Number.EPSILON * size + 1e-290 ? Math.sign(sum) : 0
  }

  private rootBetween(lo: Point, hi: Point): Point {
    if (this.degree === 1)
      return pointOf(
        this.weight(-this.coefficients[0], 1n, true).div(Weight.fraction(this.coefficients[1], 1n))
      )
    const start = this.signAt(lo)
    const root = leastWhere((x) => x > lo.value && this.signAt(roughly(x)) !== start, lo.value, hi.value)
    const fraction = [root, root - (Math.abs(root) * Number.EPSILON) / 1.9]
      .map(written)
      .find((near) => near && this.isExact && this.signAt(pointAt(near)) === 0)
    return fraction ? pointAt(fraction) : roughly(root)
  }

  private fractionAt(x: Point): readonly [bigint, bigint] {
    const [top, bottom] = termsOf(x)
    let [sum, scale] = [0n, 1n]
    for (let i = this.coefficients.length - 1; i >= 0; i--) {
      sum = sum * top + this.coefficients[i] * scale
      if (i > 0) scale *= bottom
    }
    return [sum, scale * this.denominator]
  }

  private weight(top: bigint, bottom: bigint, isExact: boolean): Weight {
    const weight = Weight.fraction(top, bottom)
    return isExact && this.isExact ? weight : weight.toFloat()
  }
}
