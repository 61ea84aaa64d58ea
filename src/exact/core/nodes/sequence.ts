import { Measure, nodeOf } from '../../../measure/measure.js'
import { of } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { evaluate, type Evaluator } from '../evaluate.js'
import { atDepth } from '../path.js'
import type { Sink } from '../sink.js'
import { draw } from '../subprogram.js'

export const evaluateMap: Evaluator<NodeOf<'map'>> = (level, { source, f }, path, sink) => {
  const { ledger } = sink
  const take: Sink['take'] = (value, next) => level.call(f, value, next, sink)
  // Arrays and scopes never come twice, so there is nothing to merge and no need to hold them all.
  if (source.kind === 'step') return evaluate(level, source, path, { ledger, take })
  if (source.kind !== 'array') return draw(level, source, path, ledger, take)
  // No other path can see a fresh array, so it needs no guard.
  let fresh: unknown
  const ofFresh = (): unknown => f(fresh)
  const takeFresh: Sink['takeFresh'] = (value, next) => {
    fresh = value
    level.call(ofFresh, undefined, next, sink)
  }
  evaluate(level, source, path, { ledger, take, takeFresh })
}

export const evaluateFlatMap: Evaluator<NodeOf<'flatMap'>> = (level, { source, f }, path, sink) =>
  draw(level, source, path, sink.ledger, (value, drawn, ways) =>
    level.call(f, value, drawn, {
      ledger: sink.ledger,
      take: (measure, next) => {
        const hasBranched = ways > 1 || next.world !== drawn.world
        evaluate(level, nodeOf(measure, 'flatMap'), atDepth(next, path.depth + Number(hasBranched)), sink)
      }
    })
  )

const LONG_SPINE = 200

/** A long left-nested chain of maps and flatMaps as one `iterate`, which holds one table instead of one a step. */
export const unwound = (node: Node): Node => {
  const isLink = (link: Node): link is NodeOf<'map' | 'flatMap'> =>
    (link.kind === 'map' || link.kind === 'flatMap') && link.source.kind !== 'step'
  let length = 0
  for (let link = node; isLink(link) && length < LONG_SPINE; link = link.source) length++
  if (length < LONG_SPINE) return node
  const links: Array<NodeOf<'map' | 'flatMap'>> = []
  let base = node
  for (; isLink(base); base = base.source) links.push(base)
  const step = (state: unknown, index: number): Measure<unknown> => {
    if (index === 0) return new Measure(base)
    const link = links[links.length - index]
    return link.kind === 'map' ? of(link.f(state)) : new Measure(nodeOf(link.f(state), 'flatMap'))
  }
  return { kind: 'iterate', steps: links.length + 1, initial: undefined, step }
}
