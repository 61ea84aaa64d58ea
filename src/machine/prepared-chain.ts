import { chainOf, type Node, type StepNode } from '../measure/node.js'
import { Layout, type Scope, setField } from './scope.js'

/** Chains that are built afresh in each run would otherwise pile up. */
const MAX_CHAINS = 256

type Store = (scope: Scope, name: string, value: unknown) => unknown

// V8 specialises each assignment in the source to the one name that it has seen, and is several times slower
// once it has seen two. So the fields of a chain each get an assignment of their own.
const STORES: ReadonlyArray<Store> = [
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value),
  (scope, name, value) => (scope[name] = value)
]

/**
 * What a step does with its scope. One that has given a plain value or a primitive is probed at its next call.
 * If it then only reads fields, it is taken not to keep the scope, which need not be copied for it.
 */
export type ScopeUse = 'unknown' | 'to be probed' | 'reads fields' | 'may keep'

export interface PreparedStep {
  readonly mode: StepNode['mode']
  readonly name: string
  readonly f: StepNode['f']
  readonly store: Store
  use: ScopeUse
  /** False once it has been seen to read its scope when called, or to give a program that cannot be retried. */
  mayRetryAlone: boolean
}

/** Whether `f` is written `() => …`. An arrow has no `arguments`, so it cannot see what it is given. */
export const ignoresScope = (f: StepNode['f']): boolean =>
  f.length === 0 && /^\(\s*\)/.test(Function.prototype.toString.call(f))

/** A `Do` chain laid out for running. It belongs to one machine. */
export class PreparedChain {
  readonly base: Node
  readonly steps: ReadonlyArray<PreparedStep>
  /** Present for a long chain. */
  readonly layout: Layout | undefined

  constructor(last: StepNode) {
    const { base, steps } = chainOf(last)
    this.base = base
    this.layout = Layout.of(steps)
    const names = steps.filter(({ mode }) => mode !== 'tap').map(({ name }) => name)
    // Where a field is bound twice, a kept scope would see it change.
    const use = names.length > 1 && new Set(names).size < names.length ? 'may keep' : 'unknown'
    this.steps = steps.map(({ mode, name, f }, index) => {
      const store = name === '__proto__' ? setField : STORES[index % STORES.length]
      return { mode, name, f, store, use, mayRetryAlone: true }
    })
  }
}

/** The chains that one machine has met. */
export class PreparedChains {
  /** Whether steps must be given plain records, as one has handed its scope to `structuredClone`. */
  needsRecords: boolean = false
  private readonly known: Map<Node, PreparedChain> = new Map()
  private lastNode: Node | undefined = undefined
  private lastChain: PreparedChain | undefined = undefined

  of(node: StepNode): PreparedChain {
    if (node === this.lastNode) return this.lastChain as PreparedChain
    let chain = this.known.get(node)
    if (chain === undefined) {
      if (this.known.size === MAX_CHAINS) this.known.clear()
      this.known.set(node, (chain = new PreparedChain(node)))
    }
    this.lastNode = node
    return (this.lastChain = chain)
  }
}
