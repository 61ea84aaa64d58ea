import { Measure, nodeOf } from '../../../measure/measure.js'
import { of } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { Unknown } from '../../../measure/unknown.js'
import { draw, evaluate, type Evaluator } from '../evaluate.js'
import { Pending, type Sink } from '../sink.js'

export const evaluateMap: Evaluator<NodeOf<'map'>> = (level, { source, f }, weight, world, sink, depth) => {
  const take: Sink['take'] = (value, reached, known) => level.call(f, value, reached, known, sink)
  // These never give one outcome twice, so there is nothing to merge and no need to hold them all.
  if (source.kind === 'array' || source.kind === 'step')
    evaluate(level, source, weight, world, { ledger: sink.ledger, take }, depth)
  else draw(level, source, weight, world, sink.ledger, depth, take)
}

export const evaluateFlatMap: Evaluator<NodeOf<'flatMap'>> = (
  level,
  { source, f },
  weight,
  world,
  sink,
  depth
) =>
  draw(level, source, weight, world, sink.ledger, depth, (value, reached, known, ways) =>
    level.call(f, value, reached, known, {
      ledger: sink.ledger,
      take: (next, asked, learnt) =>
        evaluate(
          level,
          nodeOf(next, 'flatMap'),
          asked,
          learnt,
          sink,
          ways > 1 || learnt !== known ? depth + 1 : depth
        )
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

const undecided = (value: unknown): unknown => (value instanceof Pending ? value.real : value)
const plain = (value: unknown): unknown => (value instanceof Unknown ? new Pending(value) : value)

/** `symbolic` and `concrete` change only how a continuous draw is handed to the program. */
export const evaluateRelabelled: Evaluator<NodeOf<'symbolic' | 'concrete'>> = (
  level,
  node,
  weight,
  world,
  sink,
  depth
) => {
  const relabel = node.kind === 'symbolic' ? undecided : plain
  const relabelling: Sink = {
    ledger: sink.ledger,
    take: (value, reached, known) => level.emit(sink, relabel(value), reached, known),
    takeLaw: sink.takeLaw
  }
  evaluate(level, node.source, weight, world, relabelling, depth)
}
