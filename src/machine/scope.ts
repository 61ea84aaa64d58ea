import { INSPECT } from '../errors/show.js'
import { EMPTY_SCOPE } from '../measure/do.js'
import type { StepNode } from '../measure/node.js'

export type Scope = Record<string, unknown>

/** Adds a field. Plain assignment to `__proto__` would set the prototype instead. */
export const setField = (scope: Scope, name: string, value: unknown): void => {
  if (name === '__proto__')
    Object.defineProperty(scope, name, { value, writable: true, enumerable: true, configurable: true })
  else scope[name] = value
}

// V8 adds fields to the result of a spread many times more slowly than to the result of `assign`.
export const copyOf = (scope: unknown): Scope =>
  scope === EMPTY_SCOPE
    ? {}
    : Object.hasOwn(Object(scope) as Scope, '__proto__')
      ? { ...(scope as Scope) }
      : Object.assign({}, scope as Scope)

/** Whether this is what `structuredClone` throws. It cannot copy the proxy that stands for a long scope. */
export const isCloneFailure = (error: unknown): boolean =>
  error instanceof DOMException && error.name === 'DataCloneError'

/** A chain with more fields than this never copies its scope. */
const MAX_SHORT_FIELDS = 24

/** The names that a chain binds, in order, and the places at which it binds each. */
export class Layout {
  private readonly places: Map<string, number[]> = new Map()

  constructor(readonly names: ReadonlyArray<string>) {
    names.forEach((name, index) => {
      const places = this.places.get(name)
      if (places === undefined) this.places.set(name, [index + 1])
      else places.push(index + 1)
    })
  }

  /** The layout of a long chain. A short one needs none. */
  static of(steps: ReadonlyArray<StepNode>): Layout | undefined {
    const fields = steps.length > MAX_SHORT_FIELDS ? steps.filter(({ mode }) => mode !== 'tap') : []
    return fields.length > MAX_SHORT_FIELDS ? new Layout(fields.map(({ name }) => name)) : undefined
  }

  /** The last place of `name` among the first `size`, counted from 1; or 0. */
  placeOf(name: string, size: number): number {
    const places = this.places.get(name)
    if (places === undefined) return 0
    let low = 0
    for (let high = places.length; low < high;) {
      const middle = (low + high) >> 1
      if (places[middle] <= size) low = middle + 1
      else high = middle
    }
    return low === 0 ? 0 : places[low - 1]
  }
}

/**
 * The scope of a long chain, as an immutable stack: adding a field takes constant time, and particles share
 * their past. Skew-binary jumps (Myers, 1983) reach any earlier field in logarithmic time.
 */
export class LongScope {
  private readonly size: number
  private readonly jump: LongScope

  /** With no `previous`, `value` is the record that the chain started from. */
  constructor(
    private readonly layout: Layout,
    private readonly value: unknown,
    private readonly previous?: LongScope
  ) {
    this.size = previous === undefined ? 0 : previous.size + 1
    if (previous === undefined) this.jump = this
    else {
      const { jump } = previous
      this.jump = previous.size - jump.size === jump.size - jump.jump.size ? jump.jump : previous
    }
  }

  /** With the next field of the layout. */
  add(value: unknown): LongScope {
    return new LongScope(this.layout, value, this)
  }

  has(name: string | symbol): boolean {
    return this.placeOf(name) > 0 || Object.hasOwn(LongScope.at(this, 0) as Scope, name)
  }

  get(name: string | symbol): unknown {
    const place = this.placeOf(name)
    return place > 0 ? LongScope.at(this, place) : Reflect.get(LongScope.at(this, 0) as Scope, name)
  }

  toRecord(): Scope {
    const values = new Array<unknown>(this.size + 1)
    values[this.size] = this.value
    for (let cell = this.previous; cell !== undefined; cell = cell.previous) values[cell.size] = cell.value
    const record = { ...(values[0] as Scope) }
    for (let i = 0; i < this.size; i++) setField(record, this.layout.names[i], values[i + 1])
    return record
  }

  /** What a step is given: it reads like a plain record, and never changes. */
  view(): Scope {
    return new Proxy(this, VIEW) as unknown as Scope
  }

  /** Calls a step with a view, or with a plain record if it hands the view to `structuredClone`. */
  passTo<B>(f: (scope: unknown) => B): B {
    try {
      return f(this.view())
    } catch (error) {
      if (!isCloneFailure(error)) throw error
      return f(this.toRecord())
    }
  }

  /** `console.log` finds this on the target of a view, and calls it on the view. */
  [INSPECT](): unknown {
    return Object.fromEntries(Object.entries(this))
  }

  private placeOf(name: string | symbol): number {
    return typeof name === 'string' ? this.layout.placeOf(name, this.size) : 0
  }

  private static at(top: LongScope, place: number): unknown {
    let cell = top
    while (cell.size > place) cell = cell.jump.size >= place ? cell.jump : (cell.previous as LongScope)
    return cell.value
  }
}

const VIEW: ProxyHandler<LongScope> = {
  get: (scope, name) => scope.get(name),
  has: (scope, name) => scope.has(name) || name in Object.prototype,
  ownKeys: (scope) => Reflect.ownKeys(scope.toRecord()),
  getOwnPropertyDescriptor: (scope, name) =>
    scope.has(name)
      ? { value: scope.get(name), writable: true, enumerable: true, configurable: true }
      : undefined,
  getPrototypeOf: () => Object.prototype,
  set: () => false,
  defineProperty: () => false,
  deleteProperty: () => false,
  preventExtensions: () => false
}
