// Joins the variables and the tables of a file, in any format, into a network.
import { show } from '../errors/show.js'
import type { GiryError } from '../index.js'
import { badInput, unknownName } from '../io/input.js'
import { MAX_PROBABILITIES } from './limits.js'
import { checkDistinct, checkRow, type Draft, Network } from './network.js'

export interface Variable {
  readonly place: string
  readonly name: string
  readonly states: ReadonlyArray<string>
}

/** Gives the `count` rows of a variable's table, once the states of its parents are known. */
export type Rows = (variable: Variable, parents: ReadonlyArray<Variable>, count: number) => number[][]

/** What a file says of how one variable depends on others. */
export interface Conditional {
  readonly place: string
  readonly name: string
  readonly parents: ReadonlyArray<string>
  readonly rows: Rows
}

/** The rows of a table that is written one row after another, the last parent varying fastest. */
export const rowAfterRow =
  (place: string, numbers: ReadonlyArray<unknown>): Rows =>
  ({ name, states: { length: size } }, _, count) => {
    if (numbers.length !== count * size)
      throw badInput(
        place,
        `the table of ${show(name)} has ${numbers.length} numbers, but needs ${count * size}`
      )
    return Array.from({ length: count }, (_, row) =>
      checkRow(place, name, size, numbers.slice(row * size, (row + 1) * size))
    )
  }

export const unsupportedNode = (place: string, name: string, kind: string): GiryError =>
  badInput(
    place,
    `${show(name)} is a node of the kind ${show(kind)}. Only discrete chance nodes with full tables are read, so convert or remove it`
  )

const byName = <A extends Variable | Conditional>(items: ReadonlyArray<A>, what: string): Map<string, A> => {
  const found = new Map<string, A>()
  for (const item of items) {
    if (found.has(item.name)) throw badInput(item.place, `${show(item.name)} has a second ${what}`)
    found.set(item.name, item)
  }
  return found
}

/** `place` is that of the file as a whole. */
export const assemble = (
  place: string,
  variables: ReadonlyArray<Variable>,
  conditionals: ReadonlyArray<Conditional>
): Network => {
  if (variables.length === 0) throw badInput(place, 'the network has no nodes')
  const declared = byName(variables, 'declaration')
  const tables = byName(conditionals, 'probability table')
  const lookUp = (place: string, name: string): Variable => {
    const variable = declared.get(name)
    if (variable) return variable
    throw badInput(place, unknownName(name, 'a declared variable', [...declared.keys()]))
  }
  for (const { place, name } of conditionals) lookUp(place, name)
  for (const { place, name, states } of variables) {
    if (states.length === 0) throw badInput(place, `${show(name)} has no states`)
    checkDistinct(place, states, `the states of ${show(name)}`)
  }
  let probabilities = 0
  const drafts = variables.map((variable): Draft => {
    const { name, states } = variable
    const conditional = tables.get(name)
    if (!conditional)
      throw badInput(variable.place, `${show(name)} has no probability table. The file may be cut off`)
    const { place, parents, rows } = conditional
    checkDistinct(place, parents, `the parents of ${show(name)}`)
    const given = parents.map((parent) => lookUp(place, parent))
    const count = given.reduce((product, parent) => product * parent.states.length, 1)
    if ((probabilities += count * states.length) > MAX_PROBABILITIES)
      throw badInput(place, `the tables pass the limit of ${MAX_PROBABILITIES} probabilities`)
    return { place, name, states, parents, table: rows(variable, given, count) }
  })
  return new Network(drafts)
}
