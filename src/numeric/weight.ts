import { bitLength, gcd, scaleByPowerOfTwo, scaledQuotient } from './bigint.js'
import { Rational, type Scalar } from './rational.js'
import { writtenTerms } from './written.js'

/** A fraction whose numerator or denominator passes this many bits (about 79,000 digits) becomes a float. */
export const MAX_EXACT_BITS = 2 ** 18

const STEP = 256
const HIGH = 2 ** STEP
const LOW = 2 ** -STEP

const ANY_NUMBER = undefined as unknown as number

/** The bits of a number that is not negative. `atLeast` saves reading the digits that are known to be there. */
const bitsOf = (n: bigint, atLeast: number = 0): number => {
  const size = Number(n)
  if (size < Infinity) return Math.max(atLeast, Math.log2(size))
  const known = Math.floor(atLeast)
  return Math.max(atLeast, known + bitLength(n >> BigInt(known)))
}

/**
 * What exact evaluation multiplies and adds: an unreduced fraction, or a float with a scale of its own, so
 * that long products do not underflow. An operation on a float gives a float.
 *
 * A weight also counts the densities multiplied into it. In a sum the term with the fewest wins, which is
 * how an atom outranks a density.
 */
export class Weight {
  private constructor(
    readonly exact: boolean,
    readonly numerator: bigint,
    readonly denominator: bigint,
    /** Of a float. Of a fraction, only its sign. */
    readonly mantissa: number,
    /** The power of two of a float. It is 0 for a fraction. */
    readonly exponent: number,
    /** About the length of the longer of a fraction's two terms. It is 0 for a float. */
    readonly bits: number,
    readonly densities: number
  ) {}

  /**
   * Never used. V8 fixes the layout of a class by its first instance. From whole numbers it would have to change
   * that layout later, after which it can fail for ever to optimise code that holds a constant: ten times slower.
   */
  static readonly FIRST_INSTANCE: unknown = new Weight(false, 0n, 1n, ANY_NUMBER, ANY_NUMBER, ANY_NUMBER, 0)
  static readonly ZERO: Weight = new Weight(true, 0n, 1n, 0, 0, 0, 0)
  static readonly ONE: Weight = new Weight(true, 1n, 1n, 1, 0, 0, 0)
  static readonly FLOAT_ONE: Weight = new Weight(false, 0n, 1n, 1, 0, 0, 0)

  /** The denominator is positive. Pass its bits where they are known. */
  static fraction(
    top: bigint,
    bottom: bigint,
    bottomBits: number = bitsOf(bottom),
    densities: number = 0
  ): Weight {
    const sign = top > 0n ? 1 : top < 0n ? -1 : 0
    const size = sign < 0 ? -top : top
    const bits = size > bottom ? bitsOf(size, bottomBits) : bottomBits
    if (bits > MAX_EXACT_BITS) return Weight.float(...scaledQuotient(top, bottom), densities)
    return new Weight(true, top, bottom, sign, 0, bits, densities)
  }

  /** The finite number `mantissa` times 2 to the `exponent`. */
  static float(mantissa: number, exponent: number = 0, densities: number = 0): Weight {
    let m = mantissa
    let e = exponent
    for (; Math.abs(m) < LOW && m !== 0; e -= STEP) m *= HIGH
    for (; Math.abs(m) > HIGH && Math.abs(m) < Infinity; e += STEP) m *= LOW
    return new Weight(false, 0n, 1n, m, m === 0 ? 0 : e, 0, densities)
  }

  /** e to the `log`, which is below infinity. */
  static fromLog(log: number, densities: number = 0): Weight {
    if (Math.abs(log) < 700 || log === -Infinity) return Weight.float(Math.exp(log), 0, densities)
    const exponent = Math.round(log / Math.LN2)
    return Weight.float(Math.exp(Math.max(-1, Math.min(1, log - exponent * Math.LN2))), exponent, densities)
  }

  /** A fraction if `exact` is asked for and `x` was written as one, and otherwise a float. */
  static of(x: Scalar, exact: boolean = true): Weight {
    if (typeof x !== 'number') {
      const weight = Weight.fraction(x.numerator, x.denominator)
      return exact ? weight : weight.toFloat()
    }
    const terms = exact ? writtenTerms(x) : undefined
    return terms ? Weight.fraction(terms[0], terms[1]) : Weight.float(x)
  }

  static sum(weights: Iterable<Weight>): Weight {
    let total = Weight.ZERO
    for (const weight of weights) total = total.add(weight)
    return total
  }

  get isZero(): boolean {
    return this.mantissa === 0
  }

  /** -1, 0 or 1. */
  get sign(): number {
    return Math.sign(this.mantissa)
  }

  /** Whether it is exactly 1, so that dividing by it can be skipped. */
  get isOne(): boolean {
    return this.exact && this.densities === 0 && this.numerator === this.denominator
  }

  /** The cost of arithmetic on this weight, where a float costs 1. */
  get cost(): number {
    return 1 + this.bits / 1024
  }

  toFloat(): Weight {
    if (!this.exact) return this
    if (this === Weight.ONE) return Weight.FLOAT_ONE
    if (this.bits < 50)
      return Weight.float(Number(this.numerator) / Number(this.denominator), 0, this.densities)
    const [mantissa, exponent] = scaledQuotient(this.numerator, this.denominator)
    return Weight.float(mantissa, exponent, this.densities)
  }

  withDensities(densities: number): Weight {
    if (densities === this.densities) return this
    const { exact, numerator, denominator, mantissa, exponent, bits } = this
    return new Weight(exact, numerator, denominator, mantissa, exponent, bits, densities)
  }

  mul(other: Weight): Weight {
    if (other === Weight.ONE) return this
    if (this === Weight.ONE) return other
    const densities = this.densities + other.densities
    if (this.exact && other.exact) {
      const bits = this.bits + other.bits
      if (bits <= MAX_EXACT_BITS) {
        const top = this.numerator * other.numerator
        const sign = this.mantissa * other.mantissa
        return new Weight(true, top, this.denominator * other.denominator, sign, 0, bits, densities)
      }
    }
    const a = this.toFloat()
    const b = other.toFloat()
    return Weight.float(a.mantissa * b.mantissa, a.exponent + b.exponent, densities)
  }

  /** The same as `mul`, for a conditional probability: its denominator often cancels the path's numerator. */
  mulConditional(other: Weight): Weight {
    if (!this.exact || !other.exact || other.bits < 64 || this.numerator < other.denominator)
      return this.mul(other)
    const quotient = this.numerator / other.denominator
    if (quotient * other.denominator !== this.numerator) return this.mul(other)
    return Weight.fraction(
      quotient * other.numerator,
      this.denominator,
      this.bits,
      this.densities + other.densities
    )
  }

  /** The same fraction over a denominator, which must be one that it can be written over. */
  over({ denominator, bits }: Weight): Weight {
    if (denominator === this.denominator) return this
    return Weight.fraction(
      (this.numerator * denominator) / this.denominator,
      denominator,
      bits,
      this.densities
    )
  }

  /** `other` is not zero. */
  div(other: Weight): Weight {
    const densities = this.densities - other.densities
    if (this.exact && other.exact) {
      const same = this.denominator === other.denominator
      const top = same ? this.numerator : this.numerator * other.denominator
      const bottom = same ? other.numerator : this.denominator * other.numerator
      return bottom < 0n
        ? Weight.fraction(-top, -bottom, undefined, densities)
        : Weight.fraction(top, bottom, undefined, densities)
    }
    const a = this.toFloat()
    const b = other.toFloat()
    return Weight.float(a.mantissa / b.mantissa, a.exponent - b.exponent, densities)
  }

  add(other: Weight): Weight {
    if (this.mantissa === 0) return this.exact ? other : other.toFloat()
    if (other.mantissa === 0) return other.exact ? this : this.toFloat()
    if (this.densities !== other.densities) return this.densities < other.densities ? this : other
    if (this.exact && other.exact) return this.addFraction(other)
    const a = this.toFloat()
    const b = other.toFloat()
    const exponent = Math.max(a.exponent, b.exponent)
    const sum =
      a.exponent === b.exponent
        ? a.mantissa + b.mantissa
        : scaleByPowerOfTwo(a.mantissa, a.exponent - exponent) +
          scaleByPowerOfTwo(b.mantissa, b.exponent - exponent)
    return Weight.float(sum, exponent, this.densities)
  }

  // The terms of one table mostly share a denominator, or have two in a simple ratio, whose gcd is quick.
  private addFraction(other: Weight): Weight {
    const { numerator, denominator, densities } = this
    if (denominator === other.denominator)
      return Weight.fraction(numerator + other.numerator, denominator, this.bits, densities)
    if (denominator < other.denominator) return other.addFraction(this)
    const quotient = denominator / other.denominator
    const remainder = denominator - quotient * other.denominator
    if (remainder === 0n)
      return Weight.fraction(numerator + other.numerator * quotient, denominator, this.bits, densities)
    const common = gcd(other.denominator, remainder)
    const widening = other.denominator / common
    const top = numerator * widening + other.numerator * (denominator / common)
    return Weight.fraction(top, denominator * widening, this.bits + bitsOf(widening), densities)
  }

  neg(): Weight {
    const { exact, numerator, denominator, mantissa, exponent, bits, densities } = this
    return new Weight(exact, -numerator, denominator, 0 - mantissa, exponent, bits, densities)
  }

  sub(other: Weight): Weight {
    return this.add(other.neg())
  }

  /** A whole power of a weight that is not negative. */
  pow(count: number): Weight {
    if (count === 0) return Weight.ONE
    if (count === 1 || this.isZero) return this
    const densities = this.densities * count
    if (this.exact && this.numerator === this.denominator) return Weight.ONE.withDensities(densities)
    if (this.exact && this.bits * count <= MAX_EXACT_BITS) {
      const power = BigInt(count)
      return Weight.fraction(this.numerator ** power, this.denominator ** power, this.bits * count, densities)
    }
    const plain = this.toNumber() ** count
    return plain > LOW && plain < HIGH && Math.abs(this.toNumber() - 1) > 1e-3
      ? Weight.float(plain, 0, densities)
      : Weight.fromLog(count * this.log(), densities)
  }

  /** In lowest terms, where a long computation would otherwise keep growing. */
  reduced(): Weight {
    const rational = this.toRational()
    return rational ? Weight.of(rational).withDensities(this.densities) : this
  }

  /** Whether the two are written alike. */
  equals(other: Weight): boolean {
    const { exact, numerator, denominator, mantissa, exponent, densities } = this
    if (exact !== other.exact || densities !== other.densities) return false
    return exact
      ? numerator === other.numerator && denominator === other.denominator
      : mantissa === other.mantissa && exponent === other.exponent
  }

  /** Orders by value, whatever the densities. */
  compare(other: Weight): number {
    return this.withDensities(0).sub(other.withDensities(0)).sign
  }

  /** The natural logarithm. */
  log(): number {
    const { mantissa, exponent } = this.toFloat()
    const plain = scaleByPowerOfTwo(mantissa, exponent)
    if (this.exact && Math.abs(plain - 1) < 0.25)
      return Math.log1p(this.withDensities(0).sub(Weight.ONE).toNumber())
    return plain > LOW && plain < HIGH ? Math.log(plain) : Math.log(mantissa) + exponent * Math.LN2
  }

  toNumber(): number {
    const { mantissa, exponent } = this.toFloat()
    return scaleByPowerOfTwo(mantissa, exponent)
  }

  toRational(): Rational | undefined {
    return this.exact ? Rational.of(this.numerator, this.denominator) : undefined
  }
}
