import { describe, expect, it } from 'vitest'
import * as M from 'giry-ts'
import { expectClosedForm, expectCovers, expectNear } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const { R, symbolic, vec } = M
const unit = M.uniform(0, 1)
const unsampled = { sampling: false }
const same = <A>(a: A) => a
const both = (a: M.Measure<M.Real>, b: M.Measure<M.Real>, f: (x: M.Real, y: M.Real) => M.Real) =>
  M.gen(function* () {
    return f(yield* a, yield* b)
  })
const joined = (a: M.Measure<number>, b: M.Measure<number>, f: (x: M.Real, y: M.Real) => M.Real) =>
  both(symbolic(a), symbolic(b), f)
const mapped = (m: M.Measure<number>, f: (x: M.Real) => M.Real) => M.map(f)(symbolic(m))

describe('the mean of a Real', () => {
  it.each<[string, M.Measure<M.Real>, number]>([
    [
      'the exponential of a wide sum',
      M.map(R.exp)(joined(unit, M.normal(0, 8), R.add)),
      (Math.E - 1) * Math.exp(32)
    ],
    ['the exponential of a wide normal', mapped(M.normal(0, 20), R.exp), Math.exp(200)],
    ['a pole that is barely tamed', mapped(M.beta(2, 1.1), (p) => R.div(1, R.sub(1, p))), 21],
    ['an exponential that is barely tamed', mapped(M.gamma(2, 1.1), R.exp), 121],
    ['a ratio', joined(M.gamma(2, 1), M.gamma(3, 1), R.div), 1],
    ['the lesser of two that have none', joined(M.pareto(1, 1), M.pareto(1, 1), R.min), 2],
    ['a huge scale', M.map(vec.max)(vec.iid(2, symbolic(M.normal(0, 1e200)))), 1e200 / Math.sqrt(Math.PI)]
  ])('is finite for %s', (_, m, mean) => expectCovers(M.expectation(m, same), 'numeric', mean, 1e-5 * mean))

  it.each<[string, M.Measure<M.Real>]>([
    ['odds', mapped(M.beta(2, 1), (p) => R.div(p, R.sub(1, p)))],
    ['an exponential at the border', mapped(M.gamma(2, 1), R.exp)],
    ['a squared normal at the border', mapped(M.normal(0, 1), (x) => R.exp(R.div(R.mul(x, x), 2)))],
    ['a ratio of uniforms', joined(unit, unit, R.div)],
    ['a pole inside the support', mapped(M.normal(5, 1), (x) => R.div(1, R.abs(x)))],
    ['a tiny scale', M.map(vec.max)(vec.iid(3, symbolic(M.pareto(1e-100, 1))))]
  ])('is infinite for %s', (_, m) =>
    expect(M.expectation(m, same)).toMatchObject({ kind: 'closed-form', value: Infinity })
  )

  it('is not called infinite when it only lies beyond the doubles', () =>
    expectRefusal(() => M.expectation(symbolic(M.normal(0, 30)), R.exp), 'invalid-parameter', 'doubles'))
})

describe('the mean of a plain function', () => {
  it('is refused at a pole inside the support', () =>
    expectRefusal(() => M.expectation(unit, (x) => 1 / Math.abs(x - 0.3)), 'invalid-parameter', 'pole'))

  it.each([1e-150, 1, 1e150])('is refused where draws of scale %d overflow in the tail', (scale) => {
    for (const index of [0.75, 0.95]) {
      const ask = () => M.expectation(M.pareto(scale, index), same, { budget: 1e5 })
      expectRefusal(ask, 'invalid-parameter', 'too heavy')
    }
  })

  it.each([1e-6, 1e6])('is refused for three heavy draws of scale %d', (scale) => {
    const total = (xs: ReadonlyArray<number>) => xs[0] + xs[1] + xs[2]
    const options = { ...unsampled, budget: 6e6 }
    expectRefusal(
      () => M.expectation(M.replicate(3, M.pareto(scale, 1)), total, options),
      'unsupported',
      'heavy'
    )
  })
})

describe('a knockout of R.max', () => {
  const knockout = (
    rounds: number,
    player: (place: number) => M.Measure<number>,
    place = 0
  ): M.Measure<M.Real> =>
    rounds === 0
      ? symbolic(player(place))
      : both(knockout(rounds - 1, player, 2 * place), knockout(rounds - 1, player, 2 * place + 1), R.max)

  it('asks once about equal players', () => {
    const winner = M.law(
      knockout(14, () => unit),
      { budget: 3e6 }
    )
    expectNear(winner.mean(), 2 ** 14 / (2 ** 14 + 1))
    expectClosedForm(winner.measure(M.sets.ioc(0, Math.cos(0.01))), Math.cos(0.01) ** (2 ** 14))
  })

  it('charges the work inside its law to the budget', () => {
    const winner = knockout(10, (place) => M.normal(place / 1000, 1))
    expectRefusal(
      () => M.expectation(winner, same, { ...unsampled, budget: 1e6 }),
      'budget-exceeded',
      'too many others'
    )
  })
})
