import { Measure, nodeOf, type OutcomeOf } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import type { Real } from '../measure/unknown.js'
import type { Rational } from '../numeric/rational.js'
import { isUnknown } from './core/build.js'
import { checkList } from './core/parameters.js'
import { checkPair, checkWeight, noWeight } from './core/weights.js'

/**
 * Picks one of the measures in proportion to its weight, then draws from it.
 * @example
 * const payout = M.mixture([[M.dirac(0), 0.9], [M.uniformInt(1, 10), 0.1]])
 * assert.equal(String(M.probability(payout, (x) => x > 5).rational), '1/20')
 */
export function mixture<A>(
  entries: ReadonlyArray<readonly [measure: Measure<A>, weight: Real | Rational]>
): Measure<A>
/** Measures with outcomes of different types give their union. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- With one, `mixture<A>` would name this form too.
export function mixture<E extends readonly [measure: Measure<unknown>, weight: W], W extends Real | Rational>(
  entries: ReadonlyArray<E>
): Measure<OutcomeOf<E[0]>>
export function mixture(
  entries: ReadonlyArray<readonly [Measure<unknown>, Real | Rational]>
): Measure<unknown> {
  checkList('mixture', 'the list of entries', entries)
  const components: Node[] = []
  const weights: Array<Real | Rational> = []
  for (let i = 0; i < entries.length; i++) {
    checkPair('mixture', i, entries[i], 'measure')
    const component = nodeOf(entries[i][0], 'mixture')
    const weight = entries[i][1]
    if (!isUnknown(weight) && !checkWeight('mixture', i, weight)) continue
    components.push(component)
    weights.push(weight)
  }
  if (components.length === 0) throw noWeight('mixture')
  if (components.length === entries.length) return new Measure({ kind: 'mixture', components, weights })
  const places = entries.flatMap(([, weight], i) =>
    isUnknown(weight) || checkWeight('mixture', i, weight) ? [i] : []
  )
  return new Measure({ kind: 'mixture', components, weights, places })
}
