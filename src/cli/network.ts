import { show } from '../errors/show.js'
import { type Entry, enumerate, GiryError, map, type Measure, ratio, type Table } from '../index.js'
import { type Evidence, type Network, parseNetwork, toMeasure } from '../networks/index.js'
import { MAX_LENGTH } from '../io/input.js'
import { short } from '../plot/figure.js'
import { readBytes } from './files.js'
import type { NetworkOptions } from './options.js'
import { render } from './output.js'
import { withProgress } from './progress.js'

const evidenceOf = (network: Network, given: ReadonlyArray<string>): Evidence => {
  const states = new Map<string, string>()
  for (const text of given) {
    // Either side may hold '=', as the state '>=7.5' does.
    const named = network.nodes.filter(({ name }) => text.startsWith(`${name}=`))
    const place = Math.max(text.indexOf('='), ...named.map(({ name }) => name.length))
    const [name, state] = [text.slice(0, place).trim(), text.slice(place + 1).trim()]
    const earlier = states.get(name) ?? state
    if (earlier !== state)
      throw new GiryError(
        'impossible-evidence',
        `network: ${show(name)} is given as both ${show(earlier)} and ${show(state)}. Keep one.`
      )
    states.set(name, state)
  }
  return Object.fromEntries(states)
}

const marginalOf = (
  joint: Measure<Record<string, string>>,
  query: string,
  given: ReadonlyArray<string>
): Table<string> => {
  try {
    return enumerate(map((scope: Record<string, string>) => scope[query])(joint))
  } catch (error) {
    if (!(error instanceof GiryError && error.code === 'impossible-evidence')) throw error
    throw new GiryError(
      error.code,
      `network: the evidence ${show(given)} is impossible in this network. Drop part of it.`
    )
  }
}

/** `giry network`. */
export const networkCommand = (file: string, options: NetworkOptions): Promise<void> =>
  withProgress(({ begin }) => {
    begin('solving the network')
    const { query, given = [] } = options
    const network = parseNetwork(readBytes(file, MAX_LENGTH))
    const { states } = network.node(query)
    const joint = toMeasure(network, { evidence: evidenceOf(network, given) })
    const table = marginalOf(joint, query, given)
    const found = new Map(table.entries.map((entry) => [entry.value, entry]))
    const impossible = { probability: 0, ...(table.kind === 'exact' && { rational: ratio(0) }) }
    const entries = states.map((value): Entry<string> => found.get(value) ?? { value, ...impossible })
    const evidenceProbability = given.length === 0 ? 1 : Math.min(1, Math.exp(table.logEvidence))
    const chance =
      evidenceProbability > 0 ? short(evidenceProbability, 10) : `exp(${short(table.logEvidence, 10)})`
    const marginal = Object.fromEntries(entries.map(({ value, probability }) => [value, probability]))
    return render(
      {
        json: () => ({ marginal, evidenceProbability }),
        lines: () => [
          given.length === 0 ? 'No evidence is given.' : `The evidence has probability ${chance}.`
        ],
        chart: () => ({ kind: table.kind, entries, unresolved: table.unresolved }),
        chartOptions: {
          label: query,
          title: `P(${query}${given.length > 0 ? ` | ${given.join(', ')}` : ''}), ${table.kind}`
        }
      },
      options
    )
  })
