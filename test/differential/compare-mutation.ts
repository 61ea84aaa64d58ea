import assert from 'node:assert/strict'
import * as M from 'giry-ts'
import { build } from './generate.js'
import { keyOf, paths, plain } from './plain.js'

const shuffle = (values) =>
  plain.gen(function* () {
    const left = [...values]
    const order = []
    while (left.length > 0) order.push(...left.splice(yield* plain.uniformInt(0, left.length - 1), 1))
    return order
  })

/** The law of the program, from a reference that builds it afresh for each path. */
export const lawOfMutation = (code: string) => {
  const afresh = plain.flatMap(() => build(code, { ...plain, shuffle }))(plain.of(0))
  const found = paths(afresh, { left: 2000 })
  const mass = found.reduce((sum, [, weight]) => sum.add(weight), M.ratio(0))
  const law = new Map<string, M.Rational>()
  for (const [value, weight] of found) law.set(keyOf(value), weight.div(mass).add(law.get(keyOf(value)) ?? 0))
  return law
}

const printed = (pairs) => pairs.map(([key, p]) => `${key}: ${p}`).sort()

/** Puts a program after a long vector, so that it is taken for one with too many paths to run one by one. */
const amongManyPaths = (m) => M.flatMap(() => m)(M.map(M.vec.max)(M.vec.iid(30, M.uniformInt(0, 0))))

/** Checks `enumerate` twice, alone and within a larger program, where it may also refuse. */
export const compareMutation = (code: string): string[] => {
  const expected = printed([...lawOfMutation(code)])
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
    if (error instanceof M.GiryError && ['unsupported', 'budget-exceeded'].includes(error.code))
      return ['compared']
    throw error
  }
  return ['compared', 'among many paths']
}
