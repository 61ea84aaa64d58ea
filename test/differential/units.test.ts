// A law that needs no reference: a program in other units has the same answers, as precisely, in those units.
import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { expectNear } from '../support/answers.js'

const { R, sets, symbolic, vec } = M
const UNITS = [1e-150, 1e150]
const options = { sampling: false, budget: 2e6 }
const coarse = { sampling: false, budget: 1e5 }
const same = <A>(a: A) => a

const families: Record<string, (unit: number) => M.Measure<number>> = {
  normal: (u) => M.normal(u, 2 * u),
  uniform: (u) => M.uniform(u, 3 * u),
  exponential: (u) => M.exponential(1 / u),
  gamma: (u) => M.gamma(2.5, 1 / u),
  inverseGamma: (u) => M.inverseGamma(4, u),
  logNormal: (u) => M.logNormal(Math.log(u), 0.5),
  weibull: (u) => M.weibull(1.5, u),
  pareto: (u) => M.pareto(u, 3),
  laplace: (u) => M.laplace(u, u),
  logistic: (u) => M.logistic(u, u),
  gumbel: (u) => M.gumbel(u, u),
  studentT: (u) => M.studentT(4, u, u),
  triangular: (u) => M.triangular(0, u, 3 * u)
}

const withNoise = (m: M.Measure<number>, unit: number) =>
  M.gen(function* () {
    return R.add(yield* symbolic(m), yield* symbolic(M.laplace(0, unit)))
  })

/** Each question says whether its answer is a length, and so changes with the unit. */
const questions: Record<string, readonly [(m: M.Measure<number>, unit: number) => M.Answer, boolean]> = {
  'a truncated mean': [
    (m, u) => M.expectation(symbolic(M.truncate(m, sets.ioc(1.2 * u, Infinity))), same, options),
    true
  ],
  'the mean of a maximum': [(m) => M.expectation(vec.iid(3, symbolic(m)), vec.max, options), true],
  'a tail of a sum': [(m, u) => M.probability(withNoise(m, u), (x) => R.gt(x, 2 * u), options), false],
  'an observed sum': [
    (m, u) => {
      const reading = (isSum: boolean) => M.observe(isSum ? withNoise(m, u) : M.normal(0, u), 1.5 * u)
      return M.probability(M.tap(reading)(M.bernoulli(0.5)), same, options)
    },
    false
  ],
  'the mean of a plain function': [
    (m, u) => M.expectation(m, (x) => Math.min(Math.abs(x), 2 * u), coarse),
    true
  ],
  'a sharp reading': [
    (m, u) => {
      const read = M.tap((x: number) => M.observe(M.laplace(x, 1e-5 * u), 1.5 * u))(m)
      return M.probability(read, (x) => x < 1.50001 * u, coarse)
    },
    false
  ]
}

describe.each(Object.entries(questions))('the units do not change %s', (_, [ask, isLength]) =>
  it.each(Object.entries(families))('for %s', (_name, family) => {
    const plain = ask(family(1), 1)
    const width = plain.upper - plain.lower
    for (const unit of UNITS) {
      const { kind, value, lower, upper } = ask(family(unit), unit)
      const factor = isLength ? unit : 1
      // 3 × 1e-150 is no short fraction, so an exact answer may become a closed form.
      expect(kind === 'numeric').toBe(plain.kind === 'numeric')
      expectNear(value / factor, plain.value, 1e-9 + width / Math.abs(plain.value))
      expect((upper - lower) / factor).toBeLessThanOrEqual(10 * width + 1e-6)
    }
  })
)
