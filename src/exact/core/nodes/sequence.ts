import { Moments } from '../../../laws/mixed/known-moments.js'
import { Measure, nodeOf } from '../../../measure/measure.js'
import { of } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { type Polynomial, polynomialOf } from '../../../measure/polynomial.js'
import { evaluate, type Evaluator } from '../evaluate.js'
import type { Level } from '../level.js'
import { atDepth, type Path } from '../path.js'
import type { Sink } from '../sink.js'
import { draw, drawCollected } from '../subprogram.js'

/** Maps this many deep are searched for a total under them. */
const MAPS_OVER_TOTAL = 4

/** The polynomial that a map applies, if its source may be a total. Reading a function is too slow for every map. */
const polynomialOverTotal = ({ source, f, polynomial }: NodeOf<'map'>): Polynomial | undefined => {
  let base = source
  for (let depth = 0; base.kind === 'map' && depth < MAPS_OVER_TOTAL; depth++) base = base.source
  if (base.kind === 'gen' || (base.kind === 'loop' && base.total)) return polynomial ?? polynomialOf(f)
  return base.kind === 'flatMap' || base.kind === 'mixture' ? polynomial : undefined
}

/** A map that lets the moments of a total pass through it. It returns false if it is no such map. */
const passesMoments = (level: Level, node: NodeOf<'map'>, path: Path, sink: Sink): boolean => {
  const polynomial = polynomialOverTotal(node)
  const isSquare = polynomial !== undefined && polynomial.length > 2
  if (!polynomial || (isSquare && sink.takesMoments === 2)) return false
  const take: Sink['take'] = (value, next) =>
    value instanceof Moments
      ? sink.take(value.through(polynomial), next)
      : level.call(node.f, value, next, sink)
  drawCollected(level, node.source, path, sink.ledger, take, isSquare ? 2 : sink.takesMoments)
  return true
}

export const evaluateMap: Evaluator<NodeOf<'map'>> = (level, node, path, sink) => {
  if (sink.takesMoments && passesMoments(level, node, path, sink)) return
  const { source, f } = node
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
        const hasBranched = ways > 1 || next.weight !== drawn.weight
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
