import { wholeNumber } from '../errors/checks.js'
import { isObject } from '../measure/containers.js'
import { nodeOf } from '../measure/measure.js'
import type { Node, NodeOf } from '../measure/node.js'
import { ArrayVec } from '../measure/vector.js'
import { ChainFrame } from './chain-frame.js'
import { CompiledFrame, KnownSurroundings } from './compiled-frame.js'
import { compiledBody } from './compiled/run.js'
import type { Custodian } from './custodian.js'
import {
  ArrayFrame,
  ConstantFrame,
  FlatMapFrame,
  type Frame,
  GenFrame,
  IterateFrame,
  LoopFrame,
  MapFrame
} from './frames.js'
import { Journal } from './journal.js'
import { DEFAULT_BUDGET, MAX_DEPTH, MAX_GENERATOR_DEPTH, tooDeep, tooLong } from './limits.js'
import { PreparedChains } from './prepared-chain.js'
import { Rollback } from './rollback.js'
import type { ScopeProbe } from './scope-probe.js'

/** A typed array costs more to allocate than a short plain one, and less to collect than a long one. */
const LEAST_TYPED_LENGTH = 512

/** The nodes whose meaning depends on the method that runs the program. */
export type Effect = NodeOf<
  'fail' | 'score' | 'observe' | 'mixture' | 'normalize' | 'truncate' | 'dependent' | 'symbolic' | 'concrete'
>

/**
 * Runs a program along one path, on an explicit stack. This class is the control flow; a subclass says what
 * it is to draw and to weigh.
 */
export abstract class Machine {
  /** The outcome of what ran last. */
  value: unknown = undefined
  /** Whether frames must be ready to fork. */
  forks: boolean = false
  /** Undoes what the runs change. */
  custodian: Custodian = new Rollback()
  /** The observations of the run so far. They are kept only by a machine that has been given a journal. */
  journal: Journal | undefined = undefined
  chains: PreparedChains = new PreparedChains()
  /** Counts the looks at a probed scope. A program that was built with one is not the same at every try. */
  earlierDrawsRead: number = 0
  protected stack: Frame[] = []
  /** Set by a subclass to leave `execute` before the program ends. */
  protected halted: boolean = false
  /** The steps of this run so far, and how many it may take. */
  protected work: number = 0
  private copying: number = 0
  private knownSurroundings: KnownSurroundings | undefined = undefined
  protected limit: number

  /** `operation` names the caller in messages. */
  constructor(
    readonly operation: string,
    protected readonly budget: number = DEFAULT_BUDGET
  ) {
    this.limit = wholeNumber(operation, 'budget', budget, 1)
  }

  /** The steps of the last run, with what its functions must have spent on making large states. */
  get steps(): number {
    return this.work + this.copying
  }

  /** What compiled generators may reach, for their forks. */
  get surroundings(): KnownSurroundings {
    return (this.knownSurroundings ??= new KnownSurroundings())
  }

  /** Told of a new state. A step that copies a long list takes longer than one call says. */
  noteMade(state: unknown): void {
    if (Array.isArray(state)) this.copying += state.length >> 5
    else if (state instanceof Set || state instanceof Map) this.copying += state.size >> 1
  }

  abstract draw(node: NodeOf<'primitive'>): unknown

  /** Returns what to run in place of `node`, or nothing after setting `value` or `halted`. */
  protected abstract perform(node: Effect): Node | undefined

  /** `draw`, for a value that the program is about to get. */
  drawn(node: NodeOf<'primitive'>): unknown {
    const value = this.draw(node)
    if (isObject(value)) this.custodian.drawn(value)
    return value
  }

  /** Shows the custodian a value that a node holds. */
  held(value: unknown): unknown {
    if (isObject(value)) this.custodian.held(value)
    return value
  }

  /** Shows the custodian a value that one of the user's functions gave. */
  computed(value: unknown): unknown {
    if (isObject(value)) this.custodian.computed(value)
    return value
  }

  /** Shows the custodian an array or a record that the machine made, if forks may come to share it. */
  assembled(value: unknown): unknown {
    return this.forks ? this.held(value) : value
  }

  /**
   * Lets a machine that rejects run `node` again by itself when it fails, for as long as the scope under
   * `probe` is not read. See `isFixed`.
   */
  retry(node: Node, probe?: ScopeProbe): Node | undefined
  retry(node: Node): Node | undefined {
    return node
  }

  /**
   * Whether what starts now is the same at every try, as nothing has been drawn. The mass of its
   * independent parts is then a constant, so that each may be retried alone.
   */
  isFixed(): boolean {
    return false
  }

  /** `node` without the wrappers that mean nothing where every `Real` is a plain number. */
  protected simplify(node: Node): Node {
    return unwrapped(node)
  }

  /** Ends the top frame with this outcome. */
  finish(value: unknown): void {
    this.stack.pop()
    this.value = value
  }

  spend(steps: number): void {
    if ((this.work += steps) > this.limit) throw tooLong(this.operation, this.budget)
  }

  /** Forgets the last run, which may have ended anywhere. */
  protected reset(): void {
    if (this.stack.length > 0) this.stack = []
    this.journal &&= new Journal()
    this.work = this.copying = 0
    this.limit = this.budget
  }

  /** Makes a whole run, and undoes what it changed. Returns whether it reached the end. */
  protected execute(start: Node | undefined): boolean {
    let ended = false
    try {
      return (ended = this.proceed(start))
    } finally {
      this.value = this.custodian.endRun(ended ? this.value : undefined, this.work)
    }
  }

  /** Runs `start` and then all that waits on the stack. Returns whether it reached the end. */
  protected proceed(start: Node | undefined): boolean {
    const { stack } = this
    if (this.custodian.isVoid) return false
    this.halted = false
    for (let node = start; ; node = stack[stack.length - 1].resume(this)) {
      while (node !== undefined) node = this.enter(node)
      if (this.halted as boolean) return false
      if (stack.length === 0) return true
    }
  }

  protected push(frame: Frame): void {
    if (this.stack.push(frame) > MAX_DEPTH) throw tooDeep(this.operation, MAX_DEPTH)
  }

  /** Returns the part of `node` to run first, or nothing when the top frame can go on. */
  protected enter(node: Node): Node | undefined {
    this.spend(1)
    switch (node.kind) {
      case 'primitive':
        this.value = this.drawn(node)
        return undefined
      case 'pure':
        this.value = this.held(node.value)
        return undefined
      case 'map':
        this.push(new MapFrame(node.f))
        return node.source
      case 'flatMap': {
        const { source, f } = node
        if (source.kind === 'primitive') return nodeOf(f(this.drawn(source)), 'flatMap')
        this.push(new FlatMapFrame(f))
        return source
      }
      case 'step': {
        const { source, f } = node
        if (node.mode === 'tap' && source.kind === 'primitive') {
          const value = this.drawn(source)
          this.push(new ConstantFrame(value))
          return nodeOf(f(value), 'tap')
        }
        const chain = this.chains.of(node)
        const frame = new ChainFrame(chain, this.isFixed())
        this.push(frame)
        return chain.base.kind === 'pure' ? frame.start(this, chain.base.value) : chain.base
      }
      case 'gen': {
        if (this.stack.length > MAX_GENERATOR_DEPTH) throw tooDeep(this.operation, MAX_GENERATOR_DEPTH)
        const compiled = compiledBody(node)
        this.push(compiled ? CompiledFrame.start(compiled, this) : new GenFrame(node.body, undefined))
        this.value = undefined
        return undefined
      }
      case 'array':
      case 'iid':
        this.spend(node.count)
        if (node.kind === 'iid') {
          const source = this.simplify(node.source)
          if (isNumeric(source)) {
            this.value = this.numbers(node.count, source)
            return undefined
          }
        }
        this.push(new ArrayFrame(node, this.isFixed(), -1, undefined))
        return undefined
      case 'iterate':
        if (node.steps > this.budget) throw tooLong(this.operation, this.budget)
        this.push(new IterateFrame(node, 0))
        this.value = this.held(node.initial)
        return undefined
      case 'loop':
        this.push(new LoopFrame(node.step))
        return nodeOf(node.step(this.held(node.initial)), 'loop')
      case 'normalize':
      case 'truncate': {
        const next = this.perform(node)
        if (next === undefined) this.held(this.value)
        return next
      }
      case 'fail':
      case 'score':
      case 'observe':
      case 'mixture':
      case 'dependent':
      case 'symbolic':
      case 'concrete':
        return this.perform(node)
    }
  }

  private numbers(count: number, source: NodeOf<'primitive'>): ArrayVec<number> {
    const items = count < LEAST_TYPED_LENGTH ? new Array<number>(count) : new Float64Array(count)
    for (let i = 0; i < count; i++) items[i] = this.draw(source) as number
    return new ArrayVec(items)
  }
}

/** What stands inside any `symbolic` and `concrete`. */
export const unwrapped = (node: Node): Node => {
  let inner = node
  while (inner.kind === 'symbolic' || inner.kind === 'concrete') inner = inner.source
  return inner
}

const isNumeric = (node: Node): node is NodeOf<'primitive'> =>
  node.kind === 'primitive' &&
  (node.distribution.kind === 'continuous' || node.distribution.kind === 'integer')
