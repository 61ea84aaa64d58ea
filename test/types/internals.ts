// The manual never offered these members, and the API report leaves them out. Code that touches them compiles.
import * as M from 'giry-ts'

export const kind: string = M.normal(0, 1).node.kind
export const mean = ({ node }: M.Measure<number>) =>
  node.kind === 'primitive' && node.distribution.kind === 'continuous' ? node.distribution.mean() : undefined
export const negated = (x: M.Unknown): M.Real => x.handler.unary('neg', x)
export const total: unknown = M.vec.fromArray([1, 2]).fold({ kind: 'sum' })
