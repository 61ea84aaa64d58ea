// Hugin's NET language, which SamIam, bnlearn and aGrUM write too.
import { show } from '../errors/show.js'
import { badInput } from '../io/input.js'
import { assemble, type Conditional, rowAfterRow, unsupportedNode, type Variable } from './assemble.js'
import type { Network } from './network.js'
import { type Syntax, Tokens } from './tokens.js'

const HUGIN: Syntax = {
  marks: '{}(),;|=',
  wordEnd: /[\s{}(),;|="%]|$/g,
  comments: [['%', '\n']],
  hasEscapes: true
}

const OTHER_KINDS = ['continuous', 'decision', 'utility', 'function', 'instance', 'temporal']

/** The items of a value, up to and past its semicolon. Its brackets only lay them out. */
const readValue = <A>(tokens: Tokens, item: () => A): A[] => {
  const items: A[] = []
  let depth = 0
  while (depth > 0 || !tokens.accept(';')) {
    if (tokens.accept('(')) depth++
    else if (depth > 0 && tokens.accept(')')) depth--
    else if (!tokens.accept(',')) items.push(item())
  }
  return items
}

const readWords = (tokens: Tokens): string[] => readValue(tokens, () => tokens.word("a value, ')' or ';'"))

/** Reads `{ name = value; … }`. `read` takes the values that it wants, and says whether it did. */
const readAttributes = (tokens: Tokens, read: (name: string) => boolean): void => {
  tokens.expect('{')
  const taken = new Set<string>()
  while (!tokens.accept('}')) {
    const { place } = tokens
    const name = tokens.word("an attribute or '}'")
    if (taken.has(name)) throw badInput(place, `${show(name)} is given twice`)
    tokens.expect('=')
    if (read(name)) taken.add(name)
    else readWords(tokens)
  }
}

/** The states of a numbered or an interval node may have no labels, and are then named by their values. */
const statesOf = (labels: ReadonlyArray<string>, values: ReadonlyArray<string>): string[] =>
  labels.map((label, i) => {
    if (label !== '' || values.length < labels.length) return label
    return values.length === labels.length ? values[i] : `${values[i]} - ${values[i + 1]}`
  })

const readNode = (tokens: Tokens): Variable => {
  const { place } = tokens
  const name = tokens.word('the name of a node')
  const lists = { states: new Array<string>(), state_values: new Array<string>() }
  readAttributes(tokens, (attribute) => {
    if (attribute !== 'states' && attribute !== 'state_values') return false
    lists[attribute] = readWords(tokens)
    return true
  })
  return { place, name, states: statesOf(lists.states, lists.state_values) }
}

const readPotential = (tokens: Tokens): Conditional => {
  const { place } = tokens
  tokens.expect('(')
  const name = tokens.word('the name of a node')
  const hasBar = tokens.accept('|')
  if (!hasBar) tokens.expect(')')
  const parents = hasBar ? tokens.list(')', () => tokens.word("a parent or ')'")) : []
  let numbers: number[] = []
  readAttributes(tokens, (attribute) => {
    // Hugin makes such a table anew from its expressions, so any numbers beside them may be out of date.
    if (attribute === 'model_data')
      throw badInput(
        tokens.place,
        `the table of ${show(name)} is given by expressions, which are not read. Keep its data, and remove model_data`
      )
    if (attribute === 'data') numbers = readValue(tokens, () => tokens.number())
    return attribute === 'data'
  })
  return { place, name, parents, rows: rowAfterRow(place, numbers) }
}

export const readHugin = (operation: string, text: string): Network => {
  const tokens = new Tokens(operation, text, HUGIN)
  const variables: Variable[] = []
  const conditionals: Conditional[] = []
  const isClass = tokens.accept('class')
  if (isClass) {
    tokens.word('the name of the class')
    tokens.expect('{')
  }
  while (isClass ? !tokens.accept('}') : !tokens.atEnd) {
    tokens.accept('discrete')
    const { place } = tokens
    const kind = OTHER_KINDS.find((keyword) => tokens.accept(keyword))
    if (kind) {
      tokens.accept('node')
      throw unsupportedNode(place, tokens.word('the name of a node'), kind)
    }
    if (tokens.accept('node')) variables.push(readNode(tokens))
    else if (tokens.accept('potential')) conditionals.push(readPotential(tokens))
    else if (tokens.accept('net')) readAttributes(tokens, () => false)
    else if (isClass) {
      tokens.word("'node', 'potential', an attribute or '}'")
      tokens.expect('=')
      readWords(tokens)
    } else throw tokens.unexpected("'net', 'node' or 'potential'")
  }
  if (!tokens.atEnd) throw tokens.unexpected('the file to end after one class')
  return assemble(tokens.place, variables, conditionals)
}
