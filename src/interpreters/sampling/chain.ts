import { nodeOf } from '../../measure/measure.js'
import { chainOf, type Node, type StepNode } from '../../measure/node.js'
import type { Frame } from './frames.js'
import { copyOf, Layout, LongScope, type Scope, setField } from '../scope.js'
import type { Machine } from './machine.js'

/** What a step's function can do with the scope: nothing, read fields as it is called, or anything. */
type Access = 'ignores' | 'reads' | 'keeps'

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

interface Step {
  readonly mode: StepNode['mode']
  readonly name: string
  readonly f: StepNode['f']
  readonly store: Store
  access: Access
}

/** Only an arrow function's text starts with a bracket, and an arrow has no `arguments` to leak through. */
const accessOf = (f: StepNode['f']): Access => {
  const opening = /^\(\s*([{)])/.exec(Function.prototype.toString.call(f))?.[1]
  return opening === ')' ? 'ignores' : opening === '{' ? 'reads' : 'keeps'
}

/** A `Do` chain laid out for running. */
export class Plan {
  readonly base: Node
  readonly steps: ReadonlyArray<Step>
  /** Present for a long chain. */
  readonly layout: Layout | undefined
  private runs: number = 0

  private constructor(last: StepNode) {
    const { base, steps } = chainOf(last)
    this.base = base
    this.steps = steps.map(({ mode, name, f }, index) => {
      const store = name === '__proto__' ? setField : STORES[index % STORES.length]
      return { mode, name, f, store, access: 'keeps' }
    })
    this.layout = Layout.of(steps)
  }

  static of(last: StepNode): Plan {
    let plan = last.memo?.plan as Plan | undefined
    if (plan === undefined) (last.memo ??= {}).plan = plan = new Plan(last)
    return plan
  }

  /** Counts a run. Reading the functions' text does not pay for a chain that is built afresh each time. */
  begin(): void {
    if (this.runs < 2 && ++this.runs === 2) for (const step of this.steps) step.access = accessOf(step.f)
  }
}

/**
 * Runs the steps of a chain. A short chain fills one record in place, and copies it only before writing to
 * one that a step may have kept.
 */
export class ChainFrame implements Frame {
  /** The step whose outcome is awaited; -1 for the base. */
  private index: number = -1
  private scope: unknown = undefined
  private shared: boolean = true
  private long: LongScope | undefined = undefined

  /** `fixed` is as for `Machine.isFixed`. */
  constructor(
    private readonly plan: Plan,
    private readonly fixed: boolean
  ) {}

  /** Takes the outcome of the base, and runs until a step needs the machine. */
  start(machine: Machine, scope: unknown): Node | undefined {
    this.scope = scope
    machine.spend(this.plan.steps.length)
    return this.proceed(machine)
  }

  resume(machine: Machine): Node | undefined {
    if (this.index < 0) return this.start(machine, machine.value)
    const step = this.plan.steps[this.index]
    if (step.mode === 'bind') this.add(step, machine.value)
    return this.proceed(machine)
  }

  private proceed(machine: Machine): Node | undefined {
    const { steps } = this.plan
    for (let index = this.index + 1; index < steps.length; index++) {
      const step = steps[index]
      if (step.access === 'keeps') this.shared = true
      const { f, mode } = step
      const result = f(this.long === undefined ? this.scope : this.long.view())
      if (mode === 'let') {
        this.add(step, result)
        continue
      }
      const node = nodeOf(result, mode)
      if (node.kind !== 'primitive') {
        this.index = index
        return this.fixed && accessOf(f) === 'ignores' ? machine.retry(node) : node
      }
      const value = machine.draw(node)
      if (mode === 'bind') this.add(step, value)
    }
    machine.finish(this.long === undefined ? this.scope : this.long.toRecord())
    return undefined
  }

  fork(): Frame {
    const copy = new ChainFrame(this.plan, this.fixed)
    copy.index = this.index
    copy.scope = this.scope
    copy.long = this.long
    this.shared = true
    return copy
  }

  private add(step: Step, value: unknown): void {
    const { layout } = this.plan
    if (layout !== undefined) {
      this.long = (this.long ?? new LongScope(layout, { ...(this.scope as Scope) })).add(value)
      return
    }
    if (this.shared) {
      this.scope = copyOf(this.scope)
      this.shared = false
    }
    step.store(this.scope as Scope, step.name, value)
  }
}
