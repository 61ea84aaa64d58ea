// The programs of the sampling and inference suites, as a user would first write them.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from '../../dist/index.js'

const { R } = M

export const sprinkler = pipe(
  M.Do,
  M.bind('cloudy', () => M.bernoulli(0.5)),
  M.bind('rain', ({ cloudy }) => M.bernoulli(cloudy ? 0.8 : 0.2)),
  M.bind('on', ({ cloudy }) => M.bernoulli(cloudy ? 0.1 : 0.5)),
  M.bind('wet', ({ rain, on }) => M.bernoulli(rain && on ? 0.99 : rain || on ? 0.9 : 0)),
  M.bind('slip', ({ wet }) => M.bernoulli(wet ? 0.7 : 0)),
  M.map(({ slip }) => (slip ? 1 : 0))
)

export const continuous = pipe(
  M.Do,
  M.bind('a', () => M.normal(0, 1)),
  M.bind('b', ({ a }) => M.normal(a, 1)),
  M.bind('c', () => M.exponential(1)),
  M.bind('d', () => M.uniform(0, 1)),
  M.bind('e', ({ b, c, d }) => M.normal(b + c * d, 1)),
  M.map(({ e }) => e)
)

export const continuousGen = M.gen(function* () {
  const a = yield* M.normal(0, 1)
  const b = yield* M.normal(a, 1)
  const c = yield* M.exponential(1)
  const d = yield* M.uniform(0, 1)
  return yield* M.normal(b + c * d, 1)
})

export const stump = pipe(
  M.Do,
  M.bind('points', () => M.vec.probMeasure(21, M.symbolic(M.exponential(1)))),
  M.let('examples', ({ points }) => M.vec.map(points, (x) => [x, R.le(x, 1)])),
  M.map(({ examples }) => M.vec.max(M.vec.map(examples, ([x, positive]) => (positive ? x : 0)))),
  M.concrete
)

export const effects = [28, 8, -3, 7, -1, 1, 18, 12]
export const errors = [15, 10, 16, 11, 9, 11, 10, 18]

/** With `wrap` as `M.symbolic` it is on `Real`, and with the identity on plain numbers. */
export const schools = (wrap) =>
  pipe(
    M.Do,
    M.bind('mu', () => wrap(M.normal(0, 5))),
    M.bind('tau', () => wrap(M.truncate(M.cauchy(0, 5), M.sets.ioo(0, Infinity)))),
    M.bind('z', () => M.replicate(8, wrap(M.normal(0, 1)))),
    M.let('theta', ({ mu, tau, z }) => z.map((offset) => R.add(mu, R.mul(tau, offset)))),
    M.tap(({ theta }) =>
      M.observe(M.sequenceArray(theta.map((mean, j) => M.normal(mean, errors[j]))), effects)
    ),
    M.map(({ mu, tau, theta }) => [mu, tau, ...theta])
  )

export const filter = (steps) =>
  M.iterate(steps, 0, (x, t) =>
    pipe(
      M.normal(0.9 * x, 1),
      M.tap((next) => M.observe(M.normal(next, 1), 2 * Math.sin(t / 5)))
    )
  )

/** A long run with a small outcome. */
export const walk = M.iterate(1000, 0, (x) => M.normal(x, 1))
