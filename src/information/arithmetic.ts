import type { Rational } from '../index.js'

/** The log of a whole number of any length. */
const logOfWhole = (n: bigint): number => {
  const float = Number(n)
  if (float < Infinity) return Math.log(float)
  const shift = 4 * n.toString(16).length - 64
  return Math.log(Number(n >> BigInt(shift))) + shift * Math.LN2
}

/** ln(a / b), with all its digits also where a is near b. */
export const logOfRatio = (a: bigint, b: bigint): number => {
  if (a === 0n || b === 0n) return a === b ? 0 : a === 0n ? -Infinity : Infinity
  if (a < b) return -logOfRatio(b, a)
  const shift = 4 * (b.toString(16).length - (a - b).toString(16).length) + 64
  if (shift < -900) return logOfWhole(a / b)
  const scaled = shift >= 0 ? ((a - b) << BigInt(shift)) / b : ((a - b) >> BigInt(-shift)) / b
  return Math.log1p(Number(scaled) * 2 ** -shift)
}

/** ln(e^a + e^b). */
export const logAdd = (a: number, b: number): number =>
  Math.min(a, b) === -Infinity ? Math.max(a, b) : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)))

const gcd = (a: bigint, b: bigint): bigint => {
  while (b > 0n) [a, b] = [b, a % b]
  return a
}

/** Fractions over one denominator, so that they add without being reduced at each step. */
export const overOneDenominator = (
  fractions: ReadonlyArray<Rational>
): { readonly numerators: ReadonlyArray<bigint>; readonly denominator: bigint } => {
  let common = 1n
  for (const { denominator } of fractions) common *= denominator / gcd(common, denominator)
  return {
    numerators: fractions.map(({ numerator, denominator }) => numerator * (common / denominator)),
    denominator: common
  }
}

/** The list, if none of it is missing. */
export const allOf = <A>(items: ReadonlyArray<A | undefined>): ReadonlyArray<A> | undefined =>
  items.every((item) => item !== undefined) ? items : undefined

/** About the distance from `x` to the next double. */
export const spacingAt = (x: number): number => Math.max(Math.abs(x) * Number.EPSILON, 1e-307)

/** The first item of the greatest score. */
export const greatest = <A>(items: ReadonlyArray<A>, score: (item: A) => number): A =>
  items.reduce((best, item) => (score(item) > score(best) ? item : best))
