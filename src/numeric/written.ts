import { gcd, smallGcd } from './bigint.js'

/** A numerator and a positive denominator, not always in lowest terms. */
export type FractionTerms = readonly [numerator: bigint, denominator: bigint]

const MAX_DIGITS = 12

/** The shortest decimal that rounds to `x`, with its count of significant digits. */
const shortestDecimal = (x: number): { readonly digits: number; readonly terms: () => FractionTerms } => {
  const [mantissa, exponent] = x.toExponential().split('e')
  const figures = mantissa.replace('.', '')
  const digits = figures.length - (x < 0 ? 1 : 0)
  const power = Number(exponent) - digits + 1
  const scale = (): bigint => 10n ** BigInt(Math.abs(power))
  return { digits, terms: () => (power >= 0 ? [BigInt(figures) * scale(), 1n] : [BigInt(figures), scale()]) }
}

/** The first continued-fraction convergent that rounds to `x`, if it has at most `digits` digits in all. */
const simplestFraction = (x: number, digits: number): FractionTerms | undefined => {
  const size = Math.abs(x)
  let [p, q, previousP, previousQ] = [Math.floor(size), 1, 1, 0]
  let rest = size - p
  while (p / q !== size) {
    const inverse = 1 / rest
    const whole = Math.floor(inverse)
    ;[p, q, previousP, previousQ] = [whole * p + previousP, whole * q + previousQ, p, q]
    rest = inverse - whole
    if (!(p * q < 10 ** digits)) return undefined
  }
  return `${p}${q}`.length <= digits && q > 1 ? [BigInt(x < 0 ? -p : p), BigInt(q)] : undefined
}

const lowest = ([top, bottom]: FractionTerms): FractionTerms => {
  const common = gcd(top, bottom)
  return [top / common, bottom / common]
}

/**
 * What the author of a double most likely wrote, in lowest terms: 0.1 is 1/10 and 1/3 is a third. A double with no form of
 * 12 digits, such as `1 - 0.9`, was computed, and has none.
 */
export const writtenTerms = (x: number): FractionTerms | undefined => {
  if (Number.isSafeInteger(x)) return [BigInt(x), 1n]
  if (!Number.isFinite(x)) return undefined
  // Short decimals are by far the most common, and no other short fraction rounds to one.
  for (let scale = 10; scale <= 1e4 && Math.abs(x) < 1e3; scale *= 10) {
    const scaled = Math.round(x * scale)
    if (scaled / scale !== x) continue
    const common = smallGcd(Math.abs(scaled), scale)
    return [BigInt(scaled / common), BigInt(scale / common)]
  }
  const decimal = shortestDecimal(x)
  return (
    simplestFraction(x, Math.min(decimal.digits - 1, MAX_DIGITS)) ??
    (decimal.digits <= MAX_DIGITS ? lowest(decimal.terms()) : undefined)
  )
}

/** The exact binary value of a finite double. */
export const binaryTerms = (x: number): FractionTerms => {
  let scaled = x
  let shift = 0n
  while (!Number.isInteger(scaled)) {
    scaled *= 256
    shift += 8n
  }
  return [BigInt(scaled), 1n << shift]
}
