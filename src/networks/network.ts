import { INSPECT, show } from '../errors/show.js'
import * as M from '../index.js'
import { badInput, unknownName } from '../io/input.js'

/** One variable of a Bayesian network. */
export interface NetworkNode {
  /** No other node of the network has it. */
  readonly name: string
  /** The values that it can take. */
  readonly states: ReadonlyArray<string>
  /** The names of the nodes that it depends on. */
  readonly parents: ReadonlyArray<string>
  /** A row of probabilities over `states` for each combination of the parents' states, the last varying fastest. */
  readonly table: ReadonlyArray<ReadonlyArray<number>>
}

/** A node as a reader found it, with its place for messages. */
export interface Draft extends NetworkNode {
  readonly place: string
}

/** A state for each node, by name. */
export type Assignment = Record<string, string>

/** How far a row's sum may be from 1: this for each entry, as when two decimals are kept, and at most in all. */
const SLACK_PER_ENTRY = 0.00501
const MAX_SLACK = 0.05

/** Checks that a list names each thing once. */
export const checkDistinct = (place: string, names: ReadonlyArray<string>, what: string): void => {
  const seen = new Set<string>()
  for (const name of names) {
    if (seen.has(name)) throw badInput(place, `${show(name)} is listed twice among ${what}`)
    seen.add(name)
  }
}

/** Checks one row of a node's table. */
export const checkRow = (
  place: string,
  name: string,
  size: number,
  row: ReadonlyArray<unknown>
): number[] => {
  if (row.length !== size)
    throw badInput(
      place,
      `a row of ${show(name)} has ${row.length} numbers, but needs one for each of ${size} states`
    )
  const checked = Array.from(row, (p) => {
    if (typeof p === 'number' && p >= 0 && p <= 1 + SLACK_PER_ENTRY) return p
    throw badInput(place, `a row of ${show(name)} has ${show(p)}, but a probability is a number from 0 to 1`)
  })
  const sum = checked.reduce((a, b) => a + b, 0)
  if (Math.abs(sum - 1) <= Math.min(MAX_SLACK, SLACK_PER_ENTRY * size)) return checked
  throw badInput(place, `a row of ${show(name)} sums to ${Number(sum.toPrecision(6))}, but must sum to 1`)
}

/** Puts parents before their children, and otherwise keeps the order. Every parent is among the drafts. */
const parentsFirst = (drafts: ReadonlyArray<Draft>): Draft[] => {
  const byName = new Map(drafts.map((draft) => [draft.name, draft]))
  const placed = new Set<Draft>()
  const entered = new Set<Draft>()
  for (const root of drafts) {
    const path = [root]
    while (path.length > 0) {
      const draft = path[path.length - 1]
      entered.add(draft)
      const next = draft.parents
        .map((name) => byName.get(name) as Draft)
        .find((parent) => !placed.has(parent))
      if (next === undefined) placed.add(path.pop() as Draft)
      else if (!entered.has(next)) path.push(next)
      else {
        const cycle = [next, ...path.slice(path.indexOf(next)).reverse()].map(({ name }) => name)
        throw badInput(draft.place, `the arrows form a cycle, ${show(cycle)}. Remove one of them`)
      }
    }
  }
  return [...placed]
}

/** A discrete Bayesian network that has been checked. Make one with `parseNetwork`, `parseBif` or `fromJson`. */
export class Network {
  /** Parents come before their children. */
  readonly nodes: ReadonlyArray<NetworkNode>
  readonly #byName: Map<string, NetworkNode>
  #prior: M.Measure<Assignment> | undefined

  constructor(drafts: ReadonlyArray<Draft>) {
    this.nodes = parentsFirst(drafts).map(({ name, states, parents, table }) => ({
      name,
      states,
      parents,
      table
    }))
    this.#byName = new Map(this.nodes.map((node) => [node.name, node]))
  }

  /** The node of that name. An unknown name is an `invalid-input` that suggests the nearest. */
  node(name: string): NetworkNode {
    const node = this.#byName.get(name)
    if (node !== undefined) return node
    throw badInput('network', unknownName(name, 'a node', [...this.#byName.keys()]))
  }

  /** The program with no evidence. It is built once, so that all queries share what is worked out about it. */
  get prior(): M.Measure<Assignment> {
    return (this.#prior ??= this.nodes.reduce<M.Measure<Assignment>>(
      (program, node) =>
        M.bind<string, Assignment, string>(node.name, M.kernel.stable(this.#kernel(node)))(program),
      M.Do
    ))
  }

  #kernel({ states, parents, table }: NetworkNode): M.Kernel<Assignment, string> {
    const parentStates = parents.map((parent) => this.node(parent).states)
    const draws = new Array<M.Measure<string> | undefined>(table.length)
    return (scope) => {
      let row = 0
      for (let i = 0; i < parents.length; i++)
        row = row * parentStates[i].length + parentStates[i].indexOf(scope[parents[i]])
      return (draws[row] ??= M.categorical(possibleStates(states, table[row])))
    }
  }

  /** How `console.log` prints it. */
  [INSPECT](): string {
    return `Network(${this.nodes.length} nodes: ${show([...this.#byName.keys()])})`
  }
}

const possibleStates = (
  states: ReadonlyArray<string>,
  row: ReadonlyArray<number>
): Array<[string, number]> => {
  const entries: Array<[string, number]> = []
  for (let i = 0; i < row.length; i++) if (row[i] > 0) entries.push([states[i], row[i]])
  return entries
}
