import { invalid } from '../errors/checks.js'
import { show } from '../errors/show.js'
import { filter, type Measure } from '../index.js'
import { badInput, unknownName } from '../io/input.js'
import { Network } from './network.js'

/** For each observed node, its state, or the states that it may be in. */
export type Evidence = Readonly<Record<string, string | ReadonlyArray<string> | ReadonlySet<string>>>

/** The options of `toMeasure`. */
export interface NetworkOptions {
  /** What was seen. The measure is conditioned on it. */
  readonly evidence?: Evidence
}

const allowedStates = (network: Network, name: string, given: unknown): ReadonlySet<string> => {
  const { states } = network.node(name)
  const listed: unknown[] =
    Array.isArray(given) || given instanceof Set ? [...(given as Iterable<unknown>)] : [given]
  for (const state of listed) {
    if (typeof state !== 'string')
      throw badInput(
        'toMeasure',
        `the evidence on ${show(name)} is ${show(state)}, but states are strings: ${show(states)}`
      )
    if (!states.includes(state))
      throw badInput('toMeasure', unknownName(state, `a state of ${show(name)}`, states))
  }
  return new Set(listed as string[])
}

const entriesOf = (name: string, value: unknown, example: string): Array<[string, unknown]> => {
  if (typeof value === 'object' && value !== null && !(Symbol.iterator in value)) return Object.entries(value)
  throw invalid('toMeasure', name, value, `a record such as ${example}`)
}

/** The network as an ordinary `Do` program: a `bind` for each node, then a condition for each piece of evidence. */
export const toMeasure = (
  network: Network,
  options: NetworkOptions = {}
): Measure<Record<string, string>> => {
  if (!(network instanceof Network))
    throw invalid('toMeasure', 'the network', network, 'from parseNetwork, parseBif or fromJson')
  for (const [option] of entriesOf('options', options, '{ evidence }'))
    if (option !== 'evidence') throw invalid('toMeasure', 'an option', option, "'evidence'")
  return entriesOf('the evidence', options.evidence ?? {}, "{ smoke: 'yes' }").reduce(
    (program, [name, given]) => {
      const allowed = allowedStates(network, name, given)
      return filter((scope: Record<string, string>) => allowed.has(scope[name]))(program)
    },
    network.prior
  )
}
