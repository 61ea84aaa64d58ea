import type { Measure } from './measure.js'
import { erase } from './monad.js'
import type { StepNode } from './node.js'

/** What interpreters have worked out about one step, under names of their own. */
export type Findings = Map<string, unknown>

const FINDINGS: unique symbol = Symbol('findings')

interface Stable {
  readonly [FINDINGS]?: WeakMap<StepNode, Findings>
}

/**
 * Promises that `f` will give the same measure for the same input in every later query too, so it reads no
 * variable that changes. In a `Do` chain that starts with such steps, their tables are worked out only once.
 * @example
 * const rain = pipe(M.Do, M.bind('rain', M.kernel.stable(() => M.bernoulli(0.2))))
 * assert.equal(M.probability(rain, (day) => day.rain).value, 0.2)
 */
export const stable = <A, B>(f: (a: A) => Measure<B>): ((a: A) => Measure<B>) => {
  erase(f, 'kernel.stable')
  return Object.assign((a: A) => f(a), { [FINDINGS]: new WeakMap() })
}

export const isStable = (f: object): boolean => FINDINGS in f

/** Where to keep what is worked out about a step. Only a stable one has such a place. */
export const findingsOn = (step: StepNode): Findings | undefined => {
  const kept = (step.f as Stable)[FINDINGS]
  if (kept && !kept.has(step)) kept.set(step, new Map())
  return kept?.get(step)
}
