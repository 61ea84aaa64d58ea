import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { call, expectClose, line } from './support.js'

interface Row {
  name: string
  args: number[]
  mean: number | null
  variance: number | null
  points: Array<{ x: number; logDensity: number; cdf: number; sf: number }>
  quantiles: Array<{ p: number; x: number }>
}

const rows: Row[] = JSON.parse(
  readFileSync(new URL('../reference/distributions.json', import.meta.url), 'utf8')
)

describe.each(rows)('$name $args', ({ name, args, mean, variance, points, quantiles }) => {
  const law = line(call(name, args))

  it('has the reference moments, densities, tails and quantiles', () => {
    for (const [ours, theirs] of [
      [law.mean(), mean],
      [law.variance(), variance]
    ] as const)
      if (theirs === null) expect([undefined, Infinity]).toContain(ours)
      else expectClose(ours, theirs, 'moment', 1e-11)
    for (const { x, logDensity, cdf, sf } of points) {
      expectClose(law.logDensity(x), logDensity, `logDensity(${x})`, 1e-10)
      expectClose(law.cdf(x), cdf, `cdf(${x})`, 1e-10)
      expectClose(law.sf(x), sf, `sf(${x})`, 1e-10)
      expectClose(law.logCdf(x), cdf < 0.5 ? Math.log(cdf) : Math.log1p(-sf), `logCdf(${x})`, 1e-10)
      expectClose(law.logSf(x), sf < 0.5 ? Math.log(sf) : Math.log1p(-cdf), `logSf(${x})`, 1e-10)
    }
    for (const { p, x } of quantiles) expectClose(law.quantile(p), x, `quantile(${p})`, 1e-10)
  })

  it('inverts both tails, however far out', () => {
    for (const { x, cdf, sf } of points) {
      const slack = law.kind === 'integer' ? 0 : 1e-12 * (law.quantile(0.6) - law.quantile(0.4))
      if (cdf > 0 && cdf < 0.95)
        expectClose(law.quantile(law.cdf(x)), x, 'quantile', 1e-9, x === 0 ? slack : 0)
      if (sf > 0 && sf < 0.95)
        expectClose(law.upperQuantile(law.sf(x)), x, 'upperQuantile', 1e-9, x === 0 ? slack : 0)
    }
  })

  it('answers at and beyond its ends', () => {
    expect([law.cdf(-Infinity), law.sf(-Infinity), law.cdf(Infinity), law.sf(Infinity)]).toEqual([0, 1, 1, 0])
    expect([law.quantile(0), law.quantile(1)]).toEqual([law.lo, law.hi])
    for (const x of [-Infinity, Infinity, law.lo - 1, law.hi + 1]) expect(law.logDensity(x)).toBe(-Infinity)
    for (const x of [
      -Number.MAX_VALUE,
      -1e200,
      -5e-324,
      0,
      5e-324,
      1e-200,
      0.5,
      1,
      1e200,
      Number.MAX_VALUE
    ]) {
      expectClose(law.cdf(x) + law.sf(x), 1, `cdf + sf at ${x}`, 1e-12)
      expect([law.logDensity(x), law.logCdf(x), law.logSf(x)], `at ${x}`).not.toContain(NaN)
    }
  })
})

describe('cases that other libraries have got wrong', () => {
  it('gives their right values', () => {
    expectClose(line(M.beta(0.001, 0.001)).cdf(0.01), 0.497708518263296)
    expect(line(M.binomial(2, 1)).logDensity(2)).toBe(0)
    expectClose(line(M.binomial(101184, 0.9988219676207195)).cdf(101073), 0.7857313650748)
    expectClose(Math.exp(line(M.poisson(4000)).logDensity(3000)), 2.42139307692375e-62)
    expectClose(line(M.poisson(4000)).cdf(3000), 9.6568295188611e-62)
    expectClose(Math.exp(line(M.beta(200, 4000)).logDensity(0.05)), 89.8323305540962)
    expectClose(Math.exp(line(M.studentT(343, 0, 1)).logDensity(0)), 0.398651612497754)
    expect(line(M.binomial(5000, 0.998575)).quantile(0.0005)).toBe(4983)
    expect(line(M.binomial(25, 0.5)).quantile(0.5)).toBe(12)
    expect(line(M.gamma(1000, 1)).cdf(1010)).toBeCloseTo(0.62768, 5)
    expectClose(line(M.beta(50000, 50000)).cdf(0.5), 0.5, '', 1e-13)
  })
})
