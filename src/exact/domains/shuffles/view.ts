// An array that draws each card of a shuffle when it is first read.
import { UndecidedArray } from '../../../measure/undecided.js'
import type { Deck } from './deck.js'
import type { Window } from './state.js'

/** These read every item, so it is known at once whether the budget has room for them. */
const READING_ALL: ReadonlySet<PropertyKey> = /* @__PURE__ */ new Set(
  'concat filter flat flatMap forEach join map reduce reduceRight toReversed toSorted toString with'.split(
    ' '
  )
)

const indexIn = (name: PropertyKey): number =>
  typeof name === 'string' && /^(0|[1-9]\d*)$/.test(name) ? Number(name) : Infinity

/** A position as `slice` and `splice` read one. */
const position = (given: unknown, length: number, otherwise: number): number => {
  const whole = given === undefined ? otherwise : Math.trunc(Number(given)) || 0
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length)
}

class View implements ProxyHandler<unknown[]> {
  constructor(
    private readonly deck: Deck,
    private readonly index: number
  ) {}

  private get window(): Window {
    return this.deck.windowOf(this.index)
  }

  private get length(): number {
    const [from, to] = this.window
    return to - from
  }

  get(_: unknown[], name: PropertyKey): unknown {
    const index = indexIn(name)
    if (index < Infinity) return index < this.length ? this.deck.cardAt(this.window[0] + index) : undefined
    if (READING_ALL.has(name) && !this.deck.canRead(this.window)) throw this.deck.refusal()
    switch (name) {
      case 'length':
        return this.length
      case 'slice':
        return (start?: unknown, end?: unknown) => this.slice(start, end)
      case 'shift':
        return () => this.splice(0, 1)[0]
      case 'pop':
        return () => this.splice(-1, 1)[0]
      case 'splice':
        return (...args: unknown[]) => this.splice(...args)
      default:
        return Reflect.get(Array.prototype, name)
    }
  }

  has(_: unknown[], name: PropertyKey): boolean {
    return indexIn(name) < this.length || name in Array.prototype
  }

  ownKeys(): string[] {
    return [...Array.from({ length: this.length }, (_, i) => String(i)), 'length']
  }

  getOwnPropertyDescriptor(target: unknown[], name: PropertyKey): PropertyDescriptor | undefined {
    const isItem = indexIn(name) < this.length
    if (!isItem && name !== 'length') return undefined
    return { value: this.get(target, name), writable: true, enumerable: isItem, configurable: isItem }
  }

  getPrototypeOf(): object {
    return UndecidedArray.prototype
  }

  // Any other change would have to be kept in the path's world too.
  readonly set = (): never => this.refuse()
  readonly defineProperty = this.set
  readonly deleteProperty = this.set
  readonly preventExtensions = this.set
  readonly setPrototypeOf = this.set

  private refuse(): never {
    throw this.deck.refusal()
  }

  /** The cards at some places: as a plain array if they are few enough, and otherwise as another such array. */
  private cardsIn(window: Window): unknown[] {
    const { deck } = this
    const [from, to] = window
    return deck.canRead(window)
      ? Array.from({ length: to - from }, (_, i) => deck.cardAt(from + i))
      : deck.addWindow(window, (index) => viewOf(deck, index))
  }

  private slice(start: unknown, end: unknown): unknown[] {
    const { length, window } = this
    const first = position(start, length, 0)
    return this.cardsIn([window[0] + first, window[0] + Math.max(first, position(end, length, length))])
  }

  /** Takes cards off either end. */
  private splice(...args: unknown[]): unknown[] {
    const [from, to] = this.window
    const first = from + position(args[0], to - from, 0)
    const count = args.length === 1 ? Infinity : Math.max(Math.trunc(Number(args[1])) || 0, 0)
    const last = Math.min(first + count, to)
    if (args.length > 2 || (first > from && last < to)) this.refuse()
    const taken = this.cardsIn([first, last])
    this.deck.narrow(this.index, first === from ? [last, to] : [from, first])
    return taken
  }
}

/** The array that shows one of a deck's windows. */
export const viewOf = (deck: Deck, index: number): unknown[] => new Proxy([], new View(deck, index))
