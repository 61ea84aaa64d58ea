import erfc from '@stdlib/math-base-special-erfc'
import erfcinv from '@stdlib/math-base-special-erfcinv'
import { LOG_ROOT_TWO_PI } from './logs.js'

/** P(Z > z) for a standard normal Z. */
export const normalTail = (z: number): number => 0.5 * erfc(z * Math.SQRT1_2)

/** log P(Z > z), by Laplace's continued fraction where the tail underflows. */
export const logNormalTail = (z: number): number => {
  if (z < 0) return Math.log1p(-normalTail(-z))
  if (z < 30) return Math.log(normalTail(z))
  let fraction = z
  for (let k = 10; k > 0; k--) fraction = z + k / fraction
  return -0.5 * z * z - LOG_ROOT_TWO_PI - Math.log(fraction)
}

/** The z with P(Z > z) = q. */
export const inverseNormalTail = (q: number): number => Math.SQRT2 * erfcinv(2 * q)
