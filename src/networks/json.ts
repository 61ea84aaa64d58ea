import { printable, show } from '../errors/show.js'
import { badInput, isFile, textOf, unknownName } from '../io/input.js'
import { MAX_PROBABILITIES } from './limits.js'
import { checkDistinct, checkRow, Network } from './network.js'

const parse = (text: string): unknown => {
  try {
    return JSON.parse(text)
  } catch (error) {
    const { message } = error as Error
    const position =
      /position (\d+)/.exec(message)?.[1] ?? (message.includes('end of') ? text.length : undefined)
    const line = position === undefined ? '' : `: line ${text.slice(0, Number(position)).split('\n').length}`
    throw badInput(`fromJson${line}`, `the text is not JSON (${printable(message)})`)
  }
}

const field = (value: unknown, name: string): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined

const listAt = (place: string, value: unknown): unknown[] => {
  if (Array.isArray(value)) return Array.from(value as unknown[])
  throw badInput(place, `found ${show(value)}, but expected an array`)
}

const nameAt = (place: string, value: unknown): string => {
  if (typeof value === 'string') return value
  if (Number.isFinite(value) || typeof value === 'boolean') return String(value)
  throw badInput(place, `found ${show(value)}, but expected a name`)
}

const namesAt = (place: string, value: unknown): string[] => {
  const names = listAt(place, value).map((name) => nameAt(place, name))
  checkDistinct(place, names, 'them')
  return names
}

/**
 * Reads `{ nodes: [{ name, states, parents, table }] }`, as a value or as the text or bytes of a file. A table has
 * a row for each combination of the parents' states, the last parent varying fastest. Nodes come in any order.
 */
export const fromJson = (json: unknown): Network => {
  const value = isFile(json) ? parse(textOf('fromJson', json)) : json
  const nodes = listAt('fromJson: nodes', field(value, 'nodes')).map((node, index) => {
    const place = `fromJson: nodes[${index}]`
    return {
      place,
      name: nameAt(`${place}.name`, field(node, 'name')),
      states: namesAt(`${place}.states`, field(node, 'states')),
      parents: namesAt(`${place}.parents`, field(node, 'parents') ?? []),
      rows: listAt(`${place}.table`, field(node, 'table'))
    }
  })
  if (nodes.length === 0) throw badInput('fromJson', 'the network has no nodes')
  const names = nodes.map(({ name }) => name)
  checkDistinct('fromJson', names, 'the nodes')
  const sizes = new Map(nodes.map(({ name, states }) => [name, states.length]))
  let probabilities = 0
  const drafts = nodes.map(({ rows, ...node }) => {
    const { place, name, states, parents } = node
    let needed = 1
    for (const parent of parents) {
      const size = sizes.get(parent)
      if (size === undefined) throw badInput(`${place}.parents`, unknownName(parent, 'a node', names))
      needed *= size
    }
    if (rows.length !== needed)
      throw badInput(
        `${place}.table`,
        `${show(name)} has ${rows.length} rows, but its parents' states need ${needed}`
      )
    if ((probabilities += needed * states.length) > MAX_PROBABILITIES)
      throw badInput(place, `the tables pass the limit of ${MAX_PROBABILITIES} probabilities`)
    const table = rows.map((row, i) => {
      const rowPlace = `${place}.table[${i}]`
      return checkRow(rowPlace, name, states.length, listAt(rowPlace, row))
    })
    return { ...node, table }
  })
  return new Network(drafts)
}
