import { left } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { expectMean, quickly } from '../support/posterior.js'

const { R } = M
const coin = M.bernoulli(0.5)
const die = M.uniformInt(1, 6)
const ALL = ['importance', 'smc', 'mh', 'nuts'] as const
const logNormalDensity = (x: number, variance: number) =>
  -0.5 * (x ** 2 / variance + Math.log(2 * Math.PI * variance))

const conjugate = pipe(
  M.normal(0, 2),
  M.tap((x) => M.observe(M.normal(x, 1), 2.5))
)

describe.each(ALL)('%s', (method) => {
  const run = <A>(m: M.Measure<A>) => quickly(m, method)

  it('finds a normal posterior, and a planted bias is caught', () => {
    const posterior = run(conjugate)
    expectMean(posterior, (x) => x, 2)
    expectMean(posterior, (x) => (x - 2) ** 2, 0.8)
    expect(() => expectMean(posterior, (x) => x, 2.25)).toThrow()
    expect(posterior.weights.reduce((a, b) => a + b)).toBeCloseTo(1, 9)
    if (posterior.chains.length === 0) expect(posterior.logEvidence).toBeCloseTo(logNormalDensity(2.5, 5), 1)
  })

  it('handles bounded, positive and simplex draws', () => {
    const posterior = run(
      M.gen(function* () {
        const p = yield* M.symbolic(M.beta(2, 3))
        yield* M.observeAll(M.bernoulli(p), [true, true, false])
        const rate = yield* M.symbolic(M.gamma(2, 1))
        yield* M.observe(M.poisson(rate), 3)
        const shares = yield* M.symbolicArray(M.dirichlet([1, 2, 3]))
        yield* M.observe(M.categorical(shares.map((share, i) => ['abc'[i], share] as const)), 'a')
        const below = yield* M.symbolic(M.uniform(0, rate))
        return { p, rate, shares, below }
      })
    )
    expectMean(posterior, ({ p }) => p, 4 / 8)
    expectMean(posterior, ({ rate }) => rate, 5 / 2)
    expectMean(posterior, ({ shares }) => shares[0], 2 / 7)
    expectMean(posterior, ({ shares }) => shares[2], 3 / 7)
    expectMean(posterior, ({ below }) => below, 5 / 4)
    if (method === 'nuts') expect(posterior.chains[0].gradient).toBe('reverse')
  })

  it('never reports a state of weight 0', () => {
    const posterior = run(M.filter((x: number) => x > 1.5)(M.normal(0, 1)))
    expect(Math.min(...posterior.draws)).toBeGreaterThan(1.5)
    expectMean(posterior, (x) => x, 1.938677)
  })

  it('names the cause of NaN, infinite and all-zero weights', () => {
    const weighed = (f: (x: number) => M.Measure<void>) => () => run(M.tap(f)(M.normal(0, 1)))
    expectRefusal(
      weighed((x) => M.score(x > 1 ? NaN : 0)),
      'invalid-parameter',
      'NaN'
    )
    expectRefusal(
      weighed((x) => M.score(x > 1 ? Infinity : 0)),
      'invalid-parameter',
      'Infinity'
    )
    expectRefusal(
      weighed(() => M.observe(M.gamma(0.5, 1), 0)),
      'invalid-parameter',
      'infinite'
    )
    expectRefusal(
      weighed(() => M.replicate(2, M.score(1e308)) as never),
      'invalid-parameter',
      'infinite'
    )
    const impossible = M.tap(() => M.observe(M.uniform(0, 1), 2))(M.normal(0, 1))
    expectRefusal(
      () => M.infer(impossible, { method, seed: 1, budget: 1e5 }),
      'impossible-evidence',
      'weight zero'
    )
  })

  it('ends a program that does not', () => {
    const forever = M.loop(0, (x) => M.map(() => left(x))(M.score(-1)))
    expectRefusal(() => M.infer(forever, { method, seed: 1, budget: 1e4 }), 'budget-exceeded')
  })

  it('accepts a program with no draws', () => {
    const posterior = run(M.of(3))
    expect([posterior.summary((x) => x).mean, posterior.warnings]).toEqual([3, []])
  })

  it('gives the same result in turns, and from parts sent as JSON', async () => {
    const options = { method, seed: 'same', n: method === 'importance' ? 20_000 : 100, chains: 2, warmup: 50 }
    const progress: number[] = []
    const expected = JSON.stringify(M.infer(conjugate, options))
    const later = await M.inferAsync(conjugate, { ...options, onProgress: (done) => progress.push(done) })
    const parts = [1, 0].map((index) => JSON.parse(JSON.stringify(M.inferPart(conjugate, options, index))))
    expect(M.countParts(options)).toBe(2)
    expect(JSON.stringify(later)).toBe(expected)
    expect(JSON.stringify(M.mergeParts(parts, options))).toBe(expected)
    expect([progress.at(-1), progress]).toEqual([1, progress.toSorted((a, b) => a - b)])
    expectRefusal(() => M.mergeParts(parts, { ...options, seed: 2 }), 'invalid-input', 'same options')
  })
})

describe.each(['importance', 'smc', 'mh'] as const)('%s on discrete structure', (method) => {
  const run = <A>(m: M.Measure<A>) => quickly(m, method)

  it('is right when the number of draws varies', () => {
    const m = M.gen(function* () {
      const count = yield* M.uniformInt(1, 5)
      const xs = yield* M.replicate(count, M.normal(0, 1))
      yield* M.observe(
        M.normal(
          xs.reduce((a, b) => a + b),
          1
        ),
        3
      )
      return count
    })
    const weights = [1, 2, 3, 4, 5].map((count) => Math.exp(logNormalDensity(3, count + 1)))
    const mean = weights.reduce((sum, w, i) => sum + w * (i + 1), 0) / weights.reduce((a, b) => a + b)
    expectMean(run(m), (count) => count, mean)
  })

  it('is right when a support moves', () => {
    const m = M.flatMap((high: boolean) => (high ? M.uniform(1, 4) : M.uniform(0, 2)))(M.bernoulli(0.3))
    expectMean(run(m), (x) => x, 0.3 * 2.5 + 0.7)
  })

  it('lets an atom outrank a density', () => {
    const grade = (top: number) =>
      M.mixture([
        [M.dirac(top), 0.01],
        [M.uniform(0, top), 0.99]
      ])
    const student = (seen: number) =>
      M.tap((top: number) => M.observe(grade(top), seen))(M.uniformFrom([4, 10]))
    expect(new Set(run(student(4)).draws)).toEqual(new Set([4]))
    expectMean(run(student(3)), (top) => Number(top === 4), 10 / 14)
  })

  it('keeps the evidence of a normalize to itself', () => {
    const atLeast = (least: number) => M.normalize(M.filter((x: number) => x >= least)(die))
    expectMean(run(M.flatMap(atLeast)(M.uniformFrom([1, 6]))), (x) => x, (3.5 + 6) / 2)
  })
})

describe('mh', () => {
  it('gets past hard conditions', () => {
    const equal = M.filter(([a, b]: readonly [boolean, boolean]) => a === b)(
      M.product(M.bernoulli(0.7), coin)
    )
    expectMean(quickly(equal, 'mh'), ([a]) => Number(a), 0.7)
    const summing = M.filter((xs: readonly number[]) => xs.reduce((a, b) => a + b) === 50)(
      M.replicate(12, die)
    )
    expectMean(quickly(summing, 'mh'), (xs) => xs[0], 50 / 12)
  })

  it('finds a start that the prior never would', () => {
    const high = M.replicate(20, M.filter((x: number) => x > 4)(die))
    expectMean(quickly(high, 'mh'), (xs) => xs[7], 5.5)
  })

  it('follows a narrow, correlated posterior', () => {
    const m = M.tap(([a, b]: readonly number[]) => M.observe(M.normal(a + b, 0.01), 2))(
      M.replicate(2, M.normal(0, 1))
    )
    const posterior = M.infer(m, { method: 'mh', seed: 1 })
    expectMean(posterior, ([a]) => (a - 1) ** 2, 0.5)
    expect(posterior.summary(([a]) => a).ess).toBeGreaterThan(300)
  })
})

describe('smc', () => {
  const seen = (t: number) => 2 * Math.sin(t / 5)
  const step = (x: number, t: number) =>
    M.tap((next: number) => M.observe(M.normal(next, 1), seen(t)))(M.normal(0.9 * x, 1))
  const kalman = (steps: number) => {
    let [mean, variance, logEvidence] = [0, 0, 0]
    for (let t = 0; t < steps; t++) {
      const [ahead, spread] = [0.9 * mean, 0.81 * variance + 1]
      logEvidence += logNormalDensity(seen(t) - ahead, spread + 1)
      mean = ahead + (spread / (spread + 1)) * (seen(t) - ahead)
      variance = spread / (spread + 1)
    }
    return { mean, logEvidence }
  }
  const chain = (steps: number, onCall = () => 0) => {
    let m: M.Measure<Record<string, number>> = M.of({ x0: 0 })
    for (let t = 0; t < steps; t++)
      m = M.bind(`x${t + 1}` as string, (s: Record<string, number>) => step(s[`x${t}`] + onCall(), t))(m)
    return M.map((s: Record<string, number>) => s[`x${steps}`])(m)
  }
  const forms: Record<string, (steps: number) => M.Measure<number>> = {
    iterate: (steps) => M.iterate(steps, 0, step),
    Do: chain,
    gen: (steps) =>
      M.gen(function* () {
        const path = [0]
        for (let t = 0; t < steps; t++) path.push(yield* step(path[t], t))
        return path[steps]
      })
  }

  // The log evidence has a standard deviation under 0.2 here.
  it.each(Object.keys(forms))('agrees with the Kalman filter on %s', (form) => {
    for (const steps of [10, 60]) {
      const posterior = M.infer(forms[form](steps), { method: 'smc', seed: 1, n: 2000 })
      expectMean(posterior, (x) => x, kalman(steps).mean)
      expect(Math.abs((posterior.logEvidence ?? NaN) - kalman(steps).logEvidence)).toBeLessThan(1)
      expect(posterior.warnings).toEqual([])
    }
  })

  it('calls each step of a Do program once for each particle', () => {
    let calls = 0
    M.infer(
      chain(500, () => 0 * calls++),
      { method: 'smc', seed: 1, n: 50 }
    )
    expect(calls).toBeLessThanOrEqual(500 * 51)
  })

  it('resamples at conditions, inside arrays too', () => {
    const posterior = quickly(M.replicate(40, M.filter((x: number) => x > 4)(die)), 'smc')
    expect(posterior.draws.every((xs) => xs.length === 40 && xs.every((x) => x > 4))).toBe(true)
    expect(Math.abs((posterior.logEvidence ?? NaN) - 40 * Math.log(1 / 3))).toBeLessThan(0.6)
  })

  it('keeps a rare atom alive beside a tall density', () => {
    const m = pipe(
      coin,
      M.tap((atom) => M.observe(atom ? M.uniformInt(0, 999) : M.normal(0, 1e-9), 0)),
      M.tap(() => M.iterate(20, 0, step))
    )
    const posterior = quickly(m, 'smc')
    expect(new Set(posterior.draws)).toEqual(new Set([true]))
    expect(
      Math.abs((posterior.logEvidence ?? NaN) - kalman(20).logEvidence - Math.log(1 / 2000))
    ).toBeLessThan(0.5)
  })

  it('warns when a fixed parameter has collapsed', () => {
    const data = M.sample(M.normal(1, 0.01), { n: 200, seed: 1 })
    const m = M.tap((x: number) => M.traverseArray((y: number) => M.observe(M.normal(x, 0.01), y))(data))(
      M.normal(0, 5)
    )
    expect(M.infer(m, { method: 'smc', seed: 1 }).warnings.join()).toContain('collapsed')
    expect(M.infer(m, { method: 'importance', seed: 1, n: 500 }).warnings.join()).toContain('collapsed')
  })
})

describe('nuts', () => {
  const run = <A>(m: M.Measure<A>) => quickly(m, 'nuts')

  it('refuses discrete and changing draws, and names mh', () => {
    const changing = M.flatMap((x: number) => (x > 0 ? M.normal(x, 1) : M.of(x)))(M.normal(0, 1))
    expectRefusal(() => run(M.poisson(3)), 'unsupported', 'poisson(3)', 'discrete', "'mh'")
    expectRefusal(() => run(changing), 'unsupported', 'changes', "'mh'")
    expectRefusal(() => run(M.normalize(conjugate)), 'unsupported', 'normalize', "'mh'")
  })

  it('refuses a support with a gap', () => {
    const apart = M.truncate(M.normal(0, 1), M.sets.complement(M.sets.icc(-1, 2)))
    expectRefusal(() => run(apart), 'unsupported', 'gap', "'mh'")
  })

  it('recovers from starts at which the rate overflows', () => {
    const counts = M.tap((b: number) => M.observe(M.poisson(Math.exp(200 * b)), 10))(M.normal(0, 10))
    // The rate is gamma(10, 1), whose log has mean digamma(10).
    expectMean(run(counts), (b) => 200 * b, 2.251753)
  })

  it("is right on Neal's funnel, or warns", () => {
    const funnel = M.tap((v: M.Real) => M.replicate(9, M.symbolic(M.normal(0, R.exp(R.div(v, 2))))))(
      M.symbolic(M.normal(0, 3))
    )
    const posterior = run(funnel)
    if (posterior.warnings.length === 0) expectMean(posterior, (v) => R.mul(v, v), 9)
    else expect(posterior.warnings.join()).toMatch(/diverged|disagree|effective sample size/)
  })

  it('records again when a comparison changes its answer', () => {
    const posterior = run(
      M.tap((x: M.Real) => M.score(R.gt(x, 0) ? R.neg(x) : x))(M.symbolic(M.uniform(-20, 20)))
    )
    expectMean(posterior, R.abs, 1)
    expect(posterior.chains[0].gradient).toBe('reverse')
  })

  it('uses differences once a plain number can steer the program', () => {
    const steered = M.tap((x: number) => M.observe(M.normal(x, 1), 2.5))(
      M.concrete(M.symbolic(M.normal(0, 2)))
    )
    expectMean(run(steered), (x) => x, 2)
    expect(run(steered).chains[0].gradient).toBe('differences')
    expect(run(M.concrete(M.symbolic(M.normal(0, 2)))).chains[0].gradient).toBe('reverse')
  })

  it('handles multivariate normals and truncations whose parameters are Real', () => {
    const posterior = run(
      M.gen(function* () {
        const centre = yield* M.symbolic(M.normal(1, 1))
        const pair = yield* M.symbolicArray(
          M.multivariateNormal(
            [centre, 0],
            [
              [1, 0.9],
              [0.9, 1]
            ]
          )
        )
        const scale = yield* M.symbolic(M.uniform(1, 3))
        const half = yield* M.symbolic(M.truncate(M.normal(0, scale), M.sets.ioo(0, Infinity)))
        return { pair, half }
      })
    )
    expectMean(posterior, ({ pair }) => R.mul(pair[0], pair[1]), 0.9)
    expectMean(posterior, ({ half }) => half, 2 * Math.sqrt(2 / Math.PI))
    expect(posterior.chains[0].gradient).toBe('reverse')
  })
})

describe('infer', () => {
  it('checks its options', () => {
    const withOptions = (options: object) => () => M.infer(conjugate, { method: 'mh', seed: 1, ...options })
    expectRefusal(withOptions({ method: 'gibbs' }), 'invalid-parameter', 'gibbs', 'nuts')
    for (const name of ['n', 'chains', 'warmup', 'targetAcceptance'])
      for (const value of [-1, NaN, 1e12])
        expectRefusal(withOptions({ [name]: value }), 'invalid-parameter', name)
  })

  it('can be cancelled from a timer', async () => {
    const signal = AbortSignal.timeout(30)
    const running = M.inferAsync(conjugate, { method: 'mh', seed: 1, n: 2e6, signal })
    await expect(running).rejects.toMatchObject({ name: 'TimeoutError' })
  })
})
