import { isObject } from '../../measure/containers.js'
import { deepCopy } from '../../measure/contents.js'
import type { Distribution } from '../../measure/distribution.js'
import { chainOf, type Node, type NodeOf } from '../../measure/node.js'
import { isStable } from '../../measure/stable.js'
import { Unknown } from '../../measure/unknown.js'
import type { Vec } from '../../measure/vector.js'
import { type BorelSet, has } from '../../sets/borel.js'
import { type Body, type Caller, type Compound, DIRECT, unfold } from '../unfold.js'
import type { Dice } from './dice.js'
import type { TrialLog } from './trial-log.js'
import { InterceptedVec, RepeatedVec } from './trial-vec.js'

export interface TrialLimits {
  /** The nodes that it may run. */
  readonly steps: number
  /** How many steps of an `iterate`, or items of an array, it runs. */
  readonly repeats: number
}

/** Stands for the outcome of a run that failed a condition, or was cut short. */
export const STOPPED: unique symbol = Symbol('stopped')

const MAX_DEPTH = 300
const STEPS_PER_REPEAT = 6
const LONGEST_LISTED_VECTOR = 8
/** A draw with more parameters or members than this would cost more than the rest of the run. */
const MAX_DRAW_SIZE = 50_000
const LONGEST_PADDED_ARRAY = 2000

const sizeOf = (distribution: Distribution): number =>
  distribution.kind === 'vector'
    ? distribution.length ** 2
    : (distribution.kind === 'finite' && distribution.listed?.length) || 1

/** One run of a program along one path, as JavaScript itself would run it. It writes what it meets in a log. */
export class Trial implements Caller {
  stepsLeft: number

  /** With `isCopied`, functions are given copies of the objects that it picks. */
  constructor(
    readonly dice: Dice,
    readonly log: TrialLog,
    protected readonly limits: TrialLimits,
    protected readonly isCopied?: (part: object) => boolean
  ) {
    this.stepsLeft = limits.steps
  }

  /** Runs a whole program. An error ends the run: the real interpreter will report it. */
  runWhole(node: Node): unknown {
    try {
      const outcome = this.run(node, 0)
      this.log.isFinished = outcome !== STOPPED
      if (this.log.isFinished) this.log.note(outcome, true)
      else this.log.wasRejected = this.stepsLeft > 0
      return outcome
    } catch {
      this.log.note('an error', false)
      this.log.wasRejected = true
      return STOPPED
    }
  }

  handOut(value: unknown): unknown {
    return this.isCopied ? deepCopy(value, this.isCopied) : value
  }

  call<I>(f: (input: I, index: number) => unknown, input: I, index?: number): unknown {
    // The user vouches for a stable step, and a chain of them is long to run.
    if (isStable(f)) this.stepsLeft = 0
    return this.log.returned(f, DIRECT.call(f, input, index))
  }

  start(body: () => Body): Body {
    this.log.metGenerator = true
    const running = this.startGenerator(body)
    return {
      next: (outcome) => {
        const next = running.next(outcome)
        this.log.returned(body, next.value)
        return next
      }
    }
  }

  vector(items: ReadonlyArray<unknown>): Vec<unknown> {
    return this.present(DIRECT.vector(items))
  }

  protected startGenerator(body: () => Body): Body {
    const running = body()
    return { next: (outcome) => running.next(this.handOut(outcome)) }
  }

  /** The vector that the program is given. */
  protected present(vector: Vec<unknown>): Vec<unknown> {
    return new InterceptedVec(vector, (answer) => this.handOut(this.log.saved(answer)))
  }

  protected draw(distribution: Distribution): unknown {
    return this.dice.draw(distribution)
  }

  protected compound(node: Compound, depth: number): unknown {
    const parts = unfold(node, this)
    let next = parts.next()
    while (next.done !== true) {
      const outcome = this.run(next.value, depth + 1)
      if (outcome === STOPPED) return STOPPED
      next = parts.next(outcome)
    }
    return next.value
  }

  protected run(node: Node, depth: number): unknown {
    if (--this.stepsLeft < 0 || depth > MAX_DEPTH) {
      this.dice.paths = Infinity
      return STOPPED
    }
    switch (node.kind) {
      case 'pure':
        return this.log.passing(node.value)
      case 'primitive':
        return this.primitive(node.distribution)
      case 'mixture':
        return this.mixture(node, depth)
      case 'observe':
        return this.observe(node)
      case 'score':
        this.log.note(node.logWeight, true)
        return undefined
      case 'fail':
      case 'dependent':
        this.log.note('a failed condition', true)
        return STOPPED
      case 'truncate':
        return this.within(node.set, this.run(node.source, depth + 1))
      case 'normalize':
      case 'symbolic':
      case 'concrete':
        return this.run(node.source, depth + 1)
      case 'iid':
        return node.count > LONGEST_LISTED_VECTOR ? this.longVector(node, depth) : this.compound(node, depth)
      case 'loop':
        this.dice.paths = Infinity
        this.log.saved(node.initial)
        return this.briefly(node, depth)
      case 'step':
        return chainOf(node).steps.length > this.limits.repeats * STEPS_PER_REPEAT
          ? this.briefly(node, depth)
          : this.compound(node, depth)
      case 'iterate':
        this.log.saved(node.initial)
        return this.compound({ ...node, steps: this.shortened(node.steps) }, depth)
      case 'array':
        return this.log.saved(this.array(node, depth))
      case 'map':
      case 'flatMap':
      case 'gen':
        return this.compound(node, depth)
    }
  }

  /** How many of `count` like steps are run. Skipping the rest lets the run reach the end of the program. */
  private shortened(count: number): number {
    if (count > this.limits.repeats) this.dice.paths = Infinity
    return Math.min(count, this.limits.repeats)
  }

  private array(node: NodeOf<'array'>, depth: number): unknown {
    const items = this.compound({ ...node, count: this.shortened(node.count) }, depth)
    if (!Array.isArray(items) || node.count > LONGEST_PADDED_ARRAY) return STOPPED
    return Array.from({ length: node.count }, (_, i): unknown =>
      i < items.length ? items[i] : deepCopy(items.at(-1))
    )
  }

  /** Runs a node whose steps cannot be skipped, and ends the whole run if it is long. */
  private briefly(node: Compound, depth: number): unknown {
    const reserve = Math.max(0, this.stepsLeft - this.limits.repeats * STEPS_PER_REPEAT)
    this.stepsLeft -= reserve
    const outcome = this.compound(node, depth)
    if (this.stepsLeft > 0) this.stepsLeft += reserve
    return outcome
  }

  private primitive(distribution: Distribution): unknown {
    const size = sizeOf(distribution)
    this.stepsLeft -= size >> 4
    if (size > MAX_DRAW_SIZE) {
      this.dice.paths = Infinity
      return STOPPED
    }
    const listed = distribution.kind === 'finite' ? distribution.listed : undefined
    if (listed?.some(isObject)) this.log.lists.add(listed)
    // Listed values matter only through what the program does with them.
    this.log.note(distribution.params.some(isObject) ? size : distribution.params, true)
    return this.log.passing(this.draw(distribution))
  }

  private mixture({ components, weights }: NodeOf<'mixture'>, depth: number): unknown {
    this.log.note(weights, true)
    const index = this.dice.below(components.length)
    const weight = weights[index]
    if (weight instanceof Unknown || (typeof weight === 'number' ? weight : weight.toNumber()) === 0)
      return STOPPED
    return this.run(components[index], depth + 1)
  }

  private observe({ source, values }: NodeOf<'observe'>): unknown {
    this.log.note(values, true)
    const isDiscrete = source.kind === 'primitive' && ['finite', 'integer'].includes(source.distribution.kind)
    this.log.observed.all += values.length
    if (!isDiscrete) this.log.observed.continuous += values.length
    if (source.kind !== 'primitive') return undefined
    this.log.note(source.distribution.params, true)
    const isImpossible = values.length > 0 && source.distribution.logDensity(values[0] as never) === -Infinity
    return isImpossible ? STOPPED : undefined
  }

  private within(set: BorelSet, outcome: unknown): unknown {
    return typeof outcome === 'number' && has(set, outcome) ? outcome : STOPPED
  }

  private longVector({ count, source }: NodeOf<'iid'>, depth: number): unknown {
    this.dice.paths = Infinity
    const item = this.run(source, depth + 1)
    return item === STOPPED ? STOPPED : this.present(new RepeatedVec(count, item))
  }
}
