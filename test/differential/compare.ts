import assert from 'node:assert/strict'
import * as M from 'giry-ts'
import { createRng } from '../../src/numeric/random.js'
import { fits } from '../support/frequency.js'
import { build } from './generate.js'
import { keyOf, NoVerdict, paths, plain, weightedRuns } from './plain.js'

const REFERENCE_RUNS = 10_000
const BUDGET = 400_000

export const isRefusal = (error) =>
  error instanceof M.GiryError && ['unsupported', 'budget-exceeded'].includes(error.code)

/** The program in the library. A truncation to a set with no mass is an error at once, even where no path reaches it. */
export const builtInLibrary = (code: string) => {
  const built = M.attempt(() => build(code, M))
  if (built._tag === 'Right') return built.right
  throw code.includes('M.truncate') ? new NoVerdict() : built.left
}

const gathered = <W>(pairs: ReadonlyArray<readonly [unknown, W]>, add: (a: W, b: W) => W) => {
  const table = new Map<string, W>()
  for (const [value, weight] of pairs) {
    const key = keyOf(value)
    table.set(key, table.has(key) ? add(table.get(key), weight) : weight)
  }
  return table
}
const addFractions = (a: M.Rational, b: M.Rational) => a.add(b)
const addNumbers = (a: number, b: number) => a + b
const printed = (table: Map<string, unknown>) => [...table].map(([key, p]) => `${key}: ${p}`).sort()

/** Checks independent draws against a law, which is listed by the keys of its outcomes. */
export const assertDrawnFrom = (law: Map<string, M.Rational>, draws: ReadonlyArray<unknown>, by: string) => {
  const counts = gathered(
    draws.map((x) => [x, 1] as const),
    addNumbers
  )
  for (const key of new Set([...counts.keys(), ...law.keys()])) {
    const [hits, p] = [counts.get(key) ?? 0, law.get(key)?.toNumber() ?? 0]
    assert.ok(fits(hits, draws.length, p), `${by} gave ${key} ${hits} times in ${draws.length}, at ${p}`)
  }
}

/** A program in the library, with its text, and with the law and the mass that plain enumeration found. */
interface Solved {
  readonly code: string
  readonly m: M.Measure<unknown>
  readonly expected: Map<string, M.Rational>
  readonly mass: M.Rational
}

const checkTable = ({ code, m, expected, mass }: Solved, weights?: 'float'): string[] => {
  const { entries, kind, logEvidence } = M.enumerate(m, { weights })
  const actual = gathered(
    entries.map(({ value, probability }) => [value, probability] as const),
    addNumbers
  )
  const message = `${weights ?? 'default'} weights: expected ${printed(expected)}, got ${printed(actual)}`
  assert.equal(actual.size, expected.size, message)
  for (const [key, p] of expected) assert.ok(Math.abs(actual.get(key) / p.toNumber() - 1) < 1e-9, message)
  assert.ok(
    Math.abs(logEvidence - Math.log(mass.toNumber())) < 1e-9,
    `evidence ${Math.exp(logEvidence)}, not ${mass}`
  )
  if (weights || (kind !== 'exact' && code.includes('M.score'))) return []
  assert.equal(kind, 'exact')
  const fractions = gathered(
    entries.map(({ value, rational }) => [value, rational] as const),
    addFractions
  )
  assert.deepEqual(printed(fractions), printed(expected))
  return ['in fractions']
}

const checkProbability = ({ m, expected }: Solved): string[] => {
  const [[someKey, itsMass]] = expected
  const { value } = M.probability(m, (outcome) => keyOf(outcome) === someKey, { sampling: false })
  assert.ok(
    Math.abs(value - itsMass.toNumber()) < 1e-9,
    `probability of ${someKey}: ${value}, not ${itsMass}`
  )
  return []
}

const checkSample = (solved: Solved, draws: number): string[] => {
  const { code, m, expected, mass } = solved
  if (expected.size === 1 || mass.compare(0.05) < 0 || /M\.(observe|score)/.test(code))
    return checkTable(solved)
  assertDrawnFrom(expected, M.sample(m, { n: draws, seed: code }), 'sample')
  return ['sampled']
}

/** A program that cannot be sampled, or has one outcome, has its table checked instead. */
export const DISCRETE_CHECKS: ReadonlyArray<(solved: Solved, draws: number) => string[]> = [
  (solved) => checkTable(solved),
  (solved) => checkTable(solved, 'float'),
  checkProbability,
  checkSample
]

/** Checks `enumerate` in both kinds of weight, `probability` and the sampler against plain enumeration. */
export const compareDiscrete = (
  code: string,
  { maxPaths = 3000, draws = 1000, checks = DISCRETE_CHECKS } = {}
): string[] => {
  const found = paths(build(code, plain), { left: maxPaths })
  const m = builtInLibrary(code)
  if (found.length === 0) {
    assert.throws(() => M.enumerate(m), { code: 'impossible-evidence' })
    return ['impossible']
  }
  const mass = found.reduce((sum, [, weight]) => sum.add(weight), M.ratio(0))
  const expected = gathered(
    found.map(([value, weight]) => [value, weight.div(mass)] as const),
    addFractions
  )
  const notes = checks.flatMap((check) => check({ code, m, expected, mass }, draws))
  return [expected.size > 1 ? 'compared' : 'constant', ...new Set(notes)]
}

/**
 * Checks the distribution function against weighted runs of the reference. Weights are at most `top`, so
 * Bernstein's inequality turns a right answer down with probability about 1e-9.
 */
export const compareContinuous = (code: string, runCount = REFERENCE_RUNS): string[] => {
  const rng = createRng(code)
  const reference = build(code, plain)
  const pilot = weightedRuns(reference, 200, () => rng.unit())
    .map(([x]) => x)
    .sort((a, b) => a - b)
  if (pilot.length < 20) throw new NoVerdict()
  const m = builtInLibrary(code)
  const law = M.law(m, { budget: BUDGET })
  // The offsets keep a cut clear of the rounding in an atom.
  const points = [...new Set([0.15, 0.5, 0.85].map((p) => pilot[Math.floor(p * pilot.length)]))]
  const cuts = points.flatMap((x) => (law.method === 'numeric' ? [x + 1e-7] : [x - 1e-7, x + 1e-7]))
  const answers = cuts.map((x) => law.measure(M.sets.ioc(-Infinity, x)))
  const runs = weightedRuns(reference, runCount, () => rng.unit())
  const sum = (f: (x: number, weight: number) => number) => runs.reduce((a, [x, w]) => a + f(x, w), 0)
  const [total, top] = [sum((_, w) => w), runs.reduce((a, [, w]) => Math.max(a, w), 0)]
  answers.forEach(({ value, lower, upper, kind }, i) => {
    const seen = sum((x, w) => (x <= cuts[i] ? w : 0)) / total
    const variance = Math.max(
      sum((x, w) => (w * (Number(x <= cuts[i]) - value)) ** 2),
      sum((_, w) => w * w) * value * (1 - value)
    )
    const slack = (Math.sqrt(43 * variance) + 15 * top) / total
    assert.ok(
      lower - slack <= seen && seen <= upper + slack,
      `cdf(${cuts[i]}) is ${value} (${kind}), but runs give ${seen} ± ${slack}`
    )
  })
  if (law.kind !== 'unknown') {
    const level = 0.1 + 0.8 * rng.unit()
    const x = law.quantile(level)
    const blur = 1e-7 * (1 + Math.abs(x))
    assert.ok(
      law.cdf(x - blur) <= level + 1e-6 && level <= law.cdf(x + blur) + 1e-6,
      `quantile(${level}) is ${x}`
    )
    assert.ok(Math.abs(law.cdf(x) + law.sf(x) - 1) < 1e-6, `cdf and sf at ${x} do not add to 1`)
    for (let i = 0; i + 1 < cuts.length && law.method !== 'numeric'; i += 2) {
      const [at, jump] = [points[i / 2], answers[i + 1].value - answers[i].value]
      const atoms = [...law.atoms].filter(({ value }) => Math.abs(value - at) < 1e-7)
      const mass = atoms.reduce((a, b) => a + b.probability, 0)
      const repeated = sum((y, w) => (y === at ? w : 0)) / total
      const slack = (Math.sqrt(11 * sum((_, w) => w * w)) + 15 * top) / total
      assert.ok(repeated - slack <= mass && mass <= jump + 1e-9, `the atom at ${at} has mass ${mass}`)
      if (jump < 1e-5 && Math.abs(at) > 1e-3)
        assert.ok(
          Math.abs(law.density(at) * 2e-7 - jump) < 0.02 * jump + 1e-12,
          `density(${at}) is ${law.density(at)}, not ${jump / 2e-7}`
        )
    }
    // A mean has no such bound on false alarms, so it gets ten standard errors and a share of the range.
    const [mean, seen] = [law.mean(), sum((y, w) => y * w) / total]
    const range = runs.reduce((a, [y]) => Math.max(a, Math.abs(y - mean)), 0)
    const slack = (10 * Math.sqrt(sum((y, w) => (w * (y - seen)) ** 2)) + 20 * top * (1 + range)) / total
    assert.ok(Math.abs(mean - seen) <= slack, `the mean is ${mean}, but runs give ${seen} ± ${slack}`)
  }
  return [cuts.length > 2 || new Set(pilot).size > 1 ? 'compared' : 'constant', law.method]
}
