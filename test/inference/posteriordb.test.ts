import { readFileSync } from 'node:fs'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { hasShared, sharedPath } from '../support/shared.js'

const { R } = M
const positive = (m: M.Measure<number>) => M.symbolic(M.truncate(m, M.sets.ioo(0, Infinity)))
const normal = (sd: number) => M.symbolic(M.normal(0, sd))
const WIDE = 1e6
const each = (count: number, f: (i: number) => M.Measure<void>) =>
  M.traverseArray(f)(Array.from({ length: count }, (_, i) => i))

const regression = (xs: number[], ys: number[], scale: M.Measure<M.Real>) =>
  pipe(
    M.Do,
    M.bind('beta', () => M.replicate(2, normal(WIDE))),
    M.bind('sigma', () => scale),
    M.tap(({ beta, sigma }) =>
      each(xs.length, (i) => M.observe(M.normal(R.add(beta[0], R.mul(beta[1], xs[i])), sigma), ys[i]))
    )
  )

type Data = Record<string, number[]>

const models: Record<string, (data: Data) => M.Measure<unknown>> = {
  'arK-arK': ({ y }) =>
    M.gen(function* () {
      const alpha = yield* normal(10)
      const beta = yield* M.symbolicArray(M.replicate(5, M.normal(0, 10)))
      const sigma = yield* positive(M.cauchy(0, 2.5))
      const mean = (t: number) => beta.reduce((sum, b, k) => R.add(sum, R.mul(b, y[t - 1 - k])), alpha)
      for (let t = 5; t < y.length; t++) yield* M.observe(M.normal(mean(t), sigma), y[t])
      return { alpha, beta, sigma }
    }),
  'earnings-logearn_height': ({ earn, height }) =>
    regression(height, earn.map(Math.log), M.symbolic(M.uniform(0, WIDE))),
  'kidiq-kidscore_momiq': ({ kid_score, mom_iq }) =>
    regression(mom_iq, kid_score, positive(M.cauchy(0, 2.5))),
  'eight_schools-eight_schools_noncentered': ({ y, sigma }) =>
    M.gen(function* () {
      const mu = yield* normal(5)
      const tau = yield* positive(M.cauchy(0, 5))
      const theta = (yield* M.replicate(8, normal(1))).map((z) => R.add(mu, R.mul(tau, z)))
      yield* each(8, (j) => M.observe(M.normal(theta[j], sigma[j]), y[j]))
      return { theta, mu, tau }
    }),
  'garch-garch11': ({ y }) =>
    M.gen(function* () {
      const mu = yield* normal(WIDE)
      const alpha0 = yield* M.symbolic(M.uniform(0, WIDE))
      const [alpha1, beta1] = yield* M.symbolicArray(M.dirichlet([1, 1, 1]))
      let variance: M.Real = 0.5 ** 2
      for (const value of y) {
        yield* M.observe(M.normal(mu, R.sqrt(variance)), value)
        variance = R.add(R.add(alpha0, R.mul(alpha1, R.pow(R.sub(value, mu), 2))), R.mul(beta1, variance))
      }
      return { mu, alpha0, alpha1, beta1 }
    }),
  'low_dim_gauss_mix-low_dim_gauss_mix': ({ y }) =>
    M.gen(function* () {
      const mu = yield* M.replicate(2, normal(2))
      yield* M.condition(R.lt(mu[0], mu[1]))
      const sigma = yield* M.replicate(2, positive(M.normal(0, 2)))
      const theta = yield* M.symbolic(M.beta(5, 5))
      const mixed = M.mixture([
        [M.normal(mu[0], sigma[0]), theta],
        [M.normal(mu[1], sigma[1]), R.sub(1, theta)]
      ])
      yield* M.observeAll(mixed, y)
      return { mu, sigma, theta }
    })
}

// Four standard errors on each of 32 means: a right sampler fails on about 1 seed in 500.
describe.skipIf(!hasShared)('nuts on posteriordb', () => {
  it.each(Object.keys(models))('matches %s', (name) => {
    const { data, reference } = JSON.parse(readFileSync(sharedPath(`posteriors/${name}.json`), 'utf8'))
    const posterior = M.infer(models[name](data), { method: 'nuts', seed: 1, warmup: 500 })
    expect(posterior.chains.map(({ gradient }) => gradient)).toEqual(Array(4).fill('reverse'))
    expect(posterior.components).toHaveLength(Object.keys(reference).length)
    for (const component of posterior.components) {
      const expected = reference[component.name.replace(/\[(\d+)]/, (_, i) => `[${Number(i) + 1}]`)]
      const { mean, sd, mcse, rhat } = posterior.summary(component.of)
      expect(Math.abs(mean - expected.mean), component.name).toBeLessThan(4 * Math.hypot(mcse, expected.mcse))
      expect(Math.abs(sd / expected.sd - 1), component.name).toBeLessThan(0.1)
      expect(rhat, component.name).toBeLessThan(1.01)
    }
  })
})
