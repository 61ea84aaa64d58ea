// XMLBIF 0.3, as Weka, pgmpy and aGrUM write it.
import { badInput } from '../io/input.js'
import { assemble, type Conditional, rowAfterRow, unsupportedNode, type Variable } from './assemble.js'
import type { Network } from './network.js'
import { childrenOf, numbersOf, onlyChild, type XmlElement } from './xml.js'

const nameIn = ({ text }: XmlElement): string => text.trim()

const variableOf = (element: XmlElement): Variable => {
  const { place, attributes } = element
  const name = nameIn(onlyChild(element, 'name'))
  const kind = attributes.get('type') ?? 'nature'
  if (!/^(nature|chance|discrete)$/i.test(kind)) throw unsupportedNode(place, name, kind)
  return { place, name, states: childrenOf(element, 'outcome').map(nameIn) }
}

const conditionalOf = (element: XmlElement): Conditional => {
  const table = onlyChild(element, 'table')
  return {
    place: element.place,
    name: nameIn(onlyChild(element, 'for')),
    parents: childrenOf(element, 'given').map(nameIn),
    rows: (...shape) => rowAfterRow(table.place, numbersOf(table))(...shape)
  }
}

export const readXmlBif = (root: XmlElement): Network => {
  const network = onlyChild(root, 'network')
  const older = childrenOf(network, 'probability').at(0)
  if (older)
    throw badInput(older.place, 'this is XMLBIF from before version 0.3, which is not read. Save it as 0.3')
  const variables = childrenOf(network, 'variable').map(variableOf)
  return assemble(network.place, variables, childrenOf(network, 'definition').map(conditionalOf))
}
