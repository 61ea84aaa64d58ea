import { GiryError } from '../../errors/giry-error.js'
import type { Support } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import type { Weight } from '../../numeric/weight.js'

const refuse = (node: Node): never => {
  throw new GiryError('unsupported', `There is no exact interpreter for this ${node.kind}.`)
}

export const exactSupport: (node: Node) => Support<unknown> = refuse
export const exactLikelihood: (node: Node, value: unknown) => Weight = refuse
