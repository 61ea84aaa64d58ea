import { show } from '../errors/show.js'
import { unpacked } from '../io/gzip.js'
import { badInput, textOf, unknownName } from '../io/input.js'
import { assemble, type Conditional, type Variable } from './assemble.js'
import { formatOf } from './formats.js'
import { checkRow, type Network } from './network.js'
import { asName, asNames, type Phrase, type Syntax, Tokens } from './tokens.js'

const BIF: Syntax = {
  marks: '{}()[],;|',
  wordEnd: /[\s{}()[\],;|"]|\/[/*]|$/g,
  comments: [
    ['//', '\n'],
    ['/*', '*/']
  ],
  hasEscapes: false
}

/** A line of numbers: for the listed states of the parents, for all of them, or for those not otherwise given. */
interface Entry {
  readonly place: string
  readonly given: ReadonlyArray<Phrase> | 'table' | 'default'
  readonly numbers: ReadonlyArray<number>
}

interface Block {
  readonly place: string
  /** The variable, and then its parents. */
  readonly names: ReadonlyArray<Phrase>
  readonly entries: ReadonlyArray<Entry>
}

/** Commas are optional and names may hold spaces, so the number of names that is due tells which is meant. */
const namesIn = (phrases: ReadonlyArray<Phrase>, due: number): string[] =>
  phrases.length === due ? phrases.map(asName) : phrases.flatMap(asNames)

const skipHeader = (tokens: Tokens): void => {
  while (!tokens.accept('{')) tokens.word("the network's name and '{'")
  while (tokens.skipProperty());
  tokens.expect('}')
}

const readVariable = (tokens: Tokens): Variable => {
  const name = asName(tokens.phrase('the name of a variable'))
  tokens.expect('{')
  while (tokens.skipProperty());
  const { place } = tokens
  for (const expected of ['type', 'discrete', '[']) tokens.expect(expected)
  const size = tokens.word('the number of states')
  for (const expected of [']', '{']) tokens.expect(expected)
  const states = namesIn(
    tokens.list('}', () => tokens.phrase("a state or '}'")),
    Number(size)
  )
  if (states.length !== Number(size) || states.length === 0)
    throw badInput(
      place,
      `${show(name)} declares ${show(size)} states, but lists ${states.length}. Put commas between them`
    )
  tokens.accept(';')
  while (tokens.skipProperty());
  tokens.expect('}')
  return { place, name, states }
}

const readBlock = (tokens: Tokens): Block => {
  const { place } = tokens
  tokens.expect('(')
  const first = tokens.phrase('the name of a variable')
  if (!tokens.accept('|')) tokens.accept(',')
  const parents = tokens.list(')', () => tokens.phrase("a parent or ')'"))
  tokens.expect('{')
  const entries: Entry[] = []
  while (!tokens.accept('}')) {
    if (tokens.skipProperty()) continue
    const { place } = tokens
    const given = tokens.accept('(')
      ? tokens.list(')', () => tokens.phrase("a state or ')'"))
      : (['table', 'default'] as const).find((keyword) => tokens.accept(keyword))
    if (given === undefined) throw tokens.unexpected("a row, 'table', 'default' or '}'")
    entries.push({ place, given, numbers: tokens.list(';', () => tokens.number()) })
  }
  return { place, names: [first, ...parents], entries }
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
    } else if (given !== 'table')
      put(place, rowNumber(place, namesIn(given, parents.length), parents), numbers)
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

const conditionalOf = (block: Block, declared: ReadonlySet<string>): Conditional => {
  const [name, ...parents] = block.names.flatMap((phrase) =>
    declared.has(asName(phrase)) ? asName(phrase) : asNames(phrase)
  )
  return { place: block.place, name, parents, rows: (...shape) => tableOf(block, ...shape) }
}

export const readBif = (operation: string, text: string): Network => {
  const tokens = new Tokens(operation, text, BIF)
  const variables: Variable[] = []
  const blocks: Block[] = []
  while (!tokens.atEnd) {
    if (tokens.accept('network')) skipHeader(tokens)
    else if (tokens.accept('variable')) variables.push(readVariable(tokens))
    else if (tokens.accept('probability')) blocks.push(readBlock(tokens))
    else if (!tokens.accept(';')) throw tokens.unexpected("'network', 'variable' or 'probability'")
  }
  if (variables.length === 0) throw tokens.unexpected('a variable')
  const declared = new Set(variables.map(({ name }) => name))
  const conditionals = blocks.map((block) => conditionalOf(block, declared))
  return assemble(tokens.place, variables, conditionals)
}

/**
 * Reads a network from the text or the bytes of a BIF file, which may be compressed with gzip. A fault is an
 * `invalid-input` that gives its line.
 */
export const parseBif = (text: string | Uint8Array | ArrayBuffer): Network => {
  const plain = textOf('parseBif', unpacked('parseBif', text))
  const format = formatOf('parseBif', plain)
  if (format !== 'BIF')
    throw badInput('parseBif', `the format of this file is ${format}. Read it with parseNetwork`)
  return readBif('parseBif', plain)
}
