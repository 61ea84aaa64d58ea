import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { expectCovers, expectNear } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, symbolic } = M
const unit = M.uniform(0, 1)
const standard = M.normal(0, 1)
const normalCdf = (x: number) => M.law(standard).cdf(x)
const unsampled = { sampling: false }
const same = <A>(a: A) => a

describe('a narrow likelihood', () => {
  // Each k meets the reading over a stretch of x that is 1/k as long, so P(k = 1) = 1 / (1 + 1/2 + 1/3).
  it.each<[string, (mean: number) => M.Measure<void>]>([
    ['a normal', (mean) => M.observe(M.normal(mean, 1e-6), 37.3)],
    ['a uniform', (mean) => M.observe(M.uniform(mean - 1e-4, mean + 1e-4), 37.3)],
    ['a count', (mean) => M.observe(M.poisson(1 + mean * 1e7), 373_000_000)],
    ['a score', (mean) => M.score(-(((mean - 37.3) / 1e-3) ** 2))],
    ['a rounded value', (mean) => M.observe(M.of(Math.round(mean * 1000)), 37_300)]
  ])('is found on every path, for %s', (_, reading) => {
    const model = M.gen(function* () {
      const k = yield* M.uniformInt(1, 3)
      yield* reading(k * (yield* M.uniform(0, 1000)))
      return k
    })
    expectCovers(
      M.probability(model, (k) => k === 1),
      'numeric',
      6 / 11,
      1e-5
    )
  })

  it('is found at both of its roots, even between the same two nodes', () => {
    const apart = M.tap((x: M.Real) => M.observe(M.normal(R.mul(x, x), 1e-6), 1))(symbolic(M.normal(0.3, 1)))
    expectCovers(
      M.probability(apart, (x) => R.gt(x, 0)),
      'numeric',
      1 / (1 + Math.exp(-0.6)),
      1e-6
    )
    const close = M.tap((x: number) => M.observe(M.normal((x - 0.3) ** 2, 1e-12), 1e-9))(unit)
    expectCovers(
      M.probability(close, (x) => x > 0.3),
      'numeric',
      0.5,
      1e-6
    )
  })

  const besideFlat = (draws: number, noise: number) =>
    M.gen(function* () {
      const isSharp = yield* M.bernoulli(0.5)
      const xs = yield* M.replicate(draws, unit)
      yield* M.observe(isSharp ? M.normal(xs[draws - 1], noise) : unit, 0.3712)
      return isSharp
    })

  it('is found beside a flat one in two dimensions', () =>
    expectCovers(M.probability(besideFlat(2, 1e-7), same, { budget: 4e6 }), 'numeric', 0.5, 1e-2))

  it('is refused where no node can be put on it', () => {
    expectRefusal(() => M.probability(besideFlat(1, 1e-15), same, unsampled), 'unsupported', 'concentrated')
    expectRefusal(
      () => M.probability(besideFlat(3, 1e-8), same, { ...unsampled, budget: 8e6 }),
      'unsupported',
      'concentrated'
    )
  })
})

describe('evidence that no point meets', () => {
  it('is refused for a tie between two draws', () => {
    const risks = M.gen(function* () {
      const x = yield* symbolic(M.exponential(1))
      const y = yield* symbolic(M.exponential(2))
      yield* M.observe(M.of(R.min(x, y)), 0.5)
      return R.lt(x, y)
    })
    expectRefusal(() => M.probability(risks, same, unsampled), 'unsupported')
    expectRefusal(() => M.probability(risks, same, { n: 1000 }), 'budget-exceeded', 'too rare')
  })

  it('is not called impossible', () => {
    const rare = M.filter((x: number) => Math.abs(x - 0.3) < 1e-9)(unit)
    expectRefusal(() => M.enumerate(M.map((x: number) => x > 0.3)(rare)), 'unsupported', 'rare or impossible')
  })

  it('is called impossible where that is a fact', () => {
    const beyond = M.filter((x: M.Real) => R.gt(x, 2))(symbolic(unit))
    expectRefusal(() => M.probability(beyond, () => true), 'impossible-evidence')
  })
})

describe('a narrow event', () => {
  it('is measured once the check has met it', () =>
    expectCovers(
      M.probability(unit, (x) => x > 0.237 && x < 0.2371),
      'numeric',
      1e-4,
      1e-9
    ))

  it('is named in the notes of every integrated answer', () => {
    const squares = M.map((x: number) => x * x)(unit)
    const answers = [
      M.probability(unit, (x) => x < 0.5),
      M.expectation(squares, same),
      M.quantile(squares, 0.5, { budget: 1e5 })
    ]
    for (const { notes } of answers) expect(notes?.join()).toContain('can lie between')
  })
})

describe('draws that doubles round coarsely', () => {
  const offset = (m: M.Measure<number>, centre: number) => M.map((x: number) => x - centre)(m)
  const lost = offset(M.normal(1e17, 1), 1e17)

  it.each([
    ['an upper cut', () => M.probability(lost, (x) => x < 1.5)],
    ['a lower cut', () => M.probability(lost, (x) => x > -1.5)],
    ['a square', () => M.expectation(lost, (x) => x * x)],
    ['a tiny scale', () => M.probability(M.laplace(-1, 1e-20), (x) => x > -1)],
    ['a few doubles', () => M.probability(M.uniform(1e16, 1e16 + 8), (x) => x - 1e16 < 2.5)],
    ['two draws', () => M.probability(M.product(unit, lost), ([u, x]) => x < u, { budget: 2e6 })],
    ['a cdf', () => M.law(lost).cdf(1.5)]
  ])('are refused where the answer rests on the rounding: %s', (_, ask) =>
    expect(ask).toThrow('than doubles can tell')
  )

  it.each([1e7, 1e9, -1e11, 1e12])('widen the interval around %d', (centre) => {
    for (const cut of [-2.1, 0.3]) {
      const answer = M.probability(offset(M.normal(centre, 1), centre), (x) => x < cut, { budget: 1e6 })
      expectCovers(answer, 'numeric', normalCdf(cut), 1e-13 * Math.abs(centre))
    }
  })

  it.each([
    [1e14, 1],
    [1e17, Infinity]
  ])('widen the interval of a quantile around %d', (centre, width) => {
    const draw = offset(M.normal(centre, 1), centre)
    const larger = M.map(([a, b]: readonly number[]) => Math.max(a, b))(M.product(draw, draw))
    expectCovers(M.quantile(larger, normalCdf(1.1) ** 2, { budget: 2e6 }), 'numeric', 1.1, width)
  })

  it('do not matter to a question on a larger scale', () => {
    expectNear(M.probability(M.normal(1e17, 1), (x) => x > 1e16).value, 1)
    expectNear(M.expectation(M.normal(1, 1e-20), (x) => Math.exp(x)).value, Math.E, 1e-9)
  })
})

describe('mass that doubles cannot tell from the end of a support', () => {
  const piledUp = M.beta(1, 0.01)

  it('is refused where the answer rests on it', () => {
    const isLess = M.gen(function* () {
      return R.lt(yield* symbolic(piledUp), yield* symbolic(M.beta(1, 0.02)))
    })
    const tiny = M.gamma(0.001, 1)
    for (const ask of [
      () => M.probability(isLess, same),
      () => M.expectation(tiny, Math.log),
      () => M.expectation(symbolic(tiny), R.log),
      () => M.probability(symbolic(tiny), (x) => R.lt(R.log(x), -800)),
      () => M.quantile(M.map(R.log)(symbolic(tiny)), 0.1),
      () => M.quantile(M.map(Math.log)(tiny), 0.1)
    ])
      expectRefusal(ask, 'invalid-parameter', 'doubles')
  })

  it('does no harm elsewhere', () => {
    expectCovers(
      M.probability(piledUp, (x) => x > 0.5),
      'numeric',
      0.5 ** 0.01,
      1e-4
    )
    expectNear(M.expectation(symbolic(piledUp), (x) => R.mul(x, x)).value, 2 / 1.01 / 2.01)
  })
})

describe('an observed step function of one draw', () => {
  const massOf = <A>(m: M.Measure<A>, value: A) => Math.exp(M.enumerate(M.observe(m, value)).logEvidence)
  const between = (a: number, b: number) => normalCdf(b) - normalCdf(a)

  it.each<[string, (x: number) => unknown, unknown, number]>([
    ['rounding', Math.round, 3, between(2.5, 3.5)],
    ['a far step', Math.round, -23, between(-23.5, -22.5)],
    ['a fine step', (x) => Math.round(x * 1000), 1234, between(1.2335, 1.2345)],
    ['labels', (x) => (x > 1 ? 'high' : x > 0 ? 'middle' : 'low'), 'middle', between(0, 1)],
    ['two stretches', (x) => Math.round(Math.abs(x)), 1, 2 * between(0.5, 1.5)],
    ['a step at a turn', (x) => Math.round(1000 * Math.abs(x - 0.3)), 0, between(0.2995, 0.3005)],
    ['endless stretches', (x) => Math.abs(Math.floor(x)) % 2, 1, 0.5],
    ['a cap', (x) => Math.min(x, 1), 1, normalCdf(-1)]
  ])('weighs by its mass, for %s', (_, f, value, mass) => {
    expectNear(massOf(M.map(f)(standard), value), mass, 1e-9)
    const generated = M.gen(function* () {
      return f(yield* standard)
    })
    expectNear(massOf(generated, value), mass, 1e-9)
  })

  it.each<[string, (x: number) => number, number]>([
    ['a line', (x) => 2 * x, 1],
    ['a flat spot', (x) => x ** 3 + 1, 1],
    ['a value below a cap', (x) => Math.min(x, 1), 0.3]
  ])('is refused without an atom, for %s', (_, f, value) =>
    expectRefusal(() => massOf(M.map(f)(standard), value), 'unsupported', 'no atom')
  )

  // The reading is normal with variance 2, and the mean of mu given it is half of it.
  const [a, b] = [2.5 / Math.SQRT2, 3.5 / Math.SQRT2]
  const mean = (M.law(standard).density(a) - M.law(standard).density(b)) / between(a, b) / Math.SQRT2
  const model = M.tap((mu: number) => M.observe(M.map(Math.round)(M.normal(mu, 1)), 3))(standard)

  it('gives the posterior in a query', () => expectCovers(M.expectation(model, same), 'numeric', mean, 1e-6))

  // Twice the width of a 95% interval is 7.8 standard errors, which chance passes under once in 1e9.
  it('gives the posterior in infer', () => {
    const { value, lower, upper } = M.infer(model, { method: 'importance', seed: 1 }).expectation(same)
    expect(Math.abs(value - mean)).toBeLessThan(2 * (upper - lower))
    expect(upper - lower).toBeLessThan(0.1)
  })
})
