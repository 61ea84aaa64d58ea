import { logBeta } from '../../numeric/special/gamma.js'

/** first · (first + step) · …, with `count` factors. Halving keeps the two sides of each product alike. */
export const rising = (first: bigint, step: bigint, count: number): bigint => {
  if (count <= 1) return count === 1 ? first : 1n
  const half = Math.floor(count / 2)
  return rising(first, step, half) * rising(first + BigInt(half) * step, step, count - half)
}

/** The binomial coefficient C(n, k), for k from 0 to n. */
export const choose = (n: number, k: number): bigint => {
  const count = Math.min(k, n - k)
  return rising(BigInt(n), -1n, count) / rising(1n, 1n, count)
}

/** The bits of C(n, k). */
export const chooseBits = (n: number, k: number): number =>
  (-Math.log(n + 1) - logBeta(k + 1, n - k + 1)) / Math.LN2
