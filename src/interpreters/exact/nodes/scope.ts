import type { StepNode } from '../../../measure/node.js'

/** The values of a chain's steps so far, last first. `skip` leads further back, for lookups in log time. */
interface Frame {
  readonly index: number
  readonly value: unknown
  readonly past: Frame | undefined
  readonly skip: Frame | undefined
}

/** How the scope of a `Do` chain is held as it grows. `S` is its inner form. */
export interface Scopes<S> {
  start(base: unknown): S
  extend(scope: S, index: number, value: unknown): S
  /** What a step's function receives. */
  view(scope: S): unknown
  /** What leaves the chain. */
  finish(scope: S): unknown
}

const extended = (scope: unknown, name: string, value: unknown): unknown => {
  if (name === '__proto__' || Object.hasOwn(Object(scope) as object, '__proto__'))
    return { ...(scope as object), [name]: value }
  // V8 makes a new hidden class for every field added to a spread, which is ten times slower than this.
  const copy = Object.assign<Record<string, unknown>, unknown>({}, scope)
  copy[name] = value
  return copy
}

/** Each step copies the record: quickest for a short chain. */
export const copiedScopes = (steps: ReadonlyArray<StepNode>): Scopes<unknown> => ({
  start: (base) => base,
  extend: (scope, index, value) => extended(scope, steps[index].name, value),
  view: (scope) => scope,
  finish: (scope) => scope
})

interface Shared {
  readonly base: unknown
  readonly top: Frame | undefined
}

const push = (past: Frame | undefined, index: number, value: unknown): Frame => {
  const over = past?.skip
  const isBalanced = past && over?.skip && past.index - over.index >= over.index - over.skip.index
  return { index, value, past, skip: isBalanced ? over.skip : past }
}

/** Paths share their earlier fields, so that a long chain is not quadratic. A view never changes. */
export const sharedScopes = (
  steps: ReadonlyArray<StepNode>,
  spend: (units: number) => void
): Scopes<Shared> => {
  const places = new Map<string | symbol, number[]>()
  steps.forEach(({ mode, name }, index) => {
    if (mode === 'tap') return
    if (!places.get(name)?.push(index)) places.set(name, [index])
  })

  const finish = ({ base, top }: Shared): unknown => {
    if (!top) return base
    const fields: Array<readonly [string, unknown]> = []
    for (let frame: Frame | undefined = top; frame; frame = frame.past)
      fields.push([steps[frame.index].name, frame.value])
    spend(fields.length)
    return { ...(base as object), ...Object.fromEntries(fields.reverse()) }
  }

  const frameOf = (top: Frame, name: string | symbol): Frame | undefined => {
    const indices = places.get(name) ?? []
    let [from, to] = [0, indices.length]
    while (from < to) {
      const middle = (from + to) >> 1
      if (indices[middle] <= top.index) from = middle + 1
      else to = middle
    }
    if (from === 0) return undefined
    const index = indices[from - 1]
    let frame: Frame | undefined = top
    while (frame && frame.index > index)
      frame = frame.skip && frame.skip.index >= index ? frame.skip : frame.past
    return frame
  }

  const view = (scope: Shared): unknown => {
    const { base, top } = scope
    if (!top) return base
    let isFilled = false
    // Anything but reading a field sees the real record, made on first need.
    const filled = (target: object): object => {
      if (!isFilled) Object.defineProperties(target, Object.getOwnPropertyDescriptors(finish(scope)))
      isFilled = true
      return target
    }
    return new Proxy<object>(
      {},
      {
        get: (_, name): unknown => {
          const frame = frameOf(top, name)
          return frame ? frame.value : Reflect.get(Object(base) as object, name)
        },
        has: (target, name) => Reflect.has(filled(target), name),
        ownKeys: (target) => Reflect.ownKeys(filled(target)),
        getOwnPropertyDescriptor: (target, name) => Reflect.getOwnPropertyDescriptor(filled(target), name),
        preventExtensions: (target) => Reflect.preventExtensions(filled(target))
      }
    )
  }

  return {
    start: (base) => ({ base, top: undefined }),
    extend: ({ base, top }, index, value) => ({ base, top: push(top, index, value) }),
    view,
    finish
  }
}
