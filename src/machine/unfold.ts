import { nodeOf } from '../measure/measure.js'
import { asEither } from '../measure/monad.js'
import { chainOf, type Node, type NodeOf, type StepNode } from '../measure/node.js'
import { ArrayVec, asVec, type Vec } from '../measure/vector.js'
import { copyOf, setField } from './scope.js'

const COMPOUND_KINDS = ['map', 'flatMap', 'step', 'gen', 'array', 'iid', 'iterate', 'loop'] as const

/** The nodes that only arrange other programs and the user's functions. */
export type Compound = NodeOf<(typeof COMPOUND_KINDS)[number]>

export const isCompound = (node: Node): node is Compound =>
  (COMPOUND_KINDS as ReadonlyArray<string>).includes(node.kind)

/** Yields each sub-program in turn, is given its outcome, and returns the outcome of the whole. */
export type Unfolding = Generator<Node, unknown, unknown>

export type Body = Iterator<unknown, unknown, unknown>

/** How the user's code is reached, for an interpreter that watches it or stands in its way. */
export interface Caller {
  /** What a function is given in place of `value`. */
  handOut(value: unknown): unknown
  call<I>(f: (input: I, index: number) => unknown, input: I, index?: number): unknown
  start(body: () => Body): Body
  vector(items: ReadonlyArray<unknown>): Vec<unknown>
}

/** Reaches the user's code as JavaScript would. */
export const DIRECT: Caller = {
  handOut: (value) => value,
  call: (f, input, index) =>
    index === undefined ? (f as (input: unknown) => unknown)(input) : f(input, index),
  start: (body) => body(),
  vector: (items) => new ArrayVec(items)
}

function* unfoldChain(last: StepNode, caller: Caller): Unfolding {
  const { base, steps } = chainOf(last)
  let scope: unknown = yield base
  for (const { mode, name, f } of steps) {
    scope = caller.handOut(scope)
    const result = caller.call(f, scope)
    const value: unknown = mode === 'let' ? result : yield nodeOf(result, mode)
    if (mode === 'tap') continue
    const extended = copyOf(scope)
    setField(extended, name, value)
    scope = extended
  }
  return scope
}

/** What a compound node means on one path, written as plainly as it can be. */
export function* unfold(node: Compound, caller: Caller): Unfolding {
  switch (node.kind) {
    case 'map':
      if (node.f === asVec) return caller.vector((yield node.source) as unknown[])
      return caller.call(node.f, caller.handOut(yield node.source))
    case 'flatMap':
      return yield nodeOf(caller.call(node.f, caller.handOut(yield node.source)), 'flatMap')
    case 'step':
      return yield* unfoldChain(node, caller)
    case 'gen': {
      const body = caller.start(node.body)
      let next = body.next()
      while (next.done !== true) next = body.next(yield nodeOf(next.value, 'gen'))
      return next.value
    }
    case 'array':
    case 'iid': {
      const items: unknown[] = []
      for (let index = 0; index < node.count; index++)
        items.push(
          yield node.kind === 'iid' ? node.source : nodeOf(caller.call(node.item, index), 'traverseArray')
        )
      return node.kind === 'iid' ? caller.vector(items) : items
    }
    case 'iterate': {
      let state = node.initial
      for (let index = 0; index < node.steps; index++)
        state = yield nodeOf(caller.call(node.step, caller.handOut(state), index), 'iterate')
      return state
    }
    case 'loop':
      for (let state = node.initial; ;) {
        const outcome = asEither(yield nodeOf(caller.call(node.step, caller.handOut(state)), 'loop'))
        if (outcome._tag === 'Right') return outcome.right
        state = outcome.left
      }
  }
}
