// The programs that the rules of this folder apply to, recognised by their nodes.
import { compiledFileOf } from '../../measure/compiled.js'
import { EMPTY_SCOPE } from '../../measure/do.js'
import { isMeasure } from '../../measure/measure.js'
import type { Node, NodeOf } from '../../measure/node.js'
import { type Follow, throughTwins, throughTwinsOrAsWritten, uncheckedIn } from './following.js'

type Step = (value: unknown) => unknown

/** One draw, and a function of it. */
export interface Mapped<Source extends Node = Node> {
  readonly source: Source
  readonly f: Step
}

const inTurn = (lastFirst: ReadonlyArray<Step>): Step => {
  const steps = [...lastFirst].reverse()
  return (value) => {
    let result = value
    for (const step of steps) result = step(result)
    return result
  }
}

/** A program as the first node that is not a `map`, and all the maps after it. */
export const underMaps = (node: Node, follow: Follow = (f) => f): Mapped => {
  const steps: Step[] = []
  let source = node
  for (; source.kind === 'map'; source = source.source) steps.push(follow(source.f))
  return { source, f: inTurn(steps) }
}

/** One point on the line, and a function of it that takes an undecided point too. */
export interface MappedPoint extends Mapped {
  /** The functions, among the maps and these later ones, that are given undecided points on trust. */
  readonly unchecked: (later?: unknown) => unknown[]
  readonly follow: Follow
}

const LAWS: ReadonlyArray<Node['kind']> = ['primitive', 'mixture', 'truncate']

/** A program that is one `symbolic` draw and any maps, or one plain draw and compiled maps. */
export const asMappedPoint = (node: Node): MappedPoint | undefined => {
  const maps: unknown[] = []
  let drawn = node
  for (; drawn.kind === 'map'; drawn = drawn.source) maps.push(drawn.f)
  if (drawn.kind === 'symbolic') {
    const follow = throughTwinsOrAsWritten()
    const unchecked = (later?: unknown): unknown[] => [...maps, later].flatMap(uncheckedIn)
    return { source: drawn.source, f: underMaps(node, follow).f, unchecked, follow }
  }
  if (!maps.every(compiledFileOf) || !LAWS.includes(drawn.kind)) return undefined
  const follow = throughTwins()
  return { ...underMaps(node, follow), unchecked: () => [], follow }
}

const withField =
  (name: string, f: Step): Step =>
  (scope) => ({ ...(scope as object), [name]: f(scope) })

/** A program that draws one `vec.iid` of plain values and nothing else, by maps or in do-notation. */
export const asFunctionOfVector = (node: Node): Mapped<NodeOf<'iid'>> | undefined => {
  const steps: Step[] = []
  for (let source = node; ; source = source.source) {
    if (source.kind === 'iid') return { source, f: inTurn(steps) }
    if (source.kind === 'map') steps.push(source.f)
    else if (source.kind === 'step' && source.mode === 'let') steps.push(withField(source.name, source.f))
    else if (source.kind === 'step' && source.mode === 'bind') {
      const { name, source: base } = source
      const drawn = base.kind === 'pure' && base.value === EMPTY_SCOPE ? source.f(EMPTY_SCOPE) : undefined
      if (!isMeasure(drawn) || drawn.node.kind !== 'iid') return undefined
      return { source: drawn.node, f: inTurn([...steps, (vector) => ({ [name]: vector })]) }
    } else if (source.kind !== 'concrete') return undefined
  }
}
