import * as M from 'giry-ts'
import { expect } from 'vitest'
import { Interpreter } from '../../src/density/graph/interpreter.js'
import { simplify } from '../../src/density/graph/simplify.js'
import { Model } from '../../src/density/model.js'
import { sumOf } from '../../src/density/pieces.js'
import { PlainDensity } from '../../src/density/plain-density.js'
import { Compiled } from '../../src/density/wasm/compiled.js'
import { platform } from '../../src/density/wasm/platform.js'
import { createRng } from '../../src/numeric/random.js'

const BUDGET = 30_000_000

export const modelOf = (m: M.Measure<unknown>) => new Model(m.node, BUDGET)

/** A point within `radius` of the origin, with a coordinate for each draw. */
export const pointOf = (m: M.Measure<unknown>, seed: number, radius = 1): Float64Array => {
  const rng = createRng(seed)
  const starter = { coordinate: () => radius * (2 * rng.unit() - 1) }
  return new PlainDensity(m.node, BUDGET, 'fewest').start(rng, starter).point
}

/** The log density from runs on plain numbers, with no graph. */
export const plainDensity = (m: M.Measure<unknown>) => {
  const [plain, model] = [new PlainDensity(m.node, BUDGET, 'fewest'), modelOf(m)]
  return (point: Float64Array) => plain.logDensityAt(point) ?? sumOf(model.plainRuns(point)).offset
}

/** The recording at a point: as it is, simplified, and compiled. */
export const formsOf = (m: M.Measure<unknown>, point: Float64Array) => {
  const sum = sumOf(modelOf(m).record(point).runs)
  const simple = simplify(sum)
  return {
    recorded: new Interpreter(sum),
    simplified: new Interpreter(simple),
    compiled: new Compiled(simple, platform())
  }
}

const STEP = 1e-4

/** Each form equals `reference` to 1e-10 at `point`, and its gradient equals extrapolated differences. */
export const expectAgreement = (
  m: M.Measure<unknown>,
  point: Float64Array,
  { recordedAt = point, reference = plainDensity(m), label = '' } = {}
) => {
  const expected = reference(point)
  const size = 1 + Math.abs(expected)
  const difference = (i: number, step: number) =>
    (reference(point.with(i, point[i] + step)) - reference(point.with(i, point[i] - step))) / (2 * step)
  const places = Array.from(point.keys()).filter(
    (i) => point.length < 20 || i % Math.ceil(point.length / 10) === 0
  )
  const slopes =
    expected > -Infinity ? places.map((i) => [i, difference(i, STEP), difference(i, 2 * STEP)]) : []
  for (const [name, form] of Object.entries(formsOf(m, recordedAt))) {
    const gradient = new Float64Array(point.length)
    const found = form.evaluate(point, gradient)
    if (expected === -Infinity) expect(found, `${label} ${name}`).toBe(expected)
    else
      expect(Math.abs(found - expected) / size, `${label} ${name}: ${found} for ${expected}`).toBeLessThan(
        1e-10
      )
    for (const [i, near, far] of slopes) {
      // Differences say nothing across a kink or a wall.
      if (!(Math.abs(near - far) < 1e-5 * (1 + Math.abs(near)))) continue
      const error = Math.abs(gradient[i] - (near + (near - far) / 3))
      expect(error, `${label} ${name}: slope ${i} is ${gradient[i]}, not ${near}`).toBeLessThan(
        1e-7 * (size + Math.abs(near))
      )
    }
  }
  return expected
}
