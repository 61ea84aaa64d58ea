// Simulation-based calibration of mh and nuts, on enough runs to show a small bias.
import assert from 'node:assert/strict'
import * as M from '../../dist/index.js'
import { calibrate, calibrationModels, CRITICAL } from '../../test/support/calibration.js'
import { figure } from '../lib/measure.js'

const RUNS = 3000

console.log(`Chi-squared of the ranks in ${RUNS} runs: 4 is expected, and above ${CRITICAL} fails`)
for (const method of ['mh', 'nuts'])
  for (const [name, model] of Object.entries(calibrationModels(M))) {
    const statistics = calibrate(M, model, { method, runs: RUNS, thin: 10 })
    console.log(`${method}, ${name}: ${statistics.map(figure).join(', ')}`)
    assert.ok(Math.max(...statistics) < CRITICAL, `${method} is not calibrated on ${name}`)
  }
