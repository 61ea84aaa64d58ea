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

export interface PreparedStep {
  readonly mode: StepNode['mode']
  readonly name: string
  readonly f: StepNode['f']
  readonly store: Store
  /** Whether it may keep its scope, which must then not be written to. */
  mayKeepScope: boolean
  /** False once it has been seen to read its scope when called, or to give a program that cannot be retried. */
  mayRetryAlone: boolean
}

/**
 * Whether `f` is an arrow that takes nothing, or only fields: `() => …` or `({ a }) => …`. Any other function may
 * keep its scope. This only saves a copy, so no answer rests on it.
 */
const takesOnlyFields = (f: StepNode['f']): boolean => /^\(\s*[{)]/.test(Function.prototype.toString.call(f))

/** A `Do` chain laid out for running. It belongs to one machine. */
export class PreparedChain {
  readonly base: Node
  readonly steps: ReadonlyArray<PreparedStep>
  /** Present for a long chain. */
  readonly layout: Layout | undefined
  private runs: number = 0

  constructor(last: StepNode) {
    const { base, steps } = chainOf(last)
    this.base = base
    this.layout = Layout.of(steps)
    this.steps = steps.map(({ mode, name, f }, index) => {
      const store = name === '__proto__' ? setField : STORES[index % STORES.length]
      return { mode, name, f, store, mayKeepScope: true, mayRetryAlone: true }
    })
  }

  /** Counts a run. Looking at the steps does not pay for a chain that is built afresh each time. */
  begin(): void {
    if (this.runs < 2 && ++this.runs === 2)
      for (const step of this.steps) step.mayKeepScope = !takesOnlyFields(step.f)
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
