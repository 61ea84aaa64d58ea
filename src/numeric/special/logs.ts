/** log √(2π). */
export const LOG_ROOT_TWO_PI = 0.9189385332046728

/** Below this a double starts to lose digits, so its logarithm must come from elsewhere. */
export const TINY = 1e-290

/** log(1 − eˣ), for x ≤ 0. */
export const logComplement = (x: number): number =>
  x > -Math.LN2 ? Math.log(-Math.expm1(Math.min(x, 0))) : Math.log1p(-Math.exp(x))

/** log(1 + eˣ). */
export const softplus = (x: number): number =>
  x > 0 ? x + Math.log1p(Math.exp(-x)) : Math.log1p(Math.exp(x))

/** 1 / (1 + e⁻ˣ). */
export const sigmoid = (x: number): number => (x > -700 ? 1 / (1 + Math.exp(-x)) : Math.exp(x))

/** log(eᵃ + eᵇ). */
export const logAdd = (a: number, b: number): number =>
  a === b ? a + Math.LN2 : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)))

/** a · log x, which is 0 when a is. */
export const timesLog = (a: number, x: number): number => (a === 0 ? 0 : a * Math.log(x))

/** log x, given y = 1 − x as well, from whichever holds more digits. */
export const logOf = (x: number, y: number): number => (x > 0.5 ? Math.log1p(-y) : Math.log(x))

/** log(a / b) for positive terms, accurate where they are close and where the quotient overflows. */
export const logRatio = (a: number, b: number): number => {
  const quotient = a / b
  if (quotient > 0.5 && quotient < 2) return Math.log1p((a - b) / b)
  return quotient > TINY && quotient < Infinity ? Math.log(quotient) : Math.log(a) - Math.log(b)
}
