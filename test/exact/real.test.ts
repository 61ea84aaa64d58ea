import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import references from '../reference/distributions.json'
import { expectClosedForm, expectCovers, expectExact, expectNear, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, sets } = M
const unit = M.symbolic(M.uniform(0, 1))
const gauss = M.symbolic(M.normal(0, 1))
const waiting = (rate) => M.symbolic(M.exponential(rate))
const lawOf = (m, f) => M.law(M.map(f)(m))
const PHI_1 = 0.8413447460685429

describe('the law of a primitive', () => {
  it.each(references)('$name($args)', ({ name, args, mean, variance, points, quantiles }) => {
    const law = M.law(M[name](...args))
    for (const { x, cdf, sf, logDensity } of points) {
      expectNear(law.cdf(x), cdf, 1e-9)
      expectNear(law.sf(x), sf, 1e-9)
      const log = law.kind === 'discrete' ? law.logMass(x) : law.logDensity(x)
      expect(Math.abs(log - logDensity)).toBeLessThanOrEqual(1e-9 * Math.max(1e-3, Math.abs(logDensity)))
    }
    for (const { p, x } of quantiles) expectNear(law.quantile(p), x, 1e-9)
    if (mean !== null) expectNear(law.mean(), mean, 1e-9)
    if (variance !== null) expectNear(law.variance(), variance, 1e-9)
  })
})

describe('one undecided value', () => {
  it('cancels itself, and has an atom under max', () => {
    expect(fractions(M.enumerate(M.map((x) => R.sub(x, x))(gauss)))).toEqual({ 0: '1' })
    const floored = lawOf(gauss, (x) => R.max(x, 1))
    expect(floored.kind).toBe('mixed')
    expectNear(floored.mass(1), PHI_1)
    expect([floored.quantile(0.5), [...floored.atoms][0].value]).toEqual([1, 1])
  })
  it('stays rational through affine maps and squares', () => {
    expectExact(
      M.probability(unit, (x) => R.le(R.add(R.mul(x, 3), 0.1), 1.1)),
      '1/3'
    )
    expectExact(
      M.probability(unit, (x) => R.gt(R.mul(x, R.sub(1, x)), 0.16)),
      '3/5'
    )
    expectExact(
      M.expectation(unit, (x) => R.min(x, 0.5)),
      '3/8'
    )
    expectExact(M.quantile(M.uniform(0, 3), 0.1), '3/10')
  })
  it('goes through piecewise monotone maps', () => {
    const square = lawOf(gauss, (x) => R.mul(x, x))
    expectNear(square.cdf(1), 2 * PHI_1 - 1)
    expectNear(square.density(2), Math.exp(-1) / Math.sqrt(4 * Math.PI))
    expectNear(square.variance(), 2, 1e-9)
    expectNear(lawOf(gauss, R.exp).mean(), Math.exp(0.5))
    expectNear(lawOf(unit, (x) => R.neg(R.log(x))).sf(600), Math.exp(-600))
    expectNear(lawOf(gauss, (x) => R.div(1, x)).cdf(-1), PHI_1 - 0.5)
    expect(lawOf(unit, (x) => R.div(1, x)).mean()).toBe(Infinity)
  })
  it('branches on atoms at once', () => {
    const mixed = M.symbolic(
      M.mixture([
        [M.dirac(0), 0.25],
        [M.uniform(0, 1), 0.75]
      ])
    )
    expectExact(
      M.probability(mixed, (x) => x === 0),
      '1/4'
    )
    expectExact(
      M.probability(M.product(mixed, mixed), ([x, y]) => R.eq(x, y)),
      '1/16'
    )
  })
  it('refuses plain arithmetic, and values outside a domain', () => {
    expectRefusal(() => lawOf(gauss, (x) => x + 1), 'unsupported', 'R.add')
    expectRefusal(() => lawOf(gauss, R.log), 'invalid-parameter', 'R.log')
    expectRefusal(() => M.enumerate(M.normal(0, 1)), 'unsupported', 'normal(0, 1) is continuous', 'law')
    expectRefusal(() => M.law(M.cauchy(0, 1)).mean(), 'invalid-parameter', 'none')
  })
  it('bounds questions that never end', () => {
    const rounded = M.map((x) => {
      let k = 0
      while (R.gt(x, k)) k++
      return k
    })(waiting(1))
    expectCovers(
      M.probability(rounded, (k) => k > 2),
      'bounded',
      Math.exp(-2),
      1e-11
    )
  })
})

describe('two undecided values', () => {
  it('sum within a closed family', () => {
    expectClosedForm(
      M.probability(M.product(gauss, gauss), ([x, y]) => R.le(R.sub(x, y), Math.SQRT2)),
      PHI_1
    )
    expectClosedForm(
      M.probability(M.product(waiting(2), waiting(2)), ([x, y]) => R.gt(R.add(x, y), 1)),
      3 * Math.exp(-2)
    )
    expectClosedForm(
      M.probability(M.flatMap((x) => M.normal(x, 1))(gauss), sets.ioo(-Infinity, Math.SQRT2)),
      PHI_1
    )
    expectExact(
      M.probability(M.product(unit, M.symbolic(M.uniform(0, 2))), ([x, y]) => R.lt(x, y)),
      '3/4'
    )
  })
  it('are integrated outside one', () => {
    expectCovers(
      M.probability(M.product(waiting(1), waiting(2)), ([x, y]) => R.lt(x, y)),
      'numeric',
      1 / 3,
      1e-8
    )
    expectCovers(
      M.probability(M.product(unit, unit), ([x, y]) => R.le(R.mul(x, y), 0.5)),
      'numeric',
      0.5 + Math.LN2 / 2,
      1e-8
    )
    const stages = M.sequenceArray([1, 2, 3].map(waiting))
    expectCovers(
      M.probability(stages, (xs) => R.le(xs.reduce(R.add), 1)),
      'numeric',
      (1 - Math.exp(-1)) ** 3,
      1e-7
    )
  })
  it('stay dependent when one is used again', () => {
    expectExact(
      M.probability(M.product(unit, unit), ([x, y]) => R.lt(x, y) && R.lt(y, 0.5)),
      '1/8'
    )
    expectCovers(
      M.probability(M.product(gauss, gauss), ([x, y]) => R.gt(R.add(x, y), 0) && R.gt(x, 0)),
      'numeric',
      3 / 8,
      1e-8
    )
  })
  it('branch an outer value outside normalize', () => {
    const model = pipe(
      unit,
      M.tap((x) => M.normalize(M.filter((k) => k <= (R.le(x, 0.5) ? 1 : 6))(M.uniformInt(1, 6))))
    )
    expectExact(
      M.probability(model, (x) => R.le(x, 0.5)),
      '1/2'
    )
  })
})

describe('evidence', () => {
  const gpa = (top) =>
    M.mixture([
      [M.uniform(0, top), 0.99],
      [M.dirac(top), 0.01]
    ])
  const american = (grade) =>
    M.probability(
      pipe(
        M.bernoulli(0.5),
        M.tap((us) => M.observe(gpa(us ? 4 : 10), grade))
      ),
      (us) => us
    )
  it('lets an atom outrank a density', () => {
    expectExact(american(4), '1')
    expectExact(american(3), '5/7')
    expectExact(american(10), '0')
  })
  it('observes a derived law, and an earlier draw', () => {
    const wide = pipe(
      M.uniformFrom([1, 3]),
      M.tap((k) => M.observe(M.map((x) => R.mul(x, k))(unit), 0.5))
    )
    expectExact(
      M.probability(wide, (k) => k === 1),
      '3/4'
    )
    const seen = pipe(
      M.Do,
      M.bind('us', () => M.bernoulli(0.5)),
      M.bind('grade', ({ us }) => M.symbolic(gpa(us ? 4 : 10))),
      M.tap(({ grade }) => M.observe(M.dirac(grade), 3))
    )
    expectExact(
      M.probability(seen, ({ us }) => us),
      '5/7'
    )
  })
  it('conditions on a set, far in a tail too', () => {
    const mixed = M.truncate(
      M.mixture([
        [M.dirac(0.5), 1],
        [M.uniform(0, 2), 1]
      ]),
      sets.icc(0, 1)
    )
    expectExact(M.law(mixed).measure(sets.point(0.5)), '2/3')
    expectNear(M.law(M.filter((x) => R.ge(x, 100))(gauss)).mean(), 100.009998000999, 1e-12)
    expectNear(M.law(M.truncate(M.normal(0, 1), sets.icc(100, 115))).mean(), 100.009998000999, 1e-12)
  })
  it('keeps a closed form for a mixture with an infinite support', () => {
    const law = M.law(
      M.mixture([
        [M.dirac(0), 0.3],
        [M.poisson(2), 0.7]
      ])
    )
    expect([law.method, law.quantile(0.5)]).toEqual(['closed-form', 1])
    expectNear(law.mass(0), 0.3 + 0.7 * Math.exp(-2))
  })
})

describe('plain functions of continuous draws', () => {
  const plain = M.uniform(0, 1)
  it('find narrow events, and admit to one that no node met', () => {
    expectCovers(
      M.probability(plain, (x) => x > 0.3 && x < 0.34),
      'numeric',
      0.04,
      1e-9
    )
    expectCovers(
      M.probability(plain, (x) => Math.abs(x - 0.7) < 1e-7),
      'numeric',
      2e-7,
      2e-3
    )
    expectCovers(
      M.probability(M.normal(0, 1), (x) => x > 10),
      'numeric',
      7.619853024160527e-24,
      1e-30
    )
  })
  it('integrate over two and three draws', () => {
    expectCovers(
      M.probability(M.replicate(2, plain), ([x, y]) => x * x + y * y < 1),
      'numeric',
      Math.PI / 4,
      1e-4
    )
    expectCovers(
      M.probability(M.replicate(3, plain), ([x, y, z]) => x + y + z < 1),
      'numeric',
      1 / 6,
      3e-3
    )
    expectRefusal(
      () => M.law(M.map((xs) => Math.hypot(...xs))(M.replicate(5, plain))),
      'unsupported',
      'sample'
    )
  })
  it('find a narrow posterior', () => {
    const model = pipe(
      M.normal(0, 100),
      M.tap((mean) => M.observe(M.normal(mean, 0.01), 3))
    )
    expectCovers(
      M.expectation(model, (x) => x),
      'numeric',
      3 / (1 + 1e-8),
      1e-7
    )
  })
  it('give a law with no atoms or densities', () => {
    const law = M.law(M.map((x) => x * x)(plain))
    expect([law.kind, law.method]).toEqual(['unknown', 'numeric'])
    expectNear(law.cdf(0.25), 0.5, 1e-9)
    expectNear(law.variance(), 4 / 45, 1e-8)
    expectCovers(M.quantile(M.map((x) => x * x)(plain), 0.3), 'numeric', 0.09, 1e-7)
    expectRefusal(() => law.density(0.5), 'unsupported', 'symbolic')
  })
  it('refuse a mean that does not exist', () => {
    expectRefusal(() => M.expectation(M.cauchy(0, 1), (x) => x), 'invalid-parameter', 'tails')
    expectRefusal(() => M.expectation(plain, (x) => 1 / (1 - x)), 'invalid-parameter', 'tails')
  })
})

describe('conjugate updates', () => {
  it('give the posterior and the evidence in closed form', () => {
    const coin = pipe(
      unit,
      M.tap((p) => M.observeAll(M.bernoulli(p), [true, true, false]))
    )
    expectExact(M.probability(coin, sets.icc(0, 0.5)), '5/16')
    expectNear(M.enumerate(M.map(() => 0)(coin)).logEvidence, Math.log(1 / 12))
    const counts = pipe(
      waiting(2),
      M.tap((rate) => M.observe(M.poisson(rate), 3))
    )
    expectClosedForm(
      M.expectation(counts, (rate) => rate),
      4 / 3
    )
    expectNear(M.enumerate(M.map(() => 0)(counts)).logEvidence, Math.log(2 / 81))
    const mean = M.law(
      pipe(
        gauss,
        M.tap((mu) => M.observeAll(M.normal(mu, 2), [1, 5]))
      )
    )
    expectNear(mean.mean(), 1)
    expectNear(mean.variance(), 2 / 3)
  })
  it('respect earlier cuts, and keep apart paths that saw different data', () => {
    const low = pipe(
      unit,
      M.filter((p) => R.le(p, 0.5)),
      M.tap((p) => M.observe(M.bernoulli(p), true))
    )
    expectExact(M.probability(low, sets.icc(0, 0.25)), '1/4')
    const either = pipe(
      unit,
      M.tap((p) => M.flatMap((seen) => M.observe(M.bernoulli(p), seen))(M.bernoulli(0.75)))
    )
    expectExact(M.probability(either, sets.icc(0, 0.5)), '3/8')
    expectRefusal(() => M.law(M.tap((p) => M.observe(M.binomial(3, p), 4))(unit)), 'impossible-evidence')
  })
})
