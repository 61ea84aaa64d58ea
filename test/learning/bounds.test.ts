import fc from 'fast-check'
import * as M from 'giry-ts'
import * as L from 'giry-ts/learning'
import { learningCurve, text } from 'giry-ts/plot'
import { sampleIndex } from 'giry-ts/stump'
import { assertPac } from 'giry-ts/testing'
import { describe, expect, test } from 'vitest'
import { hypothesesOf, tables, upTo } from './support.js'

const points = upTo(4)
const weights = (length) => fc.array(fc.integer({ min: 1, max: 4 }), { minLength: length, maxLength: length })

const realizable = fc.tuple(tables(4, 8), weights(4)).map(([table, masses]) => {
  const hypotheses = hypothesesOf(table)
  const mu = M.categorical(points.map((x) => [x, masses[x]]))
  return { members: hypotheses, problem: L.realizable(L.finiteClass(hypotheses), mu, hypotheses.at(-1)) }
})

const agnostic = fc.tuple(tables(4, 2), weights(8)).map(([table, masses]) => {
  const hypotheses = hypothesesOf(table)
  const examples = M.categorical(masses.map((mass, i) => [[i % 4, i < 4], i < 4 ? 3 * mass : mass]))
  const risk = (h) => L.risk(examples, h)
  return { members: hypotheses, problem: { examples, learner: L.erm(hypotheses), risk, hypotheses } }
})

const dimensionOf = (members) => L.vcDimension(members, points).dimension

/** Whether the exact guarantee reaches 1 − δ at the draws that the bound asks for. */
const holds = (cases, boundFor, epsilons) => {
  const levels = [fc.constantFrom(...epsilons), fc.constantFrom(0.5, 0.1, 0.01)]
  const property = fc.property(cases, ...levels, ({ members, problem }, epsilon, delta) => {
    const draws = boundFor(members).draws(epsilon, delta)
    return (
      L.guarantee({ ...problem, epsilon, draws }, { sampling: false, weights: 'float' }).value >= 1 - delta
    )
  })
  const { failed, errorInstance } = fc.check(property, {
    numRuns: 30,
    seed: 5,
    endOnFailure: true
  })
  if (errorInstance instanceof M.GiryError) throw errorInstance
  return !failed
}

/** The same bound, as if each example were worth `times` as much. */
const bolder = (times, boundFor) => (members) => ({
  draws: (epsilon, delta) => Math.ceil(boundFor(members).draws(epsilon, delta) / times)
})

describe.each([
  ['finite', realizable, (members) => L.finiteBound(members.length), [0.1, 0.2], 4],
  ['VC', realizable, (members) => L.vcBound(dimensionOf(members)), [0.1, 0.2], 40],
  ['agnostic finite', agnostic, (members) => L.finiteAgnosticBound(members.length), [0.25], 30],
  ['agnostic VC', agnostic, (members) => L.vcAgnosticBound(dimensionOf(members)), [0.25], 2000],
  [
    'Rademacher',
    agnostic,
    (members) => L.rademacherBound((m) => L.massartBound(members.length, m)),
    [0.25],
    100
  ]
])('the %s bound', (name, cases, boundFor, epsilons, tooBold) => {
  // The agnostic VC bound asks for 7,000 draws, too many to evaluate. It is so loose that a 20th of them do.
  const affordable = name === 'agnostic VC' ? bolder(20, boundFor) : boundFor
  test('holds against the exact guarantee', () => expect(holds(cases, affordable, epsilons)).toBe(true))
  test('fails with a wrong constant', () =>
    expect(holds(cases, bolder(tooBold, boundFor), epsilons)).toBe(false))
})

test('the bounds ask for what their sources do', () => {
  const [epsilon, delta] = [0.1, 0.05]
  expect(L.finiteBound(1000).draws(epsilon, delta)).toBe(Math.ceil(Math.log(1000 / delta) / epsilon))
  expect(L.finiteAgnosticBound(1000).draws(epsilon, delta)).toBe(
    Math.ceil((2 * Math.log(2000 / delta)) / epsilon ** 2)
  )
  expect(L.vcBound(1).guarantee(300, epsilon)).toBeCloseTo(1 - 2 * 601 * 2 ** -15, 12)
  expect(L.vcAgnosticBound(1).guarantee(64_000, epsilon)).toBeCloseTo(1 - 4 * 128_001 * Math.exp(-20), 12)
  expect(L.rademacherBound(() => 0.05).guarantee(4000, epsilon)).toBeCloseTo(1 - 2 * Math.exp(-5), 12)
  expect(L.vcBound(3).guarantee(10, epsilon)).toBe(0)
  expect(() => L.finiteBound(0)).toThrow(/size of the class is 0/)
})

describe('assertPac', () => {
  const stump = { ...L.thresholds(0), targets: [1, 0.5, 2, 3] }
  const options = { nonNegative: true, seed: 1, fc }

  test("passes the stump's bound", () => {
    const draws = (epsilon, delta) => sampleIndex(epsilon, delta) + 1
    expect(() => assertPac({ ...stump, draws }, options)).not.toThrow()
  })

  test.each([1, 2, 3])('refutes it with one draw fewer, and shrinks the target (seed %i)', (seed) => {
    expect(() => assertPac({ ...stump, draws: sampleIndex }, { ...options, seed })).toThrow(
      /"target":1,[^]*draws succeed with probability/
    )
  })

  test('finds a learner that fails only on atoms', () => {
    const open = { ...stump, predict: (h) => (x) => M.R.lt(x, h), draws: () => 200 }
    expect(() => assertPac(open, options)).toThrow(/categorical/)
  })

  test('does not take a fault for a refutation', () => {
    const faulty = { ...stump, predict: () => (x) => x.missing.field, draws: () => 3 }
    expect(() => assertPac(faulty, options)).toThrow(TypeError)
  })

  test('takes distributions of other points', () => {
    const distributions = fc.constantFrom(0.5, 0.9).map((p) => M.replicate(3, M.bernoulli(p)))
    const claim = { ...L.conjunctions(3), targets: [{ true: [0], false: [] }] }
    const search = { distributions, numRuns: 15, seed: 1, fc }
    expect(() => assertPac({ ...claim, draws: L.finiteBound(28).draws }, search)).not.toThrow()
    expect(() => assertPac({ ...claim, draws: () => 3 }, search)).toThrow(/the claim fails/)
  })
})

test('the learning curve of any learner stands beside its bounds', () => {
  const task = L.realizable(L.intervals(), M.uniform(0, 1), [0.2, 0.7])
  const figure = learningCurve({ ...task, epsilon: 0.1, delta: 0.05, bounds: [L.vcBound(2)] })
  const [own, vc] = figure.rows[0][0].series
  for (const [m, chance] of own.paths[0])
    expect(chance).toBeCloseTo(1 - 0.9 ** m - m * 0.1 * 0.9 ** (m - 1), 10)
  expect(vc.name).toBe('VC bound')
  expect(text(figure)).toContain('this learner needs 46 examples')
})
