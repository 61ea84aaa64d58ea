import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectClosedForm, expectCovers, expectNear } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'
import { diagonal, filteredTrack, TRACK, updated } from '../support/kalman.js'

const { R } = M
const EXACT = { sampling: false }
const gaussian = (mean, sd) => M.symbolic(M.normal(mean, sd))
const gaussians = (means, covariance) => M.symbolicArray(M.multivariateNormal(means, covariance))
const evidenceOf = (m) => M.enumerate(M.map(() => 0)(m)).logEvidence

const move = (state, t) =>
  M.gen(function* () {
    const next = yield* gaussians(
      TRACK.motion.map((row) => R.dot(row, state)),
      TRACK.noise
    )
    yield* M.observe(M.multivariateNormal(next.slice(0, 2), diagonal([4, 4])), TRACK.reading(t))
    return next
  })

it('filters several states, in work that is linear in the steps', () => {
  for (const steps of [200, 2000]) {
    const { mean, covariance, logEvidence } = filteredTrack(steps)
    const track = M.iterate(steps, [0, 0, 0, 0], move)
    const speed = M.law(M.map((state) => state[2])(track), { budget: 800 * steps })
    expect(speed.method).toBe('closed-form')
    expectNear(speed.mean(), mean[2], 1e-9)
    expectNear(speed.variance(), covariance[2][2])
    expectNear(evidenceOf(track), logEvidence)
  }
})

it('keeps up with a generator, whose locals it cannot see, of many states', () => {
  const [size, steps] = [12, 400]
  const walks = M.gen(function* () {
    const xs = new Array(size).fill(0)
    let total = 0
    for (let t = 0; t < steps; t++)
      for (let i = 0; i < size; i++) {
        xs[i] = yield* gaussian(xs[i], 1)
        total = R.add(total, xs[i])
      }
    yield* M.observe(M.normal(R.sum(xs), 1), 0)
    return total
  })
  const [squares, sum] = [(steps * (steps + 1) * (2 * steps + 1)) / 6, (steps * (steps + 1)) / 2]
  const law = M.law(walks, { budget: 200 * size * steps })
  expectNear(law.variance(), size * squares - (size * sum) ** 2 / (size * steps + 1))
})

it('smooths: a walk that is tied at its end is a Brownian bridge', () => {
  const bridge = M.gen(function* () {
    const path = [0]
    for (let t = 0; t < 500; t++) path.push(yield* gaussian(path[t], 1))
    yield* M.observe(M.of(path[500]), 50)
    return path
  })
  const early = M.law(M.map((path) => path[100])(bridge))
  expectNear(early.mean(), 10)
  expectNear(early.variance(), (100 * 400) / 500)
})

const points = [
  [0, 1.2],
  [1, 2.9],
  [2, 5.1],
  [3, 7.2],
  [5, 10.7]
]
const regression = (prior) =>
  M.gen(function* () {
    const [intercept, slope] = yield* M.symbolicArray(M.replicate(2, M.normal(0, prior)))
    for (const [x, y] of points) yield* M.observe(M.normal(R.add(intercept, R.mul(slope, x)), 0.5), y)
    return slope
  })

it('regresses, with the exact evidence', () => {
  const start = { mean: [0, 0], covariance: diagonal([9, 9]), logEvidence: 0 }
  const { mean, logEvidence } = points.reduce((law, [x, y]) => updated(law, [1, x], 0.25, y), start)
  expectClosedForm(
    M.expectation(regression(3), (x) => x),
    mean[1]
  )
  expectNear(evidenceOf(regression(3)), logEvidence)
})

it.for([1e8, 1e15, 1e100])('gives least squares under a prior as vague as %d', (prior) => {
  const [squares, products] = [([x]) => (x - 2.2) ** 2, ([x, y]) => (x - 2.2) * y].map((f) =>
    points.map(f).reduce((a, b) => a + b)
  )
  const law = M.law(regression(prior))
  expectNear(law.mean(), products / squares)
  expectNear(law.variance(), 0.25 / squares)
})

it('regresses by a Gaussian process, whose covariance is singular to within rounding', () => {
  const xs = Array.from({ length: 60 }, (_, i) => i / 10)
  const covariance = xs.map((a) => xs.map((b) => Math.exp(-((a - b) ** 2) / 2)))
  const seen = [...xs.keys()].filter((i) => i % 3 === 0)
  const process = M.gen(function* () {
    const f = yield* gaussians(
      xs.map(() => 0),
      covariance
    )
    for (const i of seen) yield* M.observe(M.normal(f[i], 0.1), Math.sin(xs[i]))
    return f[59]
  })
  const start = { mean: xs.map(() => 0), covariance, logEvidence: 0 }
  const expected = seen.reduce(
    (law, i) =>
      updated(
        law,
        xs.map((_, j) => Number(i === j)),
        0.01,
        Math.sin(xs[i])
      ),
    start
  )
  expectNear(M.law(process).mean(), expected.mean[59], 1e-8)
  expectNear(M.law(process).variance(), expected.covariance[59][59], 1e-8)
})

it('takes a value that observations have determined for a number', () => {
  const twice = (again) =>
    M.gen(function* () {
      const [x, y, z] = yield* gaussians(
        [0, 1, 2],
        [
          [2, 1, 0.3],
          [1, 3, 0],
          [0.3, 0, 1]
        ]
      )
      const total = () => R.add(R.add(R.mul(x, 0.3), R.mul(y, 0.7)), z)
      yield* M.observe(M.of(total()), 4)
      yield* M.observe(M.normal(x, 1), 1)
      if (again !== undefined) yield* M.observe(M.of(total()), again)
      return total()
    })
  expect(M.enumerate(twice()).entries.map(({ value }) => value)).toEqual([expect.closeTo(4, 12)])
  expectNear(evidenceOf(twice(4)), evidenceOf(twice()))
  expectRefusal(() => M.enumerate(twice(4.001)), 'impossible-evidence', 'weight 0')
})

it('cuts one affine function in closed form, and integrates over it for a second', () => {
  const pair = gaussians(
    [0, 0],
    [
      [1, 0.5],
      [0.5, 1]
    ]
  )
  expectClosedForm(
    M.probability(pair, ([x, y]) => R.gt(x, R.add(y, 1))),
    0.15865525393145707
  )
  // The sum and the difference are independent.
  expectClosedForm(
    M.probability(pair, ([x, y]) => R.gt(x, y) && R.gt(R.add(x, y), 0)),
    1 / 4
  )
  expectCovers(
    M.probability(pair, ([x, y]) => R.gt(x, 0) && R.gt(y, 0), EXACT),
    'numeric',
    1 / 3,
    0.01
  )
  const afterCut = M.gen(function* () {
    const [x, y] = yield* pair
    yield* M.condition(R.gt(x, 0))
    yield* M.observe(M.normal(y, 1), 0)
    return x
  })
  expectCovers(
    M.expectation(afterCut, (x) => x, EXACT),
    'numeric',
    Math.sqrt((2 / Math.PI) * (7 / 8)),
    1e-4
  )
})

it('integrates only over a spread that is unknown', () => {
  const model = M.gen(function* () {
    const sd = yield* M.symbolic(M.uniform(1, 2))
    const xs = yield* M.symbolicArray(M.replicate(6, M.normal(0, sd)))
    return R.add(R.sum(xs), R.add(xs[0], 3))
  })
  expectCovers(
    M.expectation(model, (x) => x, EXACT),
    'numeric',
    3,
    1e-6
  )
  expectNear(M.law(model).variance(), (9 * 7) / 3, 1e-8)
})

it('keeps the draws of a shared program apart, and merges paths that leave the same law', () => {
  const seen = M.gen(function* () {
    const [x, y] = yield* gaussians([0, 0], diagonal([1, 1]))
    yield* M.observe(M.normal(R.add(x, y), Math.SQRT2), 4)
    return x
  })
  const law = M.law(M.map(([a, b]) => R.sub(a, b))(M.product(M.normalize(seen), seen)))
  expectNear(law.variance(), 2 * 0.75)
  const wins = M.iterate(60, 0, (count) => M.map((x) => count + Number(R.gt(x, 1)))(seen))
  expectClosedForm(
    M.expectation(wins, (count) => count, EXACT),
    30
  )
})

it('observes an array of readings', () => {
  const model = M.flatMap((x) =>
    M.map(() => x)(M.observe(M.product(M.normal(x, 1), M.normal(R.mul(2, x), 1)), [1, 2]))
  )(gaussian(0, 1))
  expectClosedForm(
    M.expectation(model, (x) => x, EXACT),
    5 / 6
  )
})
