// GeNIe's XDSL.
import { show } from '../errors/show.js'
import { badInput, unknownName } from '../io/input.js'
import {
  assemble,
  type Conditional,
  rowAfterRow,
  type Rows,
  unsupportedNode,
  type Variable
} from './assemble.js'
import type { Network } from './network.js'
import { childrenOf, numbersOf, onlyChild, wordsOf, type XmlElement } from './xml.js'

const idOf = ({ place, tag, attributes }: XmlElement): string => {
  const id = attributes.get('id')
  if (id === undefined) throw badInput(place, `${show(tag)} has no id`)
  return id
}

/** A deterministic node lists its state for each row. */
const certainRows =
  (results: XmlElement): Rows =>
  ({ name, states }, _, count) => {
    const words = wordsOf(results)
    if (words.length !== count)
      throw badInput(
        results.place,
        `${show(name)} lists ${words.length} resulting states, but needs ${count}`
      )
    return words.map((word) => {
      if (states.includes(word)) return states.map((state) => Number(state === word))
      throw badInput(results.place, unknownName(word, `a state of ${show(name)}`, states))
    })
  }

const rowsOf = (node: XmlElement): Rows => {
  if (node.tag === 'deterministic') return certainRows(onlyChild(node, 'resultingstates'))
  const table = onlyChild(node, 'probabilities')
  return (...shape) => rowAfterRow(table.place, numbersOf(table))(...shape)
}

const nodeOf = (node: XmlElement): Variable & Conditional => {
  const { place, tag, attributes } = node
  const name = idOf(node)
  if (tag !== 'cpt' && tag !== 'deterministic') throw unsupportedNode(place, name, tag)
  if (attributes.has('dynamic')) throw unsupportedNode(place, name, 'dynamic')
  const states = childrenOf(node, 'state').map(idOf)
  return { place, name, states, parents: childrenOf(node, 'parents').flatMap(wordsOf), rows: rowsOf(node) }
}

/** Such a file would be read without complaint, and give wrong answers. */
const checkWriter = (root: XmlElement, nodes: ReadonlyArray<Conditional>): void => {
  const writer = childrenOf(root, 'extensions')
    .flatMap((extensions) => childrenOf(extensions, 'genie'))
    .find(({ attributes }) => attributes.get('app')?.startsWith('aGrUM'))
  if (writer && nodes.some(({ parents }) => parents.length > 1))
    throw badInput(
      writer.place,
      'aGrUM wrote this file, and its version 2.3.2 orders rows differently from GeNIe. Save the network as BIF instead'
    )
}

export const readXdsl = (root: XmlElement): Network => {
  const nodes = onlyChild(root, 'nodes').children.map(nodeOf)
  checkWriter(root, nodes)
  return assemble(root.place, nodes, nodes)
}
