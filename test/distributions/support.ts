import { expect } from 'vitest'
import * as M from 'giry-ts'
import type {
  ContinuousDistribution,
  Distribution,
  Family,
  IntegerDistribution
} from '../../src/measure/distribution.js'

/** The distribution and family inside a primitive. */
export const open = (m: M.Measure<unknown>) => {
  if (m.node.kind !== 'primitive') throw new Error(`a ${m.node.kind} node is no primitive`)
  return m.node as { distribution: Distribution; family: Required<Family> }
}

/** The law on the line inside a primitive. */
export const line = (m: M.Measure<unknown>) =>
  open(m).distribution as ContinuousDistribution | IntegerDistribution

/** The measure that a constructor's name and arguments give. */
export const call = (name: string, args: ReadonlyArray<unknown>) =>
  (M as unknown as Record<string, (...args: unknown[]) => M.Measure<number>>)[name](...args)

/** Asserts agreement to a relative tolerance. */
export const expectClose = (
  actual: number | undefined,
  expected: number,
  label = '',
  relative = 1e-9,
  absolute = 0
) => {
  const isClose =
    actual === expected || Math.abs((actual ?? NaN) - expected) <= relative * Math.abs(expected) + absolute
  if (!isClose) expect.fail(`${label}: ${actual} is not ${expected}`)
}
