import fc from 'fast-check'
import { ratio } from 'giry-ts'
import { inspect } from 'node:util'
import { describe, expect, it } from 'vitest'
import { bitLength, gcd, reducerFor } from '../../src/numeric/bigint.js'
import { written } from '../../src/numeric/rational.js'
import { Weight } from '../../src/numeric/weight.js'
import { expectRefusal } from '../support/errors.js'

const euclid = (a: bigint, b: bigint) => {
  while (b !== 0n) [a, b] = [b, a % b]
  return a < 0n ? -a : a
}
const long = fc.integer({ min: 1, max: 900 }).chain((bits) => fc.bigInt(1n, 2n ** BigInt(bits)))

describe('long integers', () => {
  it('has the gcd of Euclid', () => {
    fc.assert(
      fc.property(long, long, long, (a, b, c) => gcd(-a * c, b * c) === euclid(a * c, b * c)),
      { seed: 1, numRuns: 2000 }
    )
  })
  it('counts bits', () => {
    fc.assert(
      fc.property(long, (a) => bitLength(a) === a.toString(2).length),
      { seed: 2 }
    )
  })
  it('reduces over one denominator as Euclid does', () => {
    const smooth = fc
      .tuple(fc.nat(200), fc.nat(90), fc.nat(40), long)
      .map(([i, j, k, rest]) => 2n ** BigInt(i) * 3n ** BigInt(j) * 251n ** BigInt(k) * rest)
    fc.assert(
      fc.property(smooth, smooth, (n, d) => {
        expect(reducerFor(d)(n)).toEqual([n / euclid(n, d), d / euclid(n, d)])
      }),
      { seed: 3, numRuns: 300 }
    )
  })
})

describe('what a double stands for', () => {
  it.each([
    [0.1, '1/10'],
    [1 / 3, '1/3'],
    [-22 / 7, '-22/7'],
    [1e-20, '1/100000000000000000000'],
    [0.998575, '39943/40000'],
    [1 / 1024, '1/1024'],
    [2 ** 53 - 1, '9007199254740991'],
    [12345 / 98761, '12345/98761']
  ])('%d is %s', (x, text) => {
    expect(String(written(x))).toBe(text)
  })
  it.each([1 - 0.9, 0.1 + 0.2, Math.PI, Math.SQRT2, Infinity, NaN])('%d was computed', (x) => {
    expect(written(x)).toBeUndefined()
  })
  it('recovers every short fraction', () => {
    const term = fc.integer({ min: 1, max: 99999 })
    fc.assert(
      fc.property(term, term, (p, q) => written(p / q)?.equals(ratio(p, q))),
      { seed: 4, numRuns: 3000 }
    )
  })
})

describe('Rational', () => {
  it('does arithmetic in lowest terms, and prints', () => {
    const x = ratio(2, -6).add(0.5).mul(ratio(9, 2)).sub(1).div(0.75)
    expect([String(x), inspect(x), JSON.stringify(x)]).toEqual(['-1/3', '-1/3', '"-1/3"'])
    expect(x).toEqual(ratio(-1, 3))
  })
  it('converts terms above 1e308', () => {
    expect(ratio(10n ** 400n + 1n, 3n * 10n ** 400n).toNumber()).toBe(1 / 3)
    expect(ratio(1n, 10n ** 310n).toNumber()).toBe(1e-310)
  })
  it('refuses what is no fraction', () => {
    expectRefusal(() => ratio(1, 0), 'invalid-parameter', 'denominator')
    expectRefusal(() => ratio(NaN, 2), 'invalid-parameter', 'NaN')
  })
})

describe('Weight', () => {
  it('does not underflow', () => {
    const tiny = Weight.float(1e-300).mul(Weight.float(1e-300)).pow(1000)
    expect(tiny.add(tiny).log()).toBeCloseTo(Math.LN2 - 600000 * Math.LN10, 6)
  })
  it('lets the fewest densities win', () => {
    expect(Weight.of(0.001).add(Weight.fromLog(50, 1)).toRational()).toEqual(ratio(1, 1000))
  })
  it('becomes a float past the size limit, with its digits intact', () => {
    const power = Weight.of(ratio(999_999, 1_000_000)).pow(1_000_000)
    expect(power.exact).toBe(false)
    expect(power.toNumber()).toBeCloseTo(Math.exp(1e6 * Math.log1p(-1e-6)), 14)
  })
})
