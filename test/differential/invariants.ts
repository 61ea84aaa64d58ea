// Laws that need no reference, so that they reach programs with too many paths for one.
import assert from 'node:assert/strict'
import * as M from 'giry-ts'
import { builtInLibrary } from './compare.js'
import { build, type Mode } from './generate.js'
import { keyOf, NoVerdict } from './plain.js'

const { R } = M

/** The same function, with other source text, another name and no declared parameters. */
const disguised = (f) =>
  function (...args) {
    return f.apply(this, args)
  }

const disguisedArgument = (argument) => {
  if (typeof argument === 'function') return disguised(argument)
  const isMonoid = argument?.constructor === Object && typeof argument.concat === 'function'
  return isMonoid ? { ...argument, concat: disguised(argument.concat) } : argument
}

const disguisingArguments = (functions) =>
  Object.fromEntries(
    Object.entries(functions).map(([name, f]) => [
      name,
      typeof f === 'function' ? (...args) => f(...args.map(disguisedArgument)) : f
    ])
  )

/** The library, but it receives every callback inside a wrapper. */
const wrapping = { ...disguisingArguments(M), vec: disguisingArguments(M.vec) }

/** Just off round numbers, where atoms lie. */
const CUTS = [-0.3137, 0.4137, 1.2137]

const cumulative = (m, budget: number, unit = 1) => {
  const law = M.law(m, { budget })
  return CUTS.map((cut) => law.measure(M.sets.ioc(-Infinity, cut * unit)))
}

/** Each question gives all that a user could see of its answer. */
export const QUESTIONS = {
  enumerate: (m) => {
    const { kind, entries, logEvidence } = M.enumerate(m, { budget: 20_000 })
    return [kind, logEvidence, entries.map((entry) => [keyOf(entry.value), entry.probability])]
  },
  law: (m) => cumulative(m, 100_000).map(({ kind, value, lower, upper }) => [kind, value, lower, upper]),
  // From ten draws on, the library would itself refuse an impure program.
  sample: (m) => M.sample(m, { n: 9, seed: 1, budget: 2000 }).map((draw) => keyOf(draw)),
  infer: (m) => {
    const { draws, weights } = M.infer(m, { method: 'importance', n: 10, seed: 1, budget: 2000 })
    return [draws.map((draw) => keyOf(draw)), weights]
  }
}

/** Asking again changes nothing, and nor does wrapping every callback. A refusal must be repeated too. */
export const checkRepeatable = (code: string, ask: (m) => unknown): string[] => {
  const reply = (m) => {
    const result = M.attempt(() => ask(m))
    return result._tag === 'Right' ? { answer: result.right } : { error: result.left.code }
  }
  const m = builtInLibrary(code)
  const first = reply(m)
  assert.deepEqual(reply(m), first, 'asking again changed the answer')
  assert.deepEqual(reply(build(code, wrapping)), first, 'wrapping the callbacks changed the answer')
  return ['answer' in first ? 'compared' : 'refused']
}

/** The library, but continuous values are drawn and observed in another unit. The program sees them converted back. */
const inUnit = (unit: number, mode: Mode) => {
  const unconverted = new WeakMap()
  const converted = (draw) => {
    const m = M.map((x: M.Real) => R.div(x, unit))(mode === 'symbolic' ? M.symbolic(draw) : draw)
    unconverted.set(m, draw)
    return m
  }
  return {
    ...M,
    symbolic: (m) => m,
    uniform: (lo, hi) => converted(M.uniform(lo * unit, hi * unit)),
    exponential: (rate) => converted(M.exponential(rate / unit)),
    normal: (mean, sd) => converted(M.normal(R.mul(mean, unit), sd * unit)),
    observe: (m, x) => (unconverted.has(m) ? M.observe(unconverted.get(m), x * unit) : M.observe(m, x))
  }
}

/** The distribution function is the same in another unit. Pass a power of two, so that converting rounds nothing. */
export const checkUnits = (code: string, mode: Mode, unit: number): string[] => {
  const ask = (chosen: number) =>
    cumulative(M.map((x: M.Real) => R.mul(x, chosen))(build(code, inUnit(chosen, mode))), 400_000, chosen)
  const usual = M.attempt(() => ask(1))
  if (usual._tag === 'Left') throw new NoVerdict()
  ask(unit).forEach(({ value, lower, upper }, i) => {
    const expected = usual.right[i]
    assert.ok(
      lower - 1e-9 <= expected.upper && expected.lower <= upper + 1e-9,
      `cdf(${CUTS[i]}) is ${expected.value}, but ${value} in units of ${unit}`
    )
  })
  return ['compared']
}
