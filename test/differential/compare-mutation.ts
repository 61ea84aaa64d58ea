import assert from 'node:assert/strict'
import * as M from 'giry-ts'
import { assertDrawnFrom, isRefusal } from './compare.js'
import { build } from './generate.js'
import { keyOf, NoVerdict, paths, plain } from './plain.js'

const shuffle = (values) =>
  plain.gen(function* () {
    const left = [...values]
    const order = []
    while (left.length > 0) order.push(...left.splice(yield* plain.uniformInt(0, left.length - 1), 1))
    return order
  })

/** The law of the program, from a reference that builds it afresh for each path. */
export const lawOfMutation = (code: string, maxPaths = 2000) => {
  const afresh = plain.flatMap(() => build(code, { ...plain, shuffle }))(plain.of(0))
  const found = paths(afresh, { left: maxPaths })
  const mass = found.reduce((sum, [, weight]) => sum.add(weight), M.ratio(0))
  const law = new Map<string, M.Rational>()
  for (const [value, weight] of found) law.set(keyOf(value), weight.div(mass).add(law.get(keyOf(value)) ?? 0))
  return law
}

const printed = (pairs) => pairs.map(([key, p]) => `${key}: ${p}`).sort()

/** Puts a program after a long vector, so that it is taken for one with too many paths to run one by one. */
const amongManyPaths = (m) => M.flatMap(() => m)(M.map(M.vec.max)(M.vec.iid(30, M.uniformInt(0, 0))))

/** Checks `enumerate` twice, alone and within a larger program, where it may also refuse. */
export const compareMutation = (code: string, maxPaths?: number): string[] => {
  const expected = printed([...lawOfMutation(code, maxPaths)])
  if (expected.length === 0) return ['impossible']
  const m = build(code, M)
  const check = (program, what: string) =>
    assert.deepEqual(
      printed(
        M.enumerate(program, { budget: 2e6 }).entries.map(({ value, rational }) => [keyOf(value), rational])
      ),
      expected,
      what
    )
  check(m, 'alone')
  check(m, 'asked again')
  try {
    check(amongManyPaths(m), 'among many paths')
  } catch (error) {
    if (isRefusal(error)) return ['compared']
    throw error
  }
  return ['compared', 'among many paths']
}

export const SAMPLERS = ['sample', 'importance', 'smc', 'mh'] as const

/**
 * Checks a sampler's draws against the law. Those of 'smc' and 'mh' depend on each other, so each must be possible,
 * and the likeliest outcome's probability must lie in its interval made four times as wide: about 8 standard errors.
 */
export const compareSampledMutation = (
  code: string,
  method: (typeof SAMPLERS)[number],
  { maxPaths = 2000, draws = 400, law = lawOfMutation(code, maxPaths) } = {}
): string[] => {
  if (law.size === 0) return ['impossible']
  const m = build(code, M)
  if (method === 'sample') {
    assertDrawnFrom(law, M.sample(m, { n: draws, seed: code }), method)
    return ['compared']
  }
  const inferred = M.attempt(() => M.infer(m, { method, seed: code, n: draws, warmup: draws / 4, chains: 1 }))
  if (inferred._tag === 'Left') {
    // So few runs may all fail a condition.
    const isUnlucky = inferred.left.code === 'impossible-evidence' && code.includes('M.condition')
    throw isUnlucky ? new NoVerdict() : inferred.left
  }
  const posterior = inferred.right
  if (method === 'importance') assertDrawnFrom(law, posterior.draws, method)
  for (const draw of posterior.draws) assert.ok(law.has(keyOf(draw)), `${method} gave ${keyOf(draw)}`)
  if (posterior.warnings.length > 0) return ['compared', 'warned']
  const [likeliest, mass] = [...law].reduce((a, b) => (b[1].compare(a[1]) > 0 ? b : a))
  const { value, lower, upper } = posterior.probability((outcome) => keyOf(outcome) === likeliest)
  const miss = Math.abs(value - mass.toNumber())
  assert.ok(miss <= 4 * Math.max(upper - value, value - lower) + 1e-9, `${method} gave ${value} for ${mass}`)
  return ['compared']
}
