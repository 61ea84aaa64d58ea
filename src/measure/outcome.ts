import { GiryError } from '../errors/giry-error.js'
import { Rational } from '../numeric/rational.js'
import { containerKind } from './containers.js'
import { CONTENTS } from './contents.js'
import { UndecidedArray } from './undecided.js'
import { ArrayVec } from './vector.js'

/** An outcome with more parts than this is taken to contain itself. */
const MAX_PARTS = 20_000_000
const CYCLE_CHECK_DEPTH = 64
const FLAT_PARTS = 16

/** Marks the end of a container on the work list. */
class End {
  constructor(
    readonly container: object,
    readonly start: number,
    /** How many parts in a row form one member, where members are unordered; otherwise 0. */
    readonly unordered: number,
    readonly label: string
  ) {}
}

/** Whether a value is a plain `{ … }` record. */
export const isRecord = (value: object): value is Record<string, unknown> => containerKind(value) === 'record'

/** A container's label, its parts, and how many parts form one member if their order is incidental. */
type Opened = readonly [label: string, parts: ArrayLike<unknown>, unordered: number]

const open = (value: object): Opened | undefined => {
  switch (containerKind(value)) {
    case 'array':
      return ['', value as unknown[], 0]
    case 'record':
      return ['r', CONTENTS.record.read(value), 2]
    case 'map':
      return ['m', CONTENTS.map.read(value), 2]
    case 'set':
      return ['s', CONTENTS.set.read(value), 1]
    case 'date':
      return ['d', CONTENTS.date.read(value), 0]
    case 'typed array':
      return [value.constructor.name, value as ArrayLike<unknown>, 0]
    case undefined:
      if (value instanceof ArrayVec) return ['v', value.items, 0]
      return value instanceof Rational ? ['q', [value.numerator, value.denominator], 0] : undefined
  }
}

/**
 * Gives outcomes texts that are equal just when the outcomes are equal by structure. What has no structure
 * goes by reference, so keys of different instances cannot be compared.
 *
 * A `final` key ignores the order of keys, the sign of zero, and which realm made a container. One for
 * mid-program does not, since the program can see them.
 */
export class OutcomeKeys {
  /** Whether the last key met something that goes by reference, and so may hide anything. */
  sawReference: boolean = false
  /** How many parts the last key visited. */
  parts: number = 0
  /** Told of each part that goes by reference. */
  onReference: ((part: unknown) => void) | undefined
  private references: Map<unknown, number> | undefined

  constructor(private readonly final: boolean) {}

  /** Past `limit` parts the outcome goes by reference, which is safe where merging is only a saving. */
  of(outcome: unknown, limit: number = Infinity): string {
    this.sawReference = false
    this.parts = 0
    const flat =
      typeof outcome === 'object' && outcome !== null && !this.final ? this.flat(outcome) : undefined
    if (flat !== undefined) return flat
    const texts: string[] = []
    const work: unknown[] = [outcome]
    let ancestors: Set<object> | undefined
    let depth = 0
    while (work.length > 0) {
      const value = work.pop()
      if (typeof value !== 'object' || value === null) texts.push(this.leaf(value))
      else if (value instanceof End) {
        if (depth-- > CYCLE_CHECK_DEPTH) ancestors?.delete(value.container)
        texts.push(`${value.label}[${this.join(texts.splice(value.start), value.unordered)}]`)
      } else {
        // A final key compares outcomes for good, so it needs every item.
        const opened = open(this.final && value instanceof UndecidedArray ? value.map((item) => item) : value)
        if (opened === undefined) {
          texts.push(this.reference(value))
          continue
        }
        const [label, parts, unordered] = opened
        this.parts += parts.length + 1
        if (this.parts > limit || ancestors?.has(value)) return this.reference(outcome)
        if (this.parts > MAX_PARTS) throw tooLarge()
        if (++depth > CYCLE_CHECK_DEPTH) (ancestors ??= new Set()).add(value)
        work.push(new End(value, texts.length, unordered, this.final ? label : label + this.origin(value)))
        for (let i = parts.length - 1; i >= 0; i--) work.push(parts[i])
      }
    }
    return texts[0]
  }

  /** A quick key for the most common state: a short array or record with nothing nested. */
  private flat(outcome: object): string | undefined {
    const prototype: unknown = Object.getPrototypeOf(outcome)
    const isArray = prototype === Array.prototype
    if (!isArray && !(prototype === Object.prototype && isRecord(outcome))) return undefined
    const parts = isArray ? (outcome as unknown[]) : Object.values(outcome)
    if (parts.length > FLAT_PARTS) return undefined
    const names = isArray ? undefined : Object.keys(outcome)
    let key = isArray ? '(' : '{'
    for (let i = 0; i < parts.length; i++) {
      const part: unknown = parts[i]
      if (typeof part === 'object' && part !== null) return undefined
      key += names ? `${names[i].length}"${names[i]}${this.leaf(part)},` : `${this.leaf(part)},`
    }
    this.parts = parts.length
    return key
  }

  private join(texts: string[], unordered: number): string {
    let members = texts
    if (this.final && unordered > 0) {
      if (unordered === 2)
        members = Array.from({ length: texts.length / 2 }, (_, i) => `${texts[2 * i]},${texts[2 * i + 1]}`)
      members.sort()
    }
    // Adding two long strings copies neither, which keeps a deeply nested list linear.
    return members.length <= 3 ? members.reduce((all, text) => all + text + ',', '') : members.join()
  }

  private leaf(value: unknown): string {
    switch (typeof value) {
      case 'number':
        return !this.final && Object.is(value, -0) ? '-0' : `${value}`
      case 'string':
        return `"${value.length}"${value}`
      case 'bigint':
        return `${value}n`
      case 'function':
      case 'symbol':
        return this.reference(value)
      default:
        return String(value)
    }
  }

  private reference(value: unknown): string {
    this.sawReference = true
    this.onReference?.(value)
    return this.numbered(value)
  }

  /** Tells containers apart by their prototypes, which differ between realms or may be missing. */
  private origin(container: object): string {
    const prototype: unknown = Object.getPrototypeOf(container)
    return prototype === Array.prototype || prototype === Object.prototype ? '' : this.numbered(prototype)
  }

  private numbered(value: unknown): string {
    const references = (this.references ??= new Map<unknown, number>())
    if (!references.has(value)) references.set(value, references.size)
    return `#${String(references.get(value))}`
  }
}

const tooLarge = (): GiryError =>
  new GiryError(
    'budget-exceeded',
    `An outcome has more than ${MAX_PARTS} parts, too many to compare. Return a summary of it with map.`
  )

/** Whether two outcomes would be one entry of a table. */
export const sameOutcome = (a: unknown, b: unknown): boolean => {
  if (a === b || Object.is(a, b)) return true
  if (typeof a !== 'object' || typeof b !== 'object') return false
  const keys = new OutcomeKeys(true)
  return keys.of(a) === keys.of(b)
}

/** A map whose keys are outcomes, compared by structure. `final` is as for `OutcomeKeys`. */
export class OutcomeMap<V> {
  private readonly simple: Map<unknown, V> = new Map()
  private structured: Map<string, V> | undefined
  private keys: OutcomeKeys | undefined

  constructor(private readonly final: boolean) {}

  get(outcome: unknown): V | undefined {
    return this.isSimple(outcome) ? this.simple.get(outcome) : this.structured?.get(this.key(outcome))
  }

  /** The value stored for `outcome`, which is `make()` if there was none. */
  obtain(outcome: unknown, make: () => V): V {
    const simple = this.isSimple(outcome)
    const map: Map<unknown, V> = simple ? this.simple : (this.structured ??= new Map<string, V>())
    const key = simple ? outcome : this.key(outcome)
    let value = map.get(key)
    if (value === undefined) map.set(key, (value = make()))
    return value
  }

  private isSimple(outcome: unknown): boolean {
    return typeof outcome === 'object' ? outcome === null : this.final || !Object.is(outcome, -0)
  }

  private key(outcome: unknown): string {
    return (this.keys ??= new OutcomeKeys(this.final)).of(outcome)
  }
}

/** Whether a value has nothing in it that goes by reference, and so can hide nothing. */
export const isPlainData = (value: unknown): boolean => {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function'
  const keys = new OutcomeKeys(false)
  keys.of(value)
  return !keys.sawReference
}
