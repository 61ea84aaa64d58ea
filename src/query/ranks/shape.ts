// The programs that the rules of this folder apply to, recognised by their nodes.
import { EMPTY_SCOPE } from '../../measure/do.js'
import { isMeasure } from '../../measure/measure.js'
import type { Node, NodeOf } from '../../measure/node.js'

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
export const underMaps = (node: Node): Mapped => {
  const steps: Step[] = []
  let source = node
  for (; source.kind === 'map'; source = source.source) steps.push(source.f)
  return { source, f: inTurn(steps) }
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
