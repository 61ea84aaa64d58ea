import * as M from 'giry-ts'
import { pac, success, theta } from 'giry-ts/stump'
import { expect, it } from 'vitest'

const some = (value: number) => ({ _tag: 'Some', value: expect.closeTo(value, 11) })
const shifted = (by: number, m: M.Measure<number>) =>
  M.concrete(M.map((x: M.Real) => M.R.add(x, by))(M.symbolic(m)))
const mix = (...entries: Array<[M.Measure<number>, number]>) => M.mixture(entries)

it.for<[string, M.Measure<number>, number, number, number]>([
  ['uniform', M.uniform(0, 1), 0.1, 0.1, 0],
  ['uniform, at a half', M.uniform(0, 1), 0.5, 0.5, 0],
  ['uniform, from 2', M.uniform(2, 3), 2.3, 0.3, 2],
  ['beta(1, 1)', M.beta(1, 1), 0.1, 0.1, 0],
  ['beta(1, 1), at 0.7', M.beta(1, 1), 0.7, 0.7, 0],
  ['beta(2, 1)', M.beta(2, 1), 0.3, 0.09, 0],
  ['beta(3, 3)', M.beta(3, 3), 0.5, 0.5, 0],
  ['exponential', M.exponential(1), Math.LN2, 0.5, 0],
  ['pareto', M.pareto(1, 2), 2, 0.75, 1]
])(
  'counts all thresholds as good when the mass up to the target is ε: %s',
  ([, mu, target, epsilon, start]) => {
    const { value, lower, kind } = success(mu, target, 21, epsilon)
    expect(value).toBeCloseTo(1, 12)
    expect(lower).toBeCloseTo(kind === 'exact' ? 1 : 1 - (1 - epsilon) ** 22, 12)
    expect(theta(mu, target, epsilon)).toEqual({ _tag: 'Some', value: start })
  }
)

it.for([0.1, 0.2, 0.3, 0.4, 0.6, 0.7])('holds both answers for a tie at an atom, with ε = %d', (epsilon) => {
  // A uniform draw that is known only in floats. With fractions, the tie is decided.
  const rounded = M.map((wait: M.Real) => M.R.exp(M.R.neg(wait)))(M.symbolic(M.exponential(1)))
  const mu = mix([M.dirac(1), 0.25], [shifted(2, M.concrete(rounded)), 0.75])
  const level = Number((0.75 * epsilon).toPrecision(10))
  const report = pac({ mu, target: 2 + epsilon, epsilon: level, delta: 0.5, n: 2 })
  expect(report.success).toMatchObject({
    kind: 'bounded',
    value: expect.closeTo(1 - (0.75 - level) ** 3, 12),
    lower: expect.closeTo(1 - (1 - level) ** 3, 12),
    notes: [expect.stringContaining('threshold 1 ')]
  })
  expect(report.theta).toEqual(some(2))
})

it.for([0.1, 0.2, 0.3, 0.6, 0.7])(
  'puts θ at the far side of a gap that follows a density, with ε = %d',
  (share) => {
    const mu = mix([M.beta(2, 1), 1], [shifted(2, M.beta(1, 1)), 1])
    expect(theta(mu, 2 + share, share / 2)).toEqual(some(2))
    expect(success(mu, 2 + share, 2, share / 2)).toMatchObject({
      kind: 'exact',
      value: expect.closeTo(1 - (1 - share / 2) ** 3, 12)
    })
  }
)

it('decides a near miss', () => {
  const miss = success(M.beta(1, 1), 0.1 + 1e-10, 21, 0.1)
  expect(miss).toMatchObject({ kind: 'closed-form', value: expect.closeTo(1 - 0.9 ** 22, 12) })
  expect(success(M.beta(1, 1), 0.1 - 1e-10, 21, 0.1).lower).toBeCloseTo(1, 12)
  expect(theta(M.beta(1, 1), 0.1 - 1e-10, 0.1)).toEqual({ _tag: 'None' })
})
