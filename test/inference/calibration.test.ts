import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { calibrate, calibrationModels, CRITICAL } from '../support/calibration.js'

const models = calibrationModels(M)

// Eight statistics, each with a false-alarm rate of 1e-5.
describe('simulation-based calibration', () => {
  for (const method of ['mh', 'nuts'])
    it.each(Object.entries(models))(`passes for ${method} on %s`, (_, model) => {
      expect(Math.max(...calibrate(M, model, { method, runs: 150, thin: 5 }))).toBeLessThan(CRITICAL)
    })

  it('catches a planted bias', () => {
    const [chance] = calibrate(M, models['chance and rate'], {
      method: 'nuts',
      runs: 150,
      thin: 2,
      bias: 0.1
    })
    expect(chance).toBeGreaterThan(CRITICAL)
  })
})
