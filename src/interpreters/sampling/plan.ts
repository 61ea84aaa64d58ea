import { EMPTY_SCOPE } from '../../measure/do.js'
import { chainOf, type Node, type StepNode } from '../../measure/node.js'
import { copyOf, Layout, setField } from '../scope.js'
import { type Copier, COPIERS, type Store, STORES } from './fields.js'

/** Chains that are built afresh in each run would otherwise pile up. */
const MAX_PLANS = 256

export interface PlannedStep {
  readonly mode: StepNode['mode']
  readonly name: string
  readonly f: StepNode['f']
  readonly store: Store
  /** Copies the scope that the step is given. */
  copy: Copier
  /** False once it has been seen to read its scope when called, or to give a program that cannot be retried. */
  mayRetryAlone: boolean
}

/** A `Do` chain laid out for running. It belongs to one machine. */
export class Plan {
  readonly base: Node
  readonly steps: ReadonlyArray<PlannedStep>
  /** The names that it binds, in order. */
  readonly names: ReadonlyArray<string>
  /** Present for a long chain. */
  readonly layout: Layout | undefined
  private finishedRuns: number = 0

  constructor(last: StepNode) {
    const { base, steps } = chainOf(last)
    this.base = base
    this.steps = steps.map(({ mode, name, f }, index) => {
      const store = name === '__proto__' ? setField : STORES[index % STORES.length]
      return { mode, name, f, store, copy: copyOf, mayRetryAlone: true }
    })
    this.names = steps.filter(({ mode }) => mode !== 'tap').map(({ name }) => name)
    this.layout = Layout.of(steps)
  }

  /** Takes the last scope of a run. A chain that is run again and holds just its own names is copied by name. */
  finished(scope: unknown): void {
    if (this.finishedRuns === 2 || ++this.finishedRuns < 2) return
    const { base, names } = this
    if (base.kind !== 'pure' || base.value !== EMPTY_SCOPE || names.includes('__proto__')) return
    if (Reflect.ownKeys(scope as object).length !== new Set(names).size) return
    this.steps
      .filter(({ mode }) => mode !== 'tap')
      .forEach((step, size) => (step.copy = COPIERS.at(size) ?? copyOf))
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
