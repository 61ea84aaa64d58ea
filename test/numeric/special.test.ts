import { readFileSync } from 'node:fs'
import betainc from '@stdlib/math-base-special-betainc'
import gammainc from '@stdlib/math-base-special-gammainc'
import { describe, expect, it } from 'vitest'
import { logBeta, logGammaRatio } from '../../src/numeric/special/gamma.js'
import { logBetaTail } from '../../src/numeric/special/incomplete-beta.js'
import { logGammaTail } from '../../src/numeric/special/incomplete-gamma.js'
import { logNormalTail } from '../../src/numeric/special/normal.js'
import { expectClose } from '../distributions/support.js'

// Rows of shapes, x, log lower tail and log upper tail, from mpmath at 40 digits or more.
const reference: Record<'gamma' | 'beta', number[][]> = JSON.parse(
  readFileSync(new URL('../reference/log-tails.json', import.meta.url), 'utf8')
)

describe('the incomplete gamma function', () => {
  it.each(reference.gamma)('of %d at %d', (a, x, lower, upper) => {
    expectClose(logGammaTail(a, x, false), lower, 'lower', 1e-11, 1e-300)
    expectClose(logGammaTail(a, x, true), upper, 'upper', 1e-11, 1e-300)
  })

  it('gives 0.62768 at 1010 for shape 1000', () => {
    expect(Math.exp(logGammaTail(1000, 1010, false))).toBeCloseTo(0.62768, 5)
  })

  it('agrees with @stdlib on a grid', () => {
    for (let a = 0.003; a < 900; a *= 1.7)
      for (let x = a / 4; x < 2 * a + 30; x *= 1.13)
        for (const upper of [false, true])
          expectClose(
            Math.exp(logGammaTail(a, x, upper)),
            gammainc(x, a, true, upper),
            `${a}, ${x}`,
            1e-10,
            1e-290
          )
  })
})

describe('the incomplete beta function', () => {
  it.each(reference.beta)('of %d, %d at %d', (a, b, x, lower, upper) => {
    // Rounding x alone moves a tail by about this much.
    const tolerance = 1e-11 + 1e-14 * Math.sqrt(Math.min(a, b))
    expectClose(logBetaTail(a, b, x, 1 - x, false), lower, 'lower', tolerance, 1e-300)
    expectClose(logBetaTail(a, b, x, 1 - x, true), upper, 'upper', tolerance, 1e-300)
    expectClose(logBetaTail(b, a, 1 - x, x, true), lower, 'mirrored', tolerance, 1e-300)
  })

  it('agrees with @stdlib on a grid', () => {
    for (let a = 0.003; a < 100; a *= 2.3)
      for (let b = 0.004; b < 100; b *= 2.7)
        for (let x = 0.01; x < 1; x += 0.07)
          for (const upper of [false, true])
            expectClose(
              Math.exp(logBetaTail(a, b, x, 1 - x, upper)),
              betainc(x, a, b, true, upper),
              `${a}, ${b}, ${x}`,
              1e-10
            )
  })
})

it('takes differences of log gamma without cancellation', () => {
  for (const x of [1e-8, 0.3, 14, 16, 999, 1e6, 1e18]) {
    expectClose(logGammaRatio(x, 2), Math.log(x) + Math.log(x + 1), `${x}`, 1e-13)
    expectClose(logBeta(x, 1), -Math.log(x), `${x}`, 1e-13)
  }
  expectClose(logGammaRatio(1, 1e-20), -0.5772156649015329e-20, '', 1e-14)
})

it('follows the normal tail past underflow', () => {
  for (const z of [29.9, 30.1, 100, 1e6]) {
    const series = 1 - z ** -2 + 3 * z ** -4 - 15 * z ** -6 + 105 * z ** -8
    expectClose(
      logNormalTail(z),
      -(z * z) / 2 + Math.log(series / (z * Math.sqrt(2 * Math.PI))),
      `${z}`,
      1e-13
    )
  }
})
