import { invalid, wholeNumber } from '../errors/checks.js'
import { audit } from '../machine/audit/index.js'
import { checkRoom } from '../machine/limits.js'
import { inBatch } from '../machine/lookout.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import { createRng, type Seed } from '../numeric/random.js'
import { Forward } from './forward.js'

/** A check for impure functions costs a few draws, or a few dozen, which would slow a loop of small samples. */
const LEAST_AUDITED = 10

/** Options of `sampler`. */
export interface SamplerOptions {
  /** One seed gives one sequence of draws. */
  readonly seed: Seed
  /** The steps that one run may take, 30 million by default. Rejection gives up in proportion. */
  readonly budget?: number
}

/** Options of `sample`. */
export interface SampleOptions extends SamplerOptions {
  /** The number of draws. */
  readonly n: number
  /** Called about a hundred times with the share of the draws that is made. */
  readonly onProgress?: (fraction: number) => void
}

/** Untyped callers may leave the options out. */
export const checkOptions = (operation: string, options: unknown, example: string): void => {
  if (typeof options !== 'object' || options === null)
    throw invalid(operation, 'the options argument', options, `an object such as ${example}`)
}

/**
 * A function that gives the next independent draw at each call, in constant memory. The draws are those of
 * `sample` with the same seed.
 * @example
 * const roll = M.sampler(M.uniformInt(1, 6), { seed: 7 })
 * assert.deepEqual([roll(), roll()], M.sample(M.uniformInt(1, 6), { n: 2, seed: 7 }))
 */
export const sampler = <A>(m: Measure<A>, options: SamplerOptions): (() => A) => {
  const node = nodeOf(m, 'sampler')
  checkOptions('sampler', options, '{ seed: 1 }')
  const machine = new Forward('sampler', createRng(options.seed), 'reject', options.budget)
  return () => machine.accepted(node) as A
}

/**
 * `n` independent draws. Conditions are met by rejection. A program that uses `observe` or `score` is
 * refused: use `infer`.
 * @example
 * const even = M.filter((face: number) => face % 2 === 0)(M.uniformInt(1, 6))
 * assert.ok(M.sample(even, { n: 100, seed: 7 }).every((face) => face % 2 === 0))
 */
export const sample = <A>(m: Measure<A>, options: SampleOptions): ReadonlyArray<A> => {
  const node = nodeOf(m, 'sample')
  checkOptions('sample', options, '{ n: 1000, seed: 1 }')
  const n = wholeNumber('sample', 'n', options.n)
  if (n >= LEAST_AUDITED) audit('sample', node)
  return inBatch((custodian) => {
    const machine = new Forward('sample', createRng(options.seed), 'reject', options.budget)
    machine.custodian = custodian
    return drawAll<A>(machine, node, n, options)
  })
}

const drawAll = <A>(machine: Forward, node: Node, n: number, { onProgress }: SampleOptions): A[] => {
  const { nestedLaws, custodian } = machine
  let draws: A[] = []
  nestedLaws.canRestart = true
  for (let count = 0; count < n;) {
    const value = machine.accepted(node) as A
    if (custodian.isVoid) break
    // Draws made before a nested weight came to light did not account for it.
    if (nestedLaws.isBiased) {
      nestedLaws.isBiased = false
      count = 0
      continue
    }
    draws[count++] = value
    if (onProgress && count % Math.ceil(n / 100) === 0) onProgress(count / n)
    if (count !== 2) continue
    checkRoom('sample', n, draws[0], value)
    draws = Object.assign(new Array<A>(n), draws.slice(0, 2))
  }
  return draws
}
