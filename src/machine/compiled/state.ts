// A paused run as a value: equal runs have one key. What the run made is compared by its shape and its sharing,
// and all else by identity.
import { markOf, whereIs } from '../../measure/compiled.js'
import { containerKind } from '../../measure/containers.js'
import { CONTENTS } from '../../measure/contents.js'
import { Measure } from '../../measure/measure.js'
import { Undecided } from '../../measure/undecided.js'
import { Unknown } from '../../measure/unknown.js'
import { ArrayVec, Vec } from '../../measure/vector.js'
import { Rational } from '../../numeric/rational.js'
import { Box, OuterVariable } from '../../runtime/boxes.js'
import { Cursor } from '../../runtime/cursor.js'
import { BorelSet } from '../../sets/borel.js'
import { constantKey, keyOfPrimitive } from './constant-keys.js'
import type { Activation, Stack } from './run.js'
import { isReference, type Surroundings } from './surroundings.js'

export interface State {
  readonly stack: Stack
  /** It leaves out which the `opaque` values are, and says only where they stand. */
  readonly key: string | number
  /** The objects that the run made, and may change. */
  readonly owned: ReadonlyArray<object>
  /** Undecided values, and measures that have no key. */
  readonly opaque: ReadonlyArray<object>
}

/** A run holds something that can be neither compared nor copied. */
export class Uncopyable extends Error {}

const NONE: ReadonlyArray<object> = []
/** Up to this many objects are searched in turn, which is quicker than making a map. */
export const FEW_OBJECTS = 16
const PLACES = 64
/** By the count of locals: how many values each may have, so that the key is a small integer, or else an exact double. */
const basesFor = (bits: number): number[] =>
  Array.from({ length: 13 }, (_, count) => 2 ** Math.floor(bits / Math.max(1, count)))
const SMALL_BASES = /* @__PURE__ */ basesFor(24)
const LARGE_BASES = /* @__PURE__ */ basesFor(45)

const isUndecided = (value: object): boolean =>
  value instanceof Unknown ||
  value instanceof Undecided ||
  (value instanceof Vec && !(value instanceof ArrayVec))

/** The key of a lone generator whose locals are a few small whole numbers or booleans, which is the usual case. */
const packed = ({ saved }: Activation): number | undefined => {
  const count = saved.length - 1
  if (count >= SMALL_BASES.length || saved[0] >= PLACES) return undefined
  const smallBase = SMALL_BASES[count]
  const largeBase = LARGE_BASES[count]
  let small = 0
  let large = 0
  let greatest = 0
  for (let i = 1; i <= count; i++) {
    const value = saved[i]
    let digit: number
    if (typeof value === 'boolean') digit = value ? 1 : 0
    else if (typeof value === 'number' && (value | 0) === value && (value !== 0 || 1 / value > 0))
      digit = value < 0 ? 1 - 2 * value : 2 + 2 * value
    else return undefined
    small = small * smallBase + digit
    large = large * largeBase + digit
    if (digit > greatest) greatest = digit
  }
  if (greatest < smallBase) return (small * PLACES + saved[0]) | 0
  return greatest < largeBase ? large * PLACES + saved[0] + 0.5 : undefined
}

const nameOf = (value: object): string => {
  if (typeof value === 'function') return 'a function that is not compiled'
  if (value instanceof OuterVariable) return 'a function that changes a variable of the function that made it'
  if (value instanceof Cursor || 'next' in value) return 'an iterator, or a generator that is not followed'
  return `an instance of ${(value.constructor as { name?: string } | undefined)?.name ?? 'a class'}`
}

/** Reads the states of the runs of one generator. */
export class StateReader {
  private owned: object[] = []
  private opaque: object[] = []
  /** The run's objects whose contents are in the key already. */
  private readonly written: object[] = []
  private places: Map<object, number> | undefined = undefined
  private stack: Stack = undefined

  constructor(
    private readonly surroundings: Surroundings,
    private readonly root: object | undefined
  ) {}

  read(stack: Stack): State {
    const quick = stack && !stack.caller && stack.machine === this.root ? packed(stack) : undefined
    if (quick !== undefined) return { stack, key: quick, owned: NONE, opaque: NONE }
    const owned: object[] = (this.owned = [])
    const opaque: object[] = (this.opaque = [])
    this.places = undefined
    if (this.written.length > 0) this.written.length = 0
    this.stack = stack
    let key = ''
    for (let frame = stack; frame; frame = frame.caller) {
      const { machine, saved } = frame
      key += machine === this.root ? `@${saved[0]}` : `@${saved[0]}.${this.surroundings.numberFor(machine)}`
      const unordered = frame.code && machine.places[saved[0]].unordered
      for (let i = 1; i < saved.length; i++)
        key += `,${unordered?.includes(i) ? this.sorted(saved[i]) : this.part(saved[i])}`
    }
    // The loop also visits the objects that it adds.
    for (let i = 0; i < owned.length; i++) key += this.contents(owned[i])
    for (const value of this.written) owned.push(value)
    // A measure without a key could close over any of the run's objects, and would miss their copies.
    if (owned.length > 0 && opaque.some((value) => value instanceof Measure))
      throw this.uncopyable('a measure that may use its objects')
    return { stack, key, owned, opaque }
  }

  /** Checks what is too slow to check at each step: that a copy of each object would behave as it does. */
  vet({ stack, owned }: State): void {
    this.stack = stack
    let buffers: Set<unknown> | undefined
    for (const value of owned) {
      const kind = containerKind(value)
      if (Object.getPrototypeOf(value) === Object.prototype || kind === 'record') {
        if (!Reflect.ownKeys(value).every((name) => isPlainField(value, name)))
          throw this.uncopyable('an object with a getter or a hidden field')
      } else if (kind === 'typed array') {
        const { buffer } = value as Uint8Array
        if ((buffers ??= new Set()).has(buffer)) throw this.uncopyable('two views of one buffer')
        buffers.add(buffer)
      } else if ((kind !== undefined || typeof value === 'function') && hasExtraField(value))
        throw this.uncopyable('an array, a set, a map or a function with fields of its own')
    }
  }

  private part(value: unknown): string {
    if (typeof value === 'number' && value !== 0) return `${value}`
    if (!isReference(value)) return keyOfPrimitive(value, this.surroundings)
    const { owned } = this
    const place = this.places ? (this.places.get(value) ?? -1) : owned.indexOf(value)
    if (place >= 0) return `^${place}`
    const id = this.surroundings.idOf(value)
    if (id !== undefined) return `#${id}`
    if (!Array.isArray(value)) {
      const isConstant = value instanceof Measure || value instanceof Rational || value instanceof BorelSet
      const key = isConstant ? constantKey(value, this.surroundings) : undefined
      if (key !== undefined) return key
      if (isConstant || isUndecided(value))
        return `?${this.opaque.includes(value) ? this.opaque.indexOf(value) : this.opaque.push(value) - 1}`
    }
    if (owned.length === FEW_OBJECTS) this.places = new Map(owned.map((each, i) => [each, i]))
    this.places?.set(value, owned.length)
    owned.push(value)
    return '*'
  }

  /** A set or a map that nothing else refers to, without its order. */
  private sorted(value: unknown): string {
    const prototype: unknown = isReference(value) && Object.getPrototypeOf(value)
    if (prototype !== Set.prototype && prototype !== Map.prototype) return this.part(value)
    const members: string[] = []
    for (const [name, item] of (value as Map<unknown, unknown>).entries()) {
      if (isReference(name) || isReference(item)) return this.part(value)
      members.push(prototype === Set.prototype ? this.part(name) : `${this.part(name)}:${this.part(item)}`)
    }
    this.written.push(value as object)
    return `<${members.sort().join()}>`
  }

  private list(label: string, parts: ArrayLike<unknown>): string {
    let key = label
    for (let i = 0; i < parts.length; i++)
      key += parts[i] === undefined && !(i in parts) ? '_,' : `${this.part(parts[i])},`
    return `${key};`
  }

  private contents(value: object): string {
    const prototype: unknown = Object.getPrototypeOf(value)
    if (prototype === Array.prototype) return this.list('[', value as unknown[])
    if (prototype === Object.prototype) {
      let key = '{'
      for (const name in value)
        key += `${name.length}"${name}${this.part((value as Record<string, unknown>)[name])},`
      return `${key};`
    }
    if (value instanceof Box || (value instanceof OuterVariable && !value.write))
      return this.list('B', [value.value])
    if (value instanceof Cursor && value.isCopyable)
      return this.list('C', [value.source, value.view, value.position])
    if (value instanceof ArrayVec) return this.list('V', [value.items])
    const mark = markOf(value)
    if (mark?.code.outer)
      return this.list(
        `F${this.surroundings.numberFor(mark.constructor)}.${this.surroundings.numberFor(mark.code)}`,
        mark.captured
      )
    const kind = typeof value === 'function' ? undefined : containerKind(value)
    if (kind === undefined) throw this.uncopyable(nameOf(value))
    return this.list(`${this.surroundings.numberFor(prototype)}<`, CONTENTS[kind].read(value))
  }

  private uncopyable(what: string): Uncopyable {
    let frame = this.stack
    while (frame && !frame.code) frame = frame.caller
    const where = frame?.code ? `at ${whereIs(frame.code, frame.machine.places[frame.saved[0]].line)} ` : ''
    return new Uncopyable(`${where}it holds ${what}.`)
  }
}

const isPlainField = (record: object, name: PropertyKey): boolean => {
  const field = Object.getOwnPropertyDescriptor(record, name) as PropertyDescriptor
  return typeof name === 'string' && 'value' in field && field.enumerable === true
}

/** Fields that are added come after an array's indexes. */
const hasExtraField = (value: object): boolean => {
  const last = Object.keys(value).at(-1)
  return last !== undefined && !(Array.isArray(value) && /^\d+$/.test(last))
}
