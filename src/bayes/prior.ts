import type { Observation } from '../machine/journal.js'
import { DIRECT, isCompound, unfold, type Unfolding } from '../machine/unfold.js'
import { Measure, nodeOf } from '../measure/measure.js'
import { gen } from '../measure/monad.js'
import type { Node } from '../measure/node.js'
import { checkedName, type ObservationOptions, picked } from './observations.js'

/** The parts of a node that may hold observations, in turn. Nothing if it is to be run as it is. */
const partsOf = (node: Node): Unfolding | undefined => {
  if (isCompound(node)) return unfold(node, DIRECT)
  return node.kind === 'symbolic' || node.kind === 'concrete' ? only(node.source) : undefined
}

function* only(node: Node): Unfolding {
  return yield node
}

/** Runs a program with no weight from its observations, and gives those. It keeps a stack of its own. */
function* observationsOf(program: Node): Generator<Measure<unknown>, Observation[], unknown> {
  const observations: Observation[] = []
  const stack = [only(program)]
  for (let value: unknown; stack.length > 0;) {
    const next = stack[stack.length - 1].next(value)
    value = next.done === true ? next.value : undefined
    if (next.done === true) {
      stack.pop()
      continue
    }
    const node = next.value
    const parts = partsOf(node)
    if (parts) stack.push(parts)
    else if (node.kind === 'observe') observations.push(node)
    else if (node.kind === 'mixture') {
      const places = node.components.map((_, place): Node => ({ kind: 'pure', value: place }))
      stack.push(only(node.components[yield* new Measure<number>({ ...node, components: places })]))
    } else value = yield* new Measure(node)
  }
  return observations
}

/**
 * The data that a model expects before it has seen any: a fresh draw in the place of each observed value. Conditions
 * and scores count as part of the prior.
 * @example
 * const { priorPredictive } = await import('giry-ts/bayes')
 * const coin = pipe(M.uniformFrom([0.1, 0.9]), M.tap((p) => M.observeAll(M.bernoulli(p), [true, false])))
 * assert.equal(String(M.probability(priorPredictive(coin), ([a, b]) => a === b).rational), '41/50')
 */
export const priorPredictive = <Y = unknown>(
  m: Measure<unknown>,
  options: ObservationOptions = {}
): Measure<ReadonlyArray<Y>> => {
  const [program, name] = [nodeOf(m, 'priorPredictive'), checkedName('priorPredictive', options)]
  return gen(function* () {
    const data: Y[] = []
    for (const { source, values } of picked('priorPredictive', yield* observationsOf(program), name))
      for (let i = 0; i < values.length; i++) data.push(yield* new Measure<Y>({ kind: 'concrete', source }))
    return data
  })
}
