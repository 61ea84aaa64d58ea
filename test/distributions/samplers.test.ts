import { expect, it } from 'vitest'
import * as M from 'giry-ts'
import { createRng } from '../../src/numeric/random.js'
import { type Line, lineTally, tableTally } from '../../src/testing/samples-bins.js'
import { checkDraws } from '../../src/testing/samples-check.js'
import { catalogue } from './catalogue.js'
import { line } from './support.js'

/** Bins from a primitive's own cdf, which the reference values vouch for. */
const tallyOf = (m: M.Measure<number>) => {
  const d = line(m)
  const whole = d.kind === 'integer'
  const law: Line = {
    kind: whole ? 'discrete' : 'continuous',
    method: 'closed-form',
    atoms: [],
    cdf: (x) => d.cdf(x),
    quantile: (p) => d.quantile(p),
    logMass: (x) => (whole ? d.logDensity(x) : -Infinity),
    logDensity: (x) => (whole ? -Infinity : d.logDensity(x)),
    measure: ({ intervals: [{ lo, hi, loClosed, hiClosed }] }) => {
      const value = Math.max(
        0,
        d.cdf(Number(hi) - Number(whole && !hiClosed)) - d.cdf(Number(lo) - Number(whole && loClosed))
      )
      return { value, kind: 'numeric', lower: value - 1e-15, upper: value + 1e-15 }
    }
  }
  return lineTally(law, M.sampler(m, { seed: 'pilot' }))
}

// Together these fail right samplers with probability at most 1e-4.
it.each(catalogue)('draws from %s', (seed, m) =>
  checkDraws(M.sampler(m, { seed }), tallyOf(m), 50_000, 1e-4 / catalogue.length)
)

it('catches modulo bias, a shift, and an outcome outside the support', () => {
  const { int32 } = createRng(1)
  expect(() => checkDraws(() => (int32() & 255) % 3, tallyOf(M.uniformInt(0, 2)), 2e6, 1e-6)).toThrow(
    'the outcome 0 came up too often'
  )
  expect(() =>
    checkDraws(M.sampler(M.normal(0.1, 1), { seed: 3 }), tallyOf(M.normal(0, 1)), 50_000, 1e-6)
  ).toThrow('the interval')
  expect(() => checkDraws(() => 7, tallyOf(M.uniformInt(1, 6)), 10, 1e-6)).toThrow('outside the support')
})

it('passes shuffle, and catches the one that swaps with any place', () => {
  const entries = ['abc', 'acb', 'bac', 'bca', 'cab', 'cba'].map((word) => ({
    value: [...word],
    probability: 1 / 6
  }))
  const check = (draw: () => unknown) =>
    checkDraws(draw, tableTally({ entries, unresolved: 0 }), 50_000, 1e-6)
  const rng = createRng(2)
  const biased = () => {
    const cards = [...'abc']
    for (let i = 0; i < 3; i++) {
      const j = Math.floor(rng.unit() * 3)
      ;[cards[i], cards[j]] = [cards[j], cards[i]]
    }
    return cards
  }
  check(M.sampler(M.shuffle([...'abc']), { seed: 1 }))
  expect(() => check(biased)).toThrow('the outcome [')
})
