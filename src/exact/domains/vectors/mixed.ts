import { isObject } from '../../../measure/containers.js'
import type { Node } from '../../../measure/node.js'
import { OutcomeKeys } from '../../../measure/outcome.js'
import type { Outcomes } from '../../core/plugins.js'
import { Pending } from '../../core/sink.js'

/** The distinct laws of the elements of a mixed pool, and the place among them of each element's. */
export interface MixedPool {
  readonly elements: ReadonlyArray<Outcomes>
  readonly groups: ReadonlyArray<number>
}

const isDecided = ({ values, worlds }: Outcomes): boolean =>
  worlds.every((world) => world === undefined) && !values.some((value) => value instanceof Pending)

/** A text that is equal for two dice that were built apart, but are the same. Nothing if more could differ. */
const keyOf = ({ values, weights, ledger }: Outcomes, keys: OutcomeKeys): string | undefined => {
  if (values.some(isObject) || ledger.isWeighted || !ledger.isResolved || ledger.error > 0) return undefined
  const masses = weights.map(
    (each) => `${each.numerator}/${each.denominator} ${each.mantissa} ${each.exponent}`
  )
  return keys.of([values, masses.join(), ledger.isConditional])
}

/** Groups the elements by their laws. Nothing if they differ and some are undecided, which no sweep can take. */
export const mixedPoolOf = (
  sources: ReadonlyArray<Node>,
  evaluate: (source: Node) => Outcomes
): MixedPool | undefined => {
  const keys = new OutcomeKeys(false)
  const isMixed = sources.some((source) => source !== sources[0])
  const elements: Outcomes[] = []
  const known = new Map<Node | string, number>()
  for (const source of sources) {
    if (known.has(source)) continue
    const element = evaluate(source)
    if (isMixed && !isDecided(element)) return undefined
    const key = keyOf(element, keys) ?? source
    const group = known.get(key) ?? elements.push(element) - 1
    known.set(key, group).set(source, group)
  }
  return { elements, groups: sources.map((source) => known.get(source) as number) }
}
