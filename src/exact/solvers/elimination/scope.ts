import { GiryError } from '../../../errors/giry-error.js'
import { isObject } from '../../../measure/containers.js'
import { OutcomeKeys } from '../../../measure/outcome.js'
import type { Domains } from './factor.js'

/** Stands for a value that cannot be listed. It does no harm until a step reads it. */
export const OPAQUE: unique symbol = Symbol('opaque')

/** Step 0 is the program that the chain starts from. */
const BASE = 0

/**
 * The scope that a step sees. A field gets a value when it is first read, and `next` moves on to the next
 * combination of the fields that were read. Whatever would look at the scope as a whole is an obstacle.
 */
export class ScopeWatcher implements ProxyHandler<object> {
  /** The step that last bound each name. */
  readonly fields: Map<string | symbol, number> = new Map()
  /** Steps that were read and the numbers of their values, in turn. */
  readonly reads: number[] = []
  /** Why the present run cannot be tabulated. The step may have caught the error that said so. */
  obstacle: string | undefined
  /** For each step, the place of its present value among its live ones, or -1. */
  private readonly places: Int32Array
  private target: object | undefined

  constructor(
    private readonly domains: Domains,
    steps: number,
    private readonly onObject?: (value: object) => void
  ) {
    this.places = new Int32Array(steps).fill(-1)
  }

  /** Starts a run. Each has a scope of its own, since a pure function may cache by identity. */
  open(): unknown {
    this.obstacle = undefined
    return this.fields.size === 0 ? this.read(BASE) : new Proxy((this.target = {}), this)
  }

  /** Ends a run. Any later look at its scope is an obstacle. */
  close(): void {
    this.target = undefined
  }

  /** Moves to the next combination, and tells whether there was one. */
  next(): boolean {
    const { reads, places } = this
    while (reads.length > 0) {
      const step = reads[reads.length - 2]
      const live = this.domains.live[step]
      if (++places[step] < live.length) {
        reads[reads.length - 1] = live[places[step]]
        return true
      }
      places[step] = -1
      reads.pop()
      reads.pop()
    }
    return false
  }

  /** Whether a value is plain data, and so can hide neither a scope nor an undecided draw. */
  isPlain(value: unknown): boolean {
    if (typeof value !== 'object' || value === null) return typeof value !== 'function'
    const { obstacle, target } = this
    // A getter that reads the scope must not pass for data.
    this.close()
    const keys = new OutcomeKeys(false)
    try {
      keys.of(value)
      return !keys.sawReference && this.obstacle === obstacle
    } catch {
      return false
    } finally {
      this.obstacle = obstacle
      this.target = target
    }
  }

  /** Whether a thrown value is an error. A scope refuses even to be asked. */
  isError(thrown: unknown): thrown is Error {
    try {
      return thrown instanceof Error
    } catch {
      return false
    }
  }

  get(target: object, name: string | symbol): unknown {
    if (target !== this.target) this.escape()
    const step = this.fields.get(name)
    if (step !== undefined) return this.read(step)
    const base = this.baseWith(name)
    if (base !== undefined) return base[name]
    return name in target ? this.escape() : undefined
  }

  has(target: object, name: string | symbol): boolean {
    if (target !== this.target) this.escape()
    return this.fields.has(name) || this.baseWith(name) !== undefined || name in target
  }

  ownKeys(): never {
    return this.escape()
  }

  getOwnPropertyDescriptor(): never {
    return this.escape()
  }

  getPrototypeOf(): never {
    return this.escape()
  }

  setPrototypeOf(): never {
    return this.escape()
  }

  set(): never {
    return this.escape()
  }

  defineProperty(): never {
    return this.escape()
  }

  deleteProperty(): never {
    return this.escape()
  }

  preventExtensions(): never {
    return this.escape()
  }

  private baseWith(name: string | symbol): Record<string | symbol, unknown> | undefined {
    const base = Object(this.read(BASE)) as Record<string | symbol, unknown>
    return Object.prototype.propertyIsEnumerable.call(base, name) ? base : undefined
  }

  private read(step: number): unknown {
    const live = this.domains.live[step]
    if (this.places[step] < 0) {
      this.places[step] = 0
      this.reads.push(step, live[0])
    }
    const value = this.domains.values[step][live[this.places[step]]]
    if (isObject(value)) this.onObject?.(value)
    return value === OPAQUE ? this.refuse('reads a field that is not finite plain data') : value
  }

  private escape(): never {
    return this.refuse('uses its scope as a whole')
  }

  private refuse(obstacle: string): never {
    this.obstacle ??= obstacle
    throw new GiryError(
      'unsupported',
      `enumerate: a step ${obstacle}, so its variables cannot be eliminated.`
    )
  }
}
