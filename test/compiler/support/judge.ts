// Holds one generated source to the compiler's contract.
import assert from 'node:assert/strict'
import * as M from 'giry-ts'
import { ContinuousWriter } from './continuous-sources.js'
import { asCompiled, asWritten } from './load.js'
import { lawByPaths } from './paths.js'
import { plainModule, SourceWriter } from './sources.js'

const BUDGET = 300_000

const outcomeOf = (compute) => {
  const result = M.attempt(compute)
  return result._tag === 'Right' ? result.right : result.left.code
}

const checkSameDraws = (compiled, written, seed) => {
  const draws = (model) => outcomeOf(() => M.sample(model, { n: 9, seed, budget: 20_000 }))
  assert.deepEqual(draws(compiled), draws(written))
  const particles = (model) =>
    outcomeOf(() => M.infer(model, { method: 'smc', n: 12, seed, budget: 20_000 }).draws)
  assert.deepEqual(particles(compiled), particles(written))
}

const checkLaw = (table, { masses, found, cut }, slack) => {
  const tolerance = slack + (2 * cut) / found + table.unresolved
  const got = new Map<string, number>()
  for (const { value, probability } of table.entries)
    got.set(JSON.stringify(value), (got.get(JSON.stringify(value)) ?? 0) + probability)
  for (const key of new Set([...got.keys(), ...masses.keys()])) {
    const [actual, expected] = [got.get(key) ?? 0, (masses.get(key) ?? 0) / found]
    assert.ok(Math.abs(actual - expected) <= tolerance, `P(${key}) is ${actual}, but should be ${expected}`)
  }
}

const checkMean = (model, { masses, found, cut }) => {
  if (cut > 0 || ![...masses.keys()].every((key) => /^-?\d+$/.test(key))) return
  const mean = M.attempt(() => M.expectation(model, { sampling: false, budget: BUDGET }))
  const expected = [...masses].reduce((sum, [key, mass]) => sum + (Number(key) * mass) / found, 0)
  if (mean._tag === 'Right')
    assert.ok(
      Math.abs(mean.right.value - expected) < 1e-9,
      `the mean is ${mean.right.value}, not ${expected}`
    )
}

export const sourceFor = (seed) =>
  (seed % 4 === 3 ? new ContinuousWriter(seed) : new SourceWriter(seed)).source()

/** Throws if compiling changed the meaning of the source with this seed. Otherwise it says how it was answered. */
export const judge = (seed): 'followed' | 'not followed' | 'refused' | 'too large' => {
  const source = sourceFor(seed)
  const isContinuous = seed % 4 === 3
  const reference = lawByPaths(
    (library) => asWritten(source, plainModule(), library),
    isContinuous ? { maxPaths: 40_000, grid: 500, least: 0 } : {}
  )
  if (!reference || reference.found === 0) return 'too large'
  const { model } = asCompiled(source, plainModule())
  checkSameDraws(model, asWritten(source, plainModule()).model, seed)
  const table = M.attempt(() => M.enumerate(model, { budget: BUDGET }))
  if (table._tag === 'Left') return 'refused'
  checkLaw(table.right, reference, isContinuous ? 0.03 : 1e-9)
  if (!isContinuous) checkMean(model, reference)
  const { techniques, compilation } = M.explain(model, { budget: BUDGET })
  const technique = isContinuous ? 'operators on continuous draws' : 'merged states of a compiled generator'
  return techniques.includes(technique) && compilation.obstacles.length === 0 ? 'followed' : 'not followed'
}
