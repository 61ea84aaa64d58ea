// exp and log as rational functions, right to a few units in the last place.
import { LOG_ROOT_TWO_PI } from '../../numeric/special/logs.js'
import type { Code } from './encoding.js'
import * as V from './lanes.js'

/** ln 2 in two parts, of which the first has so few bits that its multiples are exact. */
const LN2_HIGH = 0.6931471803691238
const LN2_LOW = 1.9082149292705877e-10
/** Adding this rounds to a whole number, and leaves it in the last bits. */
const ROUNDER = 1.5 * 2 ** 52
const ROOT_HALF_BITS = 0x3fe6a09e667f3bcdn
const ONE_BITS = 0x3ff0000000000000n

/** By Estrin's scheme, which waits on far fewer steps than Horner's. */
const polynomial = (body: V.Body, x: Code, coefficients: ReadonlyArray<Code>): Code => {
  const pairs: Code[] = []
  for (let i = 0; i < coefficients.length; i += 2)
    pairs.push(
      i + 1 < coefficients.length ? V.add(V.mul(x, coefficients[i + 1]), coefficients[i]) : coefficients[i]
    )
  return pairs.length === 1 ? pairs[0] : polynomial(body, body.keep(V.mul(x, x)), pairs)
}

/** eˣ as mantissa × 2ᵏ. The last bits of `biased` hold k + bias. */
const splitExp = (body: V.Body, given: Code, bias: number): { mantissa: Code; biased: Code } => {
  const { pool } = body
  const x = body.keep(given)
  const biased = body.keep(V.add(V.mul(x, pool.of(Math.LOG2E)), pool.of(ROUNDER + bias)))
  const k = body.keep(V.sub(biased, pool.of(ROUNDER + bias)))
  const r = body.keep(V.sub(V.sub(x, V.mul(k, pool.of(LN2_HIGH))), V.mul(k, pool.of(LN2_LOW))))
  // Padé's approximant (even + odd) / (even − odd) takes half the work of a polynomial that is as good.
  const z = body.keep(V.mul(r, r))
  const high = V.mul(V.add(z, pool.of(840)), V.mul(z, z))
  const even = body.keep(V.add(high, V.add(V.mul(z, pool.of(75_600)), pool.of(665_280))))
  const odd = body.keep(
    V.mul(
      r,
      polynomial(
        body,
        z,
        [332_640, 10_080, 42].map((c) => pool.of(c))
      )
    )
  )
  return { mantissa: V.div(V.add(even, odd), V.sub(even, odd)), biased }
}

export const exp = (body: V.Body, x: Code): Code => {
  const { pool } = body
  const { mantissa, biased } = splitExp(body, V.atMost(V.atLeast(x, pool.of(-746)), pool.of(710)), 2046)
  // The power of 2 is applied in halves, since near either end of the doubles it is not one itself.
  const half = body.keep(V.shiftRight(biased, 1))
  return V.mul(V.mul(mantissa, V.shiftLeft(half, 52)), V.shiftLeft(V.subBits(biased, half), 52))
}

/** `exp` for an x that is not positive. It is 0 where the result would be subnormal. */
export const decay = (body: V.Body, x: Code): Code => {
  const { mantissa, biased } = splitExp(body, V.atLeast(x, body.pool.of(-709)), 1023)
  return V.mul(mantissa, V.shiftLeft(biased, 52))
}

/** log(x / 2^shift) for a normal double above 0: k ln 2 + 2 atanh(s), where s = (m − 1) / (m + 1) is small. */
export const ordinaryLog = (body: V.Body, x: Code, shift?: Code): Code => {
  const { pool } = body
  const bits = body.keep(V.addBits(x, pool.of(ONE_BITS - ROOT_HALF_BITS)))
  const exponent = V.sub(V.or(V.shiftRight(bits, 52), pool.of(2 ** 52)), pool.of(2 ** 52 + 1023))
  const k = body.keep(shift === undefined ? exponent : V.sub(exponent, shift))
  const m = body.keep(V.addBits(V.and(bits, pool.of(0xfffffffffffffn)), pool.of(ROOT_HALF_BITS)))
  const f = body.keep(V.sub(m, pool.of(1)))
  const s = body.keep(V.div(f, V.add(m, pool.of(1))))
  const z = body.keep(V.mul(s, s))
  const series = polynomial(
    body,
    z,
    Array.from({ length: 9 }, (_, n) => pool.of(2 / (2 * n + 3)))
  )
  const small = V.add(V.mul(s, V.sub(V.mul(z, series), f)), V.mul(k, pool.of(LN2_LOW)))
  return V.add(V.add(small, f), V.mul(k, pool.of(LN2_HIGH)))
}

export const log = (body: V.Body, given: Code): Code => {
  const { pool } = body
  const x = body.keep(given)
  const isTiny = body.keep(V.less(x, pool.of(2 ** -1022)))
  const ordinary = ordinaryLog(
    body,
    V.select(isTiny, V.mul(x, pool.of(2 ** 54)), x),
    V.and(isTiny, pool.of(54))
  )
  // A mask of all ones is a NaN.
  const special = V.or(V.select(V.equal(x, pool.of(0)), pool.of(-Infinity), x), V.less(x, pool.of(0)))
  return V.select(V.and(V.less(pool.of(0), x), V.less(x, pool.of(Infinity))), ordinary, special)
}

/** Stirling's series for log Γ and for its derivative, in powers of 1 / z². They are used from `STIRLING_FROM` on. */
const LOG_GAMMA_SERIES = [
  1 / 12,
  -1 / 360,
  1 / 1260,
  -1 / 1680,
  1 / 1188,
  -691 / 360_360,
  1 / 156,
  -3617 / 122_400
]
const STIRLING_FROM = 8

/**
 * log Γ(x) and its derivative, to about 1e-14 or as many of their digits. They are NaN below 0. A small x is moved up
 * by Γ(x + 8) = x (x + 1) … (x + 7) Γ(x). `logOf` writes a logarithm.
 */
export const logGamma = (body: V.Body, x: Code, logOf: (x: Code) => Code): { value: Code; slope: Code } => {
  const { pool } = body
  const isSmall = body.keep(V.less(x, pool.of(STIRLING_FROM)))
  const z = body.keep(V.add(x, V.and(isSmall, pool.of(STIRLING_FROM))))
  // The factors pair off from both ends, as u, u + 6, u + 10 and u + 12.
  const u = body.keep(V.mul(x, V.add(x, pool.of(7))))
  const ofU = (coefficients: number[]): Code =>
    polynomial(
      body,
      u,
      coefficients.map((c) => pool.of(c))
    )
  const product = body.keep(V.select(isSmall, V.mul(u, ofU([720, 252, 28, 1])), pool.of(1)))
  const growth = V.and(isSmall, V.mul(V.add(V.add(x, x), pool.of(7)), ofU([720, 504, 84, 4])))
  const inverse = body.keep(V.div(pool.of(1), z))
  const square = body.keep(V.mul(inverse, inverse))
  const series = (factor: (n: number) => number): Code =>
    polynomial(
      body,
      square,
      LOG_GAMMA_SERIES.map((c, n) => pool.of(c * factor(n)))
    )
  const logZ = body.keep(logOf(z))
  const main = V.mul(V.sub(z, pool.of(0.5)), V.sub(logZ, pool.of(1)))
  const rest = V.add(
    V.mul(
      inverse,
      series(() => 1)
    ),
    pool.of(LOG_ROOT_TWO_PI - 0.5)
  )
  const fall = V.add(
    V.mul(inverse, pool.of(0.5)),
    V.mul(
      square,
      series((n) => 2 * n + 1)
    )
  )
  return {
    value: V.or(V.sub(V.add(main, rest), logOf(product)), V.less(x, pool.of(0))),
    slope: V.sub(V.sub(logZ, fall), V.div(growth, product))
  }
}
