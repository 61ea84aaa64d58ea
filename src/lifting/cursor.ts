/** What a loop takes from a collection: the result of `entries()`, of `keys()` or of `values()`, or its own items. */
export type View = 'entries' | 'keys' | 'values' | undefined

type Collection = Set<unknown> | Map<unknown, unknown>

const prototypeOf = (value: unknown): unknown =>
  typeof value === 'object' && value !== null ? Object.getPrototypeOf(value) : undefined

const isList = (value: unknown): value is ArrayLike<unknown> =>
  prototypeOf(value) === Array.prototype || (ArrayBuffer.isView(value) && 'length' in value)

const isCollection = (value: unknown): value is Collection =>
  prototypeOf(value) === Set.prototype || prototypeOf(value) === Map.prototype

const iteratorOver = (source: unknown, view: View): Iterator<unknown> => {
  const iterable = (view ? (source as Collection)[view]() : source) as Partial<Iterable<unknown>> | undefined
  const start = iterable?.[Symbol.iterator]
  if (typeof start !== 'function') throw new TypeError(`${typeof iterable} is not iterable`)
  return start.call(iterable)
}

/** How far a `for…of` has come. Unlike an iterator, one over an array, a set or a map can be compared and copied. */
export class Cursor {
  item: unknown = undefined
  private iterator: Iterator<unknown> | undefined = undefined

  constructor(
    public source: unknown,
    readonly view: View,
    private index: number = 0
  ) {}

  get isCopyable(): boolean {
    return isList(this.source) || isCollection(this.source)
  }

  /** How many of the source's present items it has passed. Only a copyable cursor knows. */
  get position(): number {
    const { iterator } = this
    if (!iterator) return this.index
    // Items may have been deleted on the way, so those that are left are counted.
    this.index = (this.source as Collection).size
    while (iterator.next().done !== true) this.index--
    this.iterator = undefined
    this.attach()
    return this.index
  }

  /** Finds its place in a set or a map again, which it must do before that can change. */
  attach(): void {
    if (this.iterator || isList(this.source)) return
    this.iterator = iteratorOver(this.source, this.view)
    for (let i = 0; i < this.index; i++) this.iterator.next()
  }

  /** Moves to the next `item`, if there is one. */
  advance(): boolean {
    const { source, view } = this
    if (!this.iterator && isList(source)) {
      if (this.index >= source.length) return false
      const index = this.index++
      this.item = view === 'keys' ? index : view === 'entries' ? [index, source[index]] : source[index]
      return true
    }
    this.attach()
    const next = (this.iterator as Iterator<unknown>).next()
    this.item = next.value
    return next.done !== true
  }

  /** Told that the loop ends early. */
  close(): void {
    this.iterator?.return?.()
  }
}
