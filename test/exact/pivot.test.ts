import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'

const { R, sets, vec } = M

// A map that changes nothing hides the shared origin, which forces the general way: integrating over the pivot.
const disguised = (h) => (typeof h === 'number' ? h : R.pow(R.pow(h, 3), 1 / 3))

const laws = {
  uniform: M.uniform(0, 2),
  truncated: M.truncate(M.exponential(1), sets.icc(0.2, 3)),
  mixed: M.mixture([
    [M.dirac(0.5), 0.3],
    [M.uniform(0, 2), 0.7]
  ])
}
const folds = {
  'a count': (test, h) => vec.count(test, (x) => R.le(x, h)),
  'a cut before the comparison': (test, h) => vec.count(test, (x) => R.gt(x, 0.8) && R.gt(h, x)),
  'a cut of the pivot': (test, h) => vec.sum(vec.map(test, (x) => (R.lt(x, h) ? 2 : R.lt(h, 1.2) ? 1 : 0)))
}

describe.each(Object.entries(laws))('a vector beside an order statistic of %s draws', (_, mu) => {
  it.each(Object.entries(folds))('has the law that integration gives, for %s', (_, fold) => {
    const program = (view) =>
      M.map(([first, test]) => fold(test, view(vec.orderStatistic(first, 2))))(
        M.product(vec.iid(4, M.symbolic(mu)), vec.iid(3, M.symbolic(mu)))
      )
    const [direct, integrated] = [(h) => h, disguised].map((view) =>
      M.enumerate(program(view), { budget: 4e6 })
    )
    expect(integrated.kind).toBe('numeric')
    expect(['exact', 'closed-form']).toContain(direct.kind)
    expect(direct.entries.map(({ value }) => value)).toEqual(integrated.entries.map(({ value }) => value))
    direct.entries.forEach(({ probability }, i) =>
      expect(probability).toBeCloseTo(integrated.entries[i].probability, 6)
    )
  })
})
