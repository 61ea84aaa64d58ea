import { show } from '../errors/show.js'
import { badInput, textOf, unknownName } from '../io/input.js'
import { MAX_PROBABILITIES } from './limits.js'
import { checkDistinct, checkRow, type Draft, Network } from './network.js'
import { Tokens } from './tokens.js'

interface Variable {
  readonly place: string
  readonly name: string
  readonly states: ReadonlyArray<string>
}

/** A line of numbers: for the listed states of the parents, for all of them, or for those not otherwise given. */
interface Entry {
  readonly place: string
  readonly given: ReadonlyArray<string> | 'table' | 'default'
  readonly numbers: ReadonlyArray<number>
}

interface Block {
  readonly place: string
  readonly name: string
  readonly parents: ReadonlyArray<string>
  readonly entries: ReadonlyArray<Entry>
}

const skipHeader = (tokens: Tokens): void => {
  while (!tokens.accept('{')) tokens.word("the network's name and '{'")
  while (tokens.skipProperty());
  tokens.expect('}')
}

const readVariable = (tokens: Tokens): Variable => {
  const name = tokens.word('the name of a variable')
  tokens.expect('{')
  while (tokens.skipProperty());
  const { place } = tokens
  for (const expected of ['type', 'discrete', '[']) tokens.expect(expected)
  const size = tokens.word('the number of states')
  for (const expected of [']', '{']) tokens.expect(expected)
  const states = tokens.list('}', () => tokens.word("a state or '}'"))
  if (states.length !== Number(size) || states.length === 0)
    throw badInput(
      place,
      `${show(name)} declares ${show(size)} states, but lists ${states.length}. Quote a name with spaces`
    )
  checkDistinct(place, states, `the states of ${show(name)}`)
  tokens.accept(';')
  while (tokens.skipProperty());
  tokens.expect('}')
  return { place, name, states }
}

const readBlock = (tokens: Tokens): Block => {
  const { place } = tokens
  tokens.expect('(')
  const name = tokens.word('the name of a variable')
  if (!tokens.accept('|')) tokens.accept(',')
  const parents = tokens.list(')', () => tokens.word("a parent or ')'"))
  checkDistinct(place, parents, `the parents of ${show(name)}`)
  tokens.expect('{')
  const entries: Entry[] = []
  while (!tokens.accept('}')) {
    if (tokens.skipProperty()) continue
    const { place } = tokens
    const given = tokens.accept('(')
      ? tokens.list(')', () => tokens.word("a state or ')'"))
      : (['table', 'default'] as const).find((keyword) => tokens.accept(keyword))
    if (given === undefined) throw tokens.unexpected("a row, 'table', 'default' or '}'")
    entries.push({ place, given, numbers: tokens.list(';', () => tokens.number()) })
  }
  return { place, name, parents, entries }
}

const rowNumber = (place: string, given: ReadonlyArray<string>, parents: ReadonlyArray<Variable>): number => {
  if (given.length !== parents.length)
    throw badInput(place, `the row names ${given.length} states, but there are ${parents.length} parents`)
  return parents.reduce((row, { name, states }, i) => {
    const state = states.indexOf(given[i])
    if (state < 0) throw badInput(place, unknownName(given[i], `a state of ${show(name)}`, states))
    return row * states.length + state
  }, 0)
}

const labelsOf = (row: number, parents: ReadonlyArray<Variable>): string[] => {
  let rest = row
  const labels = parents.toReversed().map(({ states }) => {
    const state = states[rest % states.length]
    rest = Math.floor(rest / states.length)
    return state
  })
  return labels.reverse()
}

const tableOf = (
  block: Block,
  { name, states }: Variable,
  parents: ReadonlyArray<Variable>,
  count: number
): number[][] => {
  const rows = new Array<number[] | undefined>(count)
  let fallback: number[] | undefined
  const put = (place: string, row: number, numbers: ReadonlyArray<number>): void => {
    if (rows[row]) throw badInput(place, `${show(name)} has two rows for ${show(labelsOf(row, parents))}`)
    rows[row] = checkRow(place, name, states.length, numbers)
  }
  for (const { place, given, numbers } of block.entries) {
    if (given === 'default') {
      if (fallback) throw badInput(place, `${show(name)} has two default rows`)
      fallback = checkRow(place, name, states.length, numbers)
    } else if (given !== 'table') put(place, rowNumber(place, given, parents), numbers)
    else if (numbers.length !== count * states.length)
      throw badInput(
        place,
        `the table of ${show(name)} has ${numbers.length} numbers, but needs ${count * states.length}`
      )
    else {
      const tablePlace =
        count > 1 ? `${place} (a table lists all of the first state, then all of the next)` : place
      for (let row = 0; row < count; row++)
        put(
          tablePlace,
          row,
          states.map((_, state) => numbers[state * count + row])
        )
    }
  }
  return Array.from(rows, (row, number) => {
    const found = row ?? fallback
    if (found) return found
    throw badInput(
      block.place,
      `${show(name)} has no row for ${show(labelsOf(number, parents))}. Add it, or a default row`
    )
  })
}

const assemble = (variables: ReadonlyMap<string, Variable>, blocks: ReadonlyMap<string, Block>): Draft[] => {
  const lookUp = (place: string, name: string): Variable => {
    const variable = variables.get(name)
    if (variable) return variable
    throw badInput(place, unknownName(name, 'a declared variable', [...variables.keys()]))
  }
  for (const { place, name } of blocks.values()) lookUp(place, name)
  let probabilities = 0
  return [...variables.values()].map((variable) => {
    const { name, states } = variable
    const block = blocks.get(name)
    if (!block)
      throw badInput(variable.place, `${show(name)} has no probability block. The file may be cut off`)
    const parents = block.parents.map((parent) => lookUp(block.place, parent))
    const count = parents.reduce((product, parent) => product * parent.states.length, 1)
    if ((probabilities += count * states.length) > MAX_PROBABILITIES)
      throw badInput(block.place, `the tables pass the limit of ${MAX_PROBABILITIES} probabilities`)
    return {
      place: block.place,
      name,
      states,
      parents: block.parents,
      table: tableOf(block, variable, parents, count)
    }
  })
}

/** Reads a network from the text or the bytes of a BIF file. A fault is an `invalid-input` that gives its line. */
export const parseBif = (text: string | Uint8Array): Network => {
  const tokens = new Tokens(textOf('parseBif', text))
  const variables = new Map<string, Variable>()
  const blocks = new Map<string, Block>()
  const keep = <A extends Variable | Block>(found: Map<string, A>, item: A, what: string): void => {
    if (found.has(item.name)) throw badInput(item.place, `${show(item.name)} has a second ${what} block`)
    found.set(item.name, item)
  }
  while (!tokens.atEnd) {
    if (tokens.accept('network')) skipHeader(tokens)
    else if (tokens.accept('variable')) keep(variables, readVariable(tokens), 'variable')
    else if (tokens.accept('probability')) keep(blocks, readBlock(tokens), 'probability')
    else if (!tokens.accept(';')) throw tokens.unexpected("'network', 'variable' or 'probability'")
  }
  if (variables.size === 0) throw tokens.unexpected('a variable')
  return new Network(assemble(variables, blocks))
}
