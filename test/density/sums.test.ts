'use giry'
// Finite draws that are summed out, against sums that are written by hand.
import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { expectMean } from '../support/posterior.js'
import { expectAgreement } from './support.js'

const data = (length: number) => Array.from({ length }, (_, i) => (i % 7 < 3 ? 1.5 : 0) + Math.sin(i * i))
const bell = (x: number) => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI)
const sum = (xs: number[]) => xs.reduce((a, b) => a + b, 0)
const prior = M.normal(0, 1)
const nuts = <A>(m: M.Measure<A>) => M.infer(m, { method: 'nuts', seed: 1, warmup: 300, n: 1000, chains: 2 })

/** The posterior mean of f, where the likelihood is a function of one draw from the prior. */
const meanOf = (likelihood: (mu: number) => number, f: (mu: number) => number) => {
  const grid = Array.from({ length: 1201 }, (_, i) => (i - 600) / 100)
  const weights = grid.map((mu) => bell(mu) * likelihood(mu))
  return sum(grid.map((mu, i) => weights[i] * f(mu))) / sum(weights)
}

const agrees = (m: M.Measure<unknown>, likelihood: (mu: number) => number) =>
  expectAgreement(m, Float64Array.of(0.8), {
    recordedAt: Float64Array.of(-0.3),
    reference: ([mu]) => Math.log(bell(mu) * likelihood(mu))
  })

describe('a mixture', () => {
  const ys = data(40)
  const likelihood = (mu: number) => ys.reduce((all, y) => all * (0.3 * bell(y - mu) + 0.7 * bell(y)), 1)
  const label = (mu: number, y: number) =>
    pipe(
      M.bernoulli(0.3),
      M.tap((k) => M.observe(M.normal(k ? mu : 0, 1), y))
    )
  const given = <A>(f: (mu: number) => M.Measure<A>) => M.flatMap(f)(prior)
  const pushed = <L>(name: (k: boolean) => L) =>
    M.gen(function* () {
      const mu = yield* prior
      const labels: L[] = []
      for (const y of ys) labels.push(name(yield* label(mu, y)))
      return { mu, labels }
    })
  const listed = pipe(
    M.Do,
    M.bind('mu', () => prior),
    M.bind('labels', ({ mu }) => M.traverseArray((y: number) => label(mu, y))(ys))
  )

  it.for(
    Object.entries({
      'a loop': M.gen(function* () {
        const mu = yield* prior
        for (const y of ys) yield* M.observe(M.normal((yield* M.bernoulli(0.3)) ? mu : 0, 1), y)
      }),
      'a loop whose branches take different numbers of steps': M.gen(function* () {
        const mu = yield* prior
        for (const y of ys)
          if ((yield* M.bernoulli(0.6)) && (yield* M.bernoulli(0.5))) yield* M.observe(M.normal(mu, 1), y)
          else yield* M.observe(prior, y)
      }),
      'a drawn mean': given((mu) =>
        M.iterate(ys.length, undefined, (_, i) =>
          M.flatMap((mean: number) => M.observe(M.normal(mean, 1), ys[i]))(
            M.mixture([
              [M.of(mu), 3],
              [M.of(0), 7]
            ])
          )
        )
      ),
      'a listed mean': given((mu) =>
        M.traverseArray((y: number) =>
          M.flatMap(({ mean }: { mean: number }) => M.observe(M.normal(mean, 1), y))(
            M.categorical([
              [{ mean: mu }, 3],
              [{ mean: 0 }, 7]
            ])
          )
        )(ys)
      ),
      loop: given((mu) =>
        M.loop(0, (i) => (i === ys.length ? M.of(right(i)) : M.map(() => left(i + 1))(label(mu, ys[i]))))
      ),
      'a list of labels': listed,
      'labels that are pushed': pushed(Number)
    })
  )('is summed as %s', ([, m]) => void agrees(m, likelihood))

  it.for(Object.entries({ listed, booleans: pushed((k) => k), texts: pushed(String) }))(
    'draws its labels back: %s',
    ([, m]) => {
      const posterior = nuts<{ mu: number; labels: ReadonlyArray<unknown> }>(m)
      expect(posterior.chains[0].gradient).toBe('reverse')
      expectMean(
        posterior,
        ({ mu }) => mu,
        meanOf(likelihood, (mu) => mu)
      )
      for (const i of [0, 17, 39]) {
        const share = (mu: number) => 1 / (1 + (0.7 * bell(ys[i])) / (0.3 * bell(ys[i] - mu)))
        expectMean(posterior, ({ labels }) => Number(String(labels[i]) === 'true'), meanOf(likelihood, share))
      }
    }
  )

  it.for<[string, (labels: unknown[]) => boolean]>([
    ['truth', (labels) => labels.every((k) => k)],
    ['===', (labels) => labels.every((k) => k === true)],
    ['includes', (labels) => !labels.includes(false)],
    ['text', (labels) => !labels.join().includes('f')]
  ])('keeps labels that are looked at later by %s', ([, isAll]) => {
    const m = M.gen(function* () {
      const mu = yield* prior
      const labels: boolean[] = []
      for (let i = 0; i < 8; i++) labels.push(yield* M.bernoulli(0.3))
      if (isAll(labels)) yield* M.score(10 * mu)
    })
    agrees(m, (mu) => 1 + 0.3 ** 8 * Math.expm1(10 * mu))
  })

  it('refuses a sum that is too large, and names the draw', () => {
    const m = M.gen(function* () {
      let code = yield* prior
      for (let i = 0; i < 60; i++) code = 2 * code + (yield* M.uniformInt(0, 1))
      yield* M.observe(M.normal(code, 1e20), 0)
    })
    expectRefusal(() => nuts(m), 'unsupported', 'uniformInt(0, 1)', 'too large', "'mh'")
  })
})

describe('a hidden Markov model', () => {
  const ys = data(30)
  const STEPS = [
    [0.8, 0.2, 0],
    [0.1, 0.6, 0.3],
    [0.3, 0.3, 0.4]
  ]
  const step = (state: number) => M.categorical(STEPS[state].map((p, next) => [next, p] as const))
  /** With `pinned`, only the runs that are in state 1 at that time. */
  const forward = (mu: number, pinned = -1) =>
    sum(
      ys.reduce(
        (before, y, t) =>
          before.map(
            (_, j) =>
              sum(before.map((p, i) => p * STEPS[i][j])) * bell(y - j * mu) * Number(t !== pinned || j === 1)
          ),
        [1, 0, 0]
      )
    )
  const withPath = M.gen(function* () {
    const mu = yield* prior
    const path = [0]
    for (const [t, y] of ys.entries()) {
      path.push(yield* step(path[t]))
      yield* M.observe(M.normal(path[t + 1] * mu, 1), y)
    }
    return path
  })

  it('is the forward algorithm', () => {
    agrees(withPath, forward)
    const next =
      (mu: number) =>
      ({ state }: { state: number }, t: number) =>
        pipe(
          step(state),
          M.tap((j) => M.observe(M.normal(j * mu, 1), ys[t])),
          M.map((j) => ({ state: j }))
        )
    agrees(M.flatMap((mu: number) => M.iterate(ys.length, { state: 0 }, next(mu)))(prior), forward)
  })

  it('draws its path back', () => {
    const posterior = nuts(withPath)
    for (const t of [0, 12, 29])
      expectMean(
        posterior,
        (path) => Number(path[t + 1] === 1),
        meanOf(forward, (mu) => forward(mu, t) / forward(mu) || 0)
      )
  })
})

describe('a change point', () => {
  const ys = Array.from({ length: 25 }, (_, i) => (i < 9 ? 0 : 1) + Math.sin(i * i))
  const given = (mu: number, change: number) =>
    ys.reduce((all, y, i) => all * bell(i < change ? y : y - mu), 1)
  const likelihood = (mu: number) => sum(ys.map((_, change) => given(mu, change))) / ys.length

  it('is part of the outcome', () => {
    const m = M.gen(function* () {
      const mu = yield* prior
      const change = yield* M.uniformInt(0, ys.length - 1)
      for (const [i, y] of ys.entries()) yield* M.observe(M.normal(i < change ? 0 : mu, 1), y)
      return change
    })
    agrees(m, likelihood)
    expectMean(
      nuts(m),
      (change) => change,
      meanOf(likelihood, (mu) => sum(ys.map((_, k) => k * given(mu, k))) / ys.length / likelihood(mu))
    )
  })

  it('may be continuous, when each comparison is a guard', () => {
    const m = M.gen(function* () {
      const change = yield* M.uniform(-1, ys.length - 1)
      for (const [i, y] of ys.entries()) yield* M.observe(M.normal(i < change ? 0 : 1, 1), y)
      return change
    })
    const posterior = nuts(m)
    expect(posterior.chains[0].gradient).toBe('reverse')
    expectMean(posterior, Math.ceil, sum(ys.map((_, k) => k * given(1, k))) / ys.length / likelihood(1))
  })
})

it('sums a draw from a mixture of continuous laws, and a program with no continuous draw', () => {
  const spike = M.tap((x: number) => M.observe(M.normal(x, 1), 1))(
    M.mixture([
      [M.normal(0, 1), 1],
      [M.normal(2, 1), 1]
    ])
  )
  expectMean(nuts(spike), (x) => x, 1)
  const dice = M.filter(([a, b]: ReadonlyArray<number>) => a + b > 9)(M.replicate(2, M.uniformInt(1, 6)))
  expectMean(nuts(dice), ([a]) => a, 32 / 6)
})

it('starts where only rare values of its finite draws are possible', () => {
  const m = M.gen(function* () {
    const mu = yield* prior
    for (let i = 0; i < 40; i++) yield* M.condition((yield* M.uniformInt(0, 9)) === i % 10)
    return mu
  })
  expectMean(nuts(m), (mu) => mu * mu, 1)
})

it('replays a program that changes what it draws', () => {
  const m = M.flatMap((mu: number) =>
    pipe(
      M.iterate(5, { count: 0 }, (state) =>
        M.map((up: boolean) => ((state.count += Number(up)), state))(M.bernoulli(0.5))
      ),
      M.tap(({ count }) => M.score(mu * count))
    )
  )(prior)
  agrees(m, (mu) => ((1 + Math.exp(mu)) / 2) ** 5)
})
