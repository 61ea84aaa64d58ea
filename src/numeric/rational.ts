import { invalid } from '../errors/checks.js'
import { INSPECT } from '../errors/show.js'
import { gcd, reducerFor, scaleByPowerOfTwo, scaledQuotient } from './bigint.js'
import { binaryTerms, writtenTerms } from './written.js'

const LONG = 2n ** 512n

/** An exact fraction, in lowest terms with a positive denominator. Make one with `ratio`. */
export class Rational {
  private constructor(
    /** It carries the sign, and shares no factor with the denominator. */
    readonly numerator: bigint,
    /** Always positive. */
    readonly denominator: bigint
  ) {}

  /** The fraction `numerator / denominator`. */
  static of(numerator: bigint, denominator: bigint = 1n): Rational {
    if (denominator === 0n) throw invalid('ratio', 'the denominator', 0, 'other than 0')
    if (denominator === 1n) return new Rational(numerator, 1n)
    if (denominator < 0n) return Rational.of(-numerator, -denominator)
    if (denominator > LONG) return Rational.over(denominator)(numerator)
    const common = gcd(numerator, denominator)
    return new Rational(numerator / common, denominator / common)
  }

  /** Makes many fractions over one positive denominator, faster than one by one. */
  static over(denominator: bigint): (numerator: bigint) => Rational {
    const reduce = reducerFor(denominator)
    return (numerator) => new Rational(...reduce(numerator))
  }

  /** The sum. */
  add(other: Rational | number): Rational {
    const { numerator, denominator } = operand('add', other)
    return Rational.of(
      this.numerator * denominator + numerator * this.denominator,
      this.denominator * denominator
    )
  }

  /** The difference. */
  sub(other: Rational | number): Rational {
    return this.add(operand('sub', other).neg())
  }

  /** The product. */
  mul(other: Rational | number): Rational {
    const { numerator, denominator } = operand('mul', other)
    return Rational.of(this.numerator * numerator, this.denominator * denominator)
  }

  /** The quotient. Dividing by 0 is an `invalid-parameter`. */
  div(other: Rational | number): Rational {
    const { numerator, denominator } = operand('div', other)
    return Rational.of(this.numerator * denominator, this.denominator * numerator)
  }

  /** The negation. */
  neg(): Rational {
    return new Rational(-this.numerator, this.denominator)
  }

  /** A whole power, which may be negative. */
  pow(exponent: number): Rational {
    if (!Number.isSafeInteger(exponent)) throw invalid('pow', 'the exponent', exponent, 'a whole number')
    if (exponent < 0) return Rational.of(this.denominator, this.numerator).pow(-exponent)
    try {
      return new Rational(this.numerator ** BigInt(exponent), this.denominator ** BigInt(exponent))
    } catch {
      throw invalid('pow', 'the exponent', exponent, 'small enough for the result to fit a BigInt')
    }
  }

  /** -1, 0 or 1, as this is below, equal to or above `other`. */
  compare(other: Rational | number): -1 | 0 | 1 {
    if (other === Infinity || other === -Infinity) return other > 0 ? -1 : 1
    const { numerator, denominator } = operand('compare', other)
    const difference = this.numerator * denominator - numerator * this.denominator
    return difference < 0n ? -1 : difference > 0n ? 1 : 0
  }

  /** Whether the two are the same number. */
  equals(other: Rational | number): boolean {
    return this.compare(other) === 0
  }

  /** The nearest double. */
  toNumber(): number {
    return scaleByPowerOfTwo(...scaledQuotient(this.numerator, this.denominator))
  }

  /** '211/243', or '1' for a whole number. */
  toString(): string {
    return this.denominator === 1n ? `${this.numerator}` : `${this.numerator}/${this.denominator}`
  }

  /** The same text as `toString`, since JSON has no long integers. */
  toJSON(): string {
    return this.toString()
  }

  /** How `console.log` prints it. */
  [INSPECT](): string {
    return this.toString()
  }
}

/** A weight, a probability or the end of an interval. */
export type Scalar = number | Rational

/** The fraction that a scalar was written as, or nothing for a computed or infinite double. */
export const written = (x: Scalar): Rational | undefined => {
  if (typeof x !== 'number') return x
  const terms = writtenTerms(x)
  return terms && Rational.of(...terms)
}

/** The fraction that a finite scalar was written as, or else its exact binary value. */
export const toRational = (x: Scalar): Rational => written(x) ?? Rational.of(...binaryTerms(x as number))

/** The nearest double. */
export const toNumber = (x: Scalar): number => (x instanceof Rational ? x.toNumber() : x)

/** Orders scalars, infinite ones too. Ties between doubles are decided in rationals. */
export const compareScalars = (a: Scalar, b: Scalar): number => {
  if (typeof a !== 'number') return a.compare(b)
  if (typeof b !== 'number') return 0 - b.compare(a)
  return a < b ? -1 : a > b ? 1 : 0
}

const operand = (operation: string, x: Scalar | bigint): Rational => {
  if (x instanceof Rational) return x
  if (typeof x === 'bigint') return Rational.of(x)
  if (!Number.isFinite(x)) throw invalid(operation, 'a term', x, 'a finite number, a BigInt or a Rational')
  return toRational(x)
}

/**
 * The exact fraction p / q. A double stands for what was written, so `ratio(0.1)` is 1/10.
 * @example
 * assert.equal(String(M.ratio(2, 6).add(0.5)), '5/6')
 */
export const ratio = (p: Scalar | bigint, q: Scalar | bigint = 1n): Rational =>
  operand('ratio', p).div(operand('ratio', q))
