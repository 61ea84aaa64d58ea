const SAFE = 2n ** 53n

/** The absolute value. */
export const abs = (n: bigint): bigint => (n < 0n ? -n : n)

/** The number of binary digits of |n|. */
export const bitLength = (n: bigint): number => {
  if (n === 0n) return 0
  const hex = abs(n).toString(16)
  return 4 * hex.length + 28 - Math.clz32(parseInt(hex[0], 16))
}

/** The gcd of two safe integers that are not negative. */
export const smallGcd = (first: number, second: number): number => {
  let a = first
  let b = second
  while (b !== 0) {
    // The remainder of two doubles is far slower than that of two 32-bit integers.
    const rest = a < 2 ** 31 && b < 2 ** 31 ? (a | 0) % (b | 0) : a % b
    a = b
    b = rest
  }
  return a
}

const LEADING_BITS = 50

/** Lehmer's method: runs Euclid on the leading digits in doubles, then applies all those steps at once. */
export const gcd = (first: bigint, second: bigint): bigint => {
  let a = abs(first)
  let b = abs(second)
  if (a < b) [a, b] = [b, a]
  let bits = b < SAFE ? 0 : bitLength(a)
  while (b >= SAFE) {
    let x = Number(a >> BigInt(bits - LEADING_BITS))
    while (x < 2 ** (LEADING_BITS - 1)) {
      bits -= x === 0 ? LEADING_BITS : Math.max(1, LEADING_BITS - 1 - Math.floor(Math.log2(x)))
      x = Number(a >> BigInt(bits - LEADING_BITS))
    }
    let y = Number(b >> BigInt(bits - LEADING_BITS))
    let [p, q, r, s] = [1, 0, 0, 1]
    while (y + r !== 0 && y + s !== 0) {
      const quotient = Math.floor((x + p) / (y + r))
      if (quotient !== Math.floor((x + q) / (y + s))) break
      ;[p, q, r, s, x, y] = [r, s, p - quotient * r, q - quotient * s, y, x - quotient * y]
    }
    ;[a, b] = q === 0 ? [b, a % b] : [BigInt(p) * a + BigInt(q) * b, BigInt(r) * a + BigInt(s) * b]
  }
  return b === 0n ? a : BigInt(smallGcd(Number(b), Number(a % b)))
}

/** The least common multiple of two positive numbers. */
export const lcm = (a: bigint, b: bigint): bigint => (a === b ? a : (a / gcd(a, b)) * b)

/** Divides `prime` out of `n` at most `limit` times, by repeated squaring. Returns the rest and the count. */
const divideOut = (n: bigint, prime: bigint, limit: number): readonly [bigint, number] => {
  if (limit < 1 || n % prime !== 0n) return [n, 0]
  const [rest, pairs] = divideOut(n / prime, prime * prime, Math.floor((limit - 1) / 2))
  const count = 2 * pairs + 1
  return count < limit && rest % prime === 0n ? [rest / prime, count + 1] : [rest, count]
}

const SMALL_PRIME_LIMIT = 256n

/**
 * Puts fractions over one positive denominator in lowest terms. Denominators of probabilities are mostly
 * powers of small primes, which divide out far faster than a gcd of two long numbers runs.
 */
export const reducerFor = (denominator: bigint): ((numerator: bigint) => readonly [bigint, bigint]) => {
  const factors: Array<readonly [bigint, number]> = []
  let rough = denominator
  for (let prime = 2n; prime < SMALL_PRIME_LIMIT && rough >= SAFE; prime++) {
    const [rest, count] = divideOut(rough, prime, Infinity)
    if (count > 0) factors.push([prime, count])
    rough = rest
  }
  return (numerator) => {
    if (numerator === 0n) return [0n, 1n]
    let top = numerator
    let common = 1n
    for (const [prime, limit] of factors) {
      const [rest, count] = divideOut(top, prime, limit)
      if (count > 0) common *= prime ** BigInt(count)
      top = rest
    }
    const shared = gcd(top, rough)
    return [top / shared, denominator / (common * shared)]
  }
}

/** `x` times 2 to the `exponent`, also where that power alone would overflow. */
export const scaleByPowerOfTwo = (x: number, exponent: number): number => {
  if (exponent === 0 || x === 0) return x
  const half = Math.trunc(exponent / 2)
  return x * 2 ** half * 2 ** (exponent - half)
}

/** A quotient as `[mantissa, exponent]`, correctly rounded, whatever the size of its terms. */
export const scaledQuotient = (numerator: bigint, denominator: bigint): readonly [number, number] => {
  const top = abs(numerator)
  if (top <= SAFE && denominator <= SAFE) return [Number(numerator) / Number(denominator), 0]
  const shift = 64 - bitLength(top) + bitLength(denominator)
  const [a, b] = shift >= 0 ? [top << BigInt(shift), denominator] : [top, denominator << BigInt(-shift)]
  const quotient = a / b
  // The last bit records a remainder, so that a near tie rounds the right way.
  const mantissa = Number(quotient * b === a ? quotient : quotient | 1n) * 2 ** -64
  return [numerator < 0n ? -mantissa : mantissa, 64 - shift]
}

/** The binomial coefficient C(n, k). */
export const binomialCoefficient = (n: number, k: number): bigint => {
  if (k < 0 || k > n) return 0n
  let result = 1n
  for (let i = 1; i <= Math.min(k, n - k); i++) result = (result * BigInt(n - i + 1)) / BigInt(i)
  return result
}
