// Nine models as a user would first write them, against 20,000 draws of Stan's.
import { readFileSync } from 'node:fs'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { hasShared, sharedPath } from '../support/shared.js'
import * as models from './race-models.js'

// Four standard errors on each of 303 means: a right sampler fails on about 1 seed in 30.
describe.skipIf(!hasShared)('nuts with no option', () => {
  it.for(Object.keys(models))('matches %s', (name) => {
    const { data, reference } = JSON.parse(readFileSync(sharedPath(`race/${name}.json`), 'utf8'))
    const posterior = M.infer<number[]>(models[name](data), { method: 'nuts', seed: 1 })
    expect(posterior.chains.map(({ gradient }) => gradient)).toEqual(Array(4).fill('reverse'))
    expect(posterior.draws[0]).toHaveLength(reference.length)
    reference.forEach((expected, i) => {
      const { mean, sd, mcse } = posterior.summary((draw) => draw[i])
      expect(Math.abs(mean - expected.mean), expected.name).toBeLessThan(4 * Math.hypot(mcse, expected.mcse))
      // A few numbers of items have a kurtosis of up to 80, so that 4,000 draws give their sd only to 10% or so.
      const ofSquares = name === 'items' ? posterior.summary((draw) => (draw[i] - mean) ** 2).mcse : 0
      const tolerance = Math.max(0.1, (4 * ofSquares) / (2 * sd * sd))
      expect(Math.abs(sd / expected.sd - 1), expected.name).toBeLessThan(tolerance)
    })
  })
})
