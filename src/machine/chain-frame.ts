import { isObject } from '../measure/containers.js'
import { EMPTY_SCOPE } from '../measure/do.js'
import { nodeOf } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import type { Frame } from './frames.js'
import type { Machine } from './machine.js'
import type { PreparedChain, PreparedStep } from './prepared-chain.js'
import { ScopeProbe } from './scope-probe.js'
import { copyOf, isCloneFailure, LongScope, type Scope } from './scope.js'

/** These have mass 1, or end in the same way at every try. */
const NOT_RETRIED: ReadonlyArray<Node['kind']> = [
  'primitive',
  'pure',
  'fail',
  'observe',
  'score',
  'normalize'
]

/**
 * Runs the steps of a chain. A short chain fills one record in place, and copies it only before writing to
 * one that a step may have kept.
 */
export class ChainFrame implements Frame {
  /** The step whose outcome is awaited; -1 for the base. */
  private index: number = -1
  private scope: unknown = undefined
  /** Whether the scope is a record that this frame made, rather than the outcome of the base. */
  private isOwn: boolean = false
  private isShared: boolean = true
  private long: LongScope | undefined = undefined
  /** On the scope of the step that was called last. */
  private probe: ScopeProbe | undefined = undefined

  /** `fixed` is as for `Machine.isFixed`. */
  constructor(
    private readonly chain: PreparedChain,
    private readonly fixed: boolean
  ) {}

  /** Takes the outcome of the base, and runs until a step needs the machine. */
  start(machine: Machine, scope: unknown): Node | undefined {
    this.scope = scope
    this.isOwn = scope === EMPTY_SCOPE
    if (!this.isOwn) machine.held(scope)
    this.chain.begin()
    machine.spend(this.chain.steps.length)
    return this.proceed(machine)
  }

  resume(machine: Machine): Node | undefined {
    if (this.index < 0) return this.start(machine, machine.value)
    const step = this.chain.steps[this.index]
    if (step.mode === 'bind') this.add(step, machine.value)
    return this.proceed(machine)
  }

  fork(): Frame {
    const copy = new ChainFrame(this.chain, this.fixed)
    copy.index = this.index
    copy.isOwn = this.isOwn
    copy.scope = this.isOwn ? copyOf(this.scope) : this.scope
    copy.long = this.long
    return copy
  }

  private proceed(machine: Machine): Node | undefined {
    const { steps } = this.chain
    for (let index = this.index + 1; index < steps.length; index++) {
      const step = steps[index]
      const { mode } = step
      if (step.mayKeepScope) this.isShared = true
      if (mode === 'let') {
        this.add(step, machine.computed(this.call(machine, step)))
        continue
      }
      const reads = machine.earlierDrawsRead
      const mayRetry = this.fixed && step.mayRetryAlone
      const node = mayRetry ? this.callProbed(machine, step) : nodeOf(this.call(machine, step), mode)
      if (node.kind !== 'primitive') {
        this.index = index
        const isIndependent = mayRetry && step.mayRetryAlone && reads === machine.earlierDrawsRead
        return isIndependent && (this.probe !== undefined || machine.isFixed())
          ? machine.retry(node, this.probe)
          : node
      }
      const value = machine.drawn(node)
      if (mode === 'bind') this.add(step, value)
    }
    machine.finish(machine.assembled(this.long === undefined ? this.scope : this.long.toRecord()))
    return undefined
  }

  private call(machine: Machine, { f }: PreparedStep): unknown {
    return this.long === undefined ? f(this.scope) : this.callWithProxy(machine, f, false)
  }

  /** Calls a step, and learns whether its program may still be retried alone. */
  private callProbed(machine: Machine, step: PreparedStep): Node {
    const node = nodeOf(this.callWithProxy(machine, step.f, true), step.mode)
    step.mayRetryAlone = this.probe?.wasRead !== true && !NOT_RETRIED.includes(node.kind)
    return node
  }

  /** Calls a step with a proxy for its scope, or with a plain record where a proxy will not do. */
  private callWithProxy(machine: Machine, f: PreparedStep['f'], isProbed: boolean): unknown {
    const { chains } = machine
    if (!chains.needsRecords) {
      const view = this.long?.view() ?? this.scope
      this.probe = isProbed && this.isOwn && isObject(view) ? new ScopeProbe() : undefined
      try {
        return f(this.probe === undefined ? view : new Proxy(view as Scope, this.probe))
      } catch (error) {
        if (!isCloneFailure(error)) throw error
        chains.needsRecords = true
      }
    }
    this.probe = undefined
    if (this.long === undefined) return f(this.scope)
    machine.spend(this.index + 2)
    return f(this.long.toRecord())
  }

  private add(step: PreparedStep, value: unknown): void {
    const { layout } = this.chain
    this.isOwn = true
    if (layout !== undefined) {
      this.long = (this.long ?? new LongScope(layout, { ...(this.scope as Scope) })).add(value)
      return
    }
    if (this.isShared) this.scope = copyOf(this.scope)
    this.isShared = false
    step.store(this.scope as Scope, step.name, value)
  }
}
