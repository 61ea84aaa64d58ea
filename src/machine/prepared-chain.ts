import { chainOf, type Node, type StepNode } from '../measure/node.js'
import { Layout, type Scope, setField } from '../interpreters/scope.js'

/** Chains that are built afresh in each run would otherwise pile up. */
const MAX_PLANS = 256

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
 * What a step does with its scope. One that has given a plain value or a primitive is watched at its next call.
 * If it then only reads fields, it is taken not to keep the scope, which need not be copied for it.
 */
export type ScopeUse = 'unknown' | 'to be watched' | 'reads fields' | 'may keep'

export interface PlannedStep {
  readonly mode: StepNode['mode']
  readonly name: string
  readonly f: StepNode['f']
  readonly store: Store
  use: ScopeUse
  /** False once it has been seen to read its scope when called, or to give a program that cannot be retried. */
  mayRetryAlone: boolean
}

/** A `Do` chain laid out for running. It belongs to one machine. */
export class Plan {
  readonly base: Node
  readonly steps: ReadonlyArray<PlannedStep>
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

/** The plans of the chains that one machine has met. */
export class Plans {
  /** Whether steps must be given plain records, as one has handed its scope to `structuredClone`. */
  needsRecords: boolean = false
  private readonly known: Map<Node, Plan> = new Map()
  private lastChain: Node | undefined = undefined
  private lastPlan: Plan | undefined = undefined

  of(chain: StepNode): Plan {
    if (chain === this.lastChain) return this.lastPlan as Plan
    let plan = this.known.get(chain)
    if (plan === undefined) {
      if (this.known.size === MAX_PLANS) this.known.clear()
      this.known.set(chain, (plan = new Plan(chain)))
    }
    this.lastChain = chain
    return (this.lastPlan = plan)
  }
}
