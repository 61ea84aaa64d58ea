import * as M from 'giry-ts'
import { expect } from 'vitest'

/** A run that is short, yet long enough for its standard errors to be sound. */
export const quickly = <A>(m: M.Measure<A>, method: M.Method, seed: M.Seed = 1) =>
  M.infer(m, { method, seed, warmup: 300, n: method === 'mh' || method === 'nuts' ? 800 : 10_000 })

/** Within five standard errors: a false alarm about once in a million, if the error is well estimated. */
export const expectMean = <A>(posterior: M.Posterior<A>, f: (a: A) => M.Real, expected: number) => {
  const { mean, mcse, ess } = posterior.summary(f)
  expect(ess).toBeGreaterThan(20)
  expect(Math.abs(mean - expected), `${mean} for ${expected}`).toBeLessThanOrEqual(5 * mcse + 1e-9)
}
