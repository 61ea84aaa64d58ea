// A paused run as a value: equal runs have one key. What the run made is compared by its shape and its sharing,
// and all else by identity.
import { markOf, type Saved, whereIs } from '../../measure/compiled.js'
import { containerKind } from '../../measure/containers.js'
import { CONTENTS } from '../../measure/contents.js'
import { Measure } from '../../measure/measure.js'
import { Undecided, UndecidedArray } from '../../measure/undecided.js'
import { Unknown } from '../../measure/unknown.js'
import { ArrayVec, Vec } from '../../measure/vector.js'
import { Rational } from '../../numeric/rational.js'
import { Box, OuterVariable } from '../../lifting/boxes.js'
import { Cursor } from '../../lifting/cursor.js'
import { BorelSet } from '../../sets/borel.js'
import { constantKey, keyOfPrimitive } from './constant-keys.js'
import { KeyText, TAG, type Tag } from './key-text.js'
import type { Stack } from './run.js'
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

/** About what it takes to copy a state and write its key, beyond what a step of a few numbers takes. */
export const workOn = ({ key, owned }: State): number =>
  typeof key === 'number' ? 0 : 4 + 8 * owned.length + (key.length >> 2)

/** About how much memory a state holds, with the room that the garbage collector needs to move it. */
export const bytesIn = ({ key, owned }: State): number =>
  typeof key === 'number' ? 0 : 400 + 400 * owned.length + 16 * key.length

/** A run holds something that can be neither compared nor copied. */
export class Uncopyable extends Error {}

const NONE: ReadonlyArray<object> = []
/** Up to this many objects are searched in turn, which is quicker than making a map. */
export const FEW_OBJECTS = 16
const NUMBERED_FIELDS = 190
const PLACES = 64
/** By the count of locals: how many values each may have, so that the key is a small integer, or else an exact double. */
const basesFor = (bits: number): number[] =>
  Array.from({ length: 13 }, (_, count) => 2 ** Math.floor(bits / Math.max(1, count)))
const SMALL_BASES = /* @__PURE__ */ basesFor(24)
const LARGE_BASES = /* @__PURE__ */ basesFor(45)

const isUndecided = (value: object): boolean =>
  value instanceof Unknown ||
  value instanceof Undecided ||
  value instanceof UndecidedArray ||
  (value instanceof Vec && !(value instanceof ArrayVec))

/** The key of a lone generator whose locals are a few small whole numbers or booleans, which is the usual case. */
export const packed = (saved: Saved): number | undefined => {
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
  private readonly key: KeyText = new KeyText()
  private readonly fields: Map<string, number> = new Map()
  /** Whether only the objects are wanted, and no key. */
  private skipsPrimitives: boolean = false

  constructor(
    private readonly surroundings: Surroundings,
    private readonly root: object | undefined
  ) {}

  read(stack: Stack): State {
    const quick = stack && !stack.caller && stack.machine === this.root ? packed(stack.saved) : undefined
    if (quick !== undefined) return { stack, key: quick, owned: NONE, opaque: NONE }
    this.walk(stack, false)
    return { stack, key: this.key.toString(), owned: this.owned, opaque: this.opaque }
  }

  /** The objects that a run made. It throws, as `read` does, if they cannot be copied. */
  ownedBy(stack: Stack): ReadonlyArray<object> {
    this.walk(stack, true)
    return this.owned
  }

  /** Checks what is too slow to check at each step: that a copy of each object would behave as it does. */
  checkCopyable({ stack, owned }: Pick<State, 'stack' | 'owned'>): void {
    this.stack = stack
    let buffers: Set<unknown> | undefined
    for (const value of owned) {
      const prototype: unknown = Object.getPrototypeOf(value)
      const kind =
        prototype === Object.prototype
          ? 'record'
          : prototype === Array.prototype
            ? 'array'
            : containerKind(value)
      const isFixed = !Object.isExtensible(value)
      if (isFixed && !Object.isFrozen(value)) throw this.uncopyable('a sealed object')
      if (kind === 'record') {
        if (!hasPlainFields(value, isFixed))
          throw this.uncopyable('an object with a getter or a hidden field')
      } else if (kind === 'typed array') {
        const { buffer, byteLength } = value as Uint8Array
        if ((buffers ??= new Set()).has(buffer) || byteLength < buffer.byteLength)
          throw this.uncopyable('a view of a buffer that something else may use')
        buffers.add(buffer)
      } else if ((kind !== undefined || typeof value === 'function') && hasExtraField(value))
        throw this.uncopyable('an array, a set, a map or a function with fields of its own')
    }
  }

  private walk(stack: Stack, skipsPrimitives: boolean): void {
    const { key, written } = this
    const owned: object[] = (this.owned = [])
    this.opaque = []
    this.places = undefined
    if (written.length > 0) written.length = 0
    this.stack = stack
    this.skipsPrimitives = skipsPrimitives
    key.clear()
    for (let frame = stack; frame; frame = frame.caller) {
      const { machine, saved } = frame
      key.numbered(TAG.frame, machine === this.root ? -1 : this.surroundings.numberFor(machine))
      key.number(saved[0])
      const unordered = frame.code && machine.places[saved[0]].unordered
      for (let i = 1; i < saved.length; i++)
        if (unordered?.includes(i)) this.sorted(saved[i])
        else this.part(saved[i])
    }
    key.tag(TAG.end)
    // The loop also visits the objects that it adds.
    for (let i = 0; i < owned.length; i++) this.contents(owned[i])
    for (const value of written) owned.push(value)
    // A measure without a key could close over any of the run's objects, and would miss their copies.
    if (owned.length > 0 && this.opaque.some((value) => value instanceof Measure))
      throw this.uncopyable('a measure that may use its objects')
  }

  private part(value: unknown): void {
    const { key } = this
    if (typeof value === 'number') key.number(value)
    else if (typeof value === 'boolean') key.tag(value ? TAG.true : TAG.false)
    else if (typeof value === 'string') key.text(TAG.text, value)
    else if (isReference(value)) this.reference(value)
    else key.text(TAG.constant, keyOfPrimitive(value, this.surroundings))
  }

  private reference(value: object): void {
    const { key, owned, opaque } = this
    const place = this.places ? (this.places.get(value) ?? -1) : owned.indexOf(value)
    if (place >= 0) return key.numbered(TAG.ownAgain, place)
    const id = this.surroundings.idOf(value)
    if (id !== undefined) return key.numbered(TAG.surrounding, id)
    const prototype: unknown = Object.getPrototypeOf(value)
    if (prototype !== Array.prototype && prototype !== Object.prototype) {
      const isConstant = value instanceof Measure || value instanceof Rational || value instanceof BorelSet
      const constant = isConstant ? constantKey(value, this.surroundings) : undefined
      if (constant !== undefined) return key.text(TAG.constant, constant)
      if (isConstant || isUndecided(value))
        return key.numbered(
          TAG.opaque,
          opaque.includes(value) ? opaque.indexOf(value) : opaque.push(value) - 1
        )
    }
    if (owned.length === FEW_OBJECTS) this.places = new Map(owned.map((each, i) => [each, i]))
    this.places?.set(value, owned.length)
    owned.push(value)
    key.tag(TAG.own)
  }

  /** A set or a map that nothing else refers to, without its order. */
  private sorted(value: unknown): void {
    const prototype: unknown = isReference(value) && Object.getPrototypeOf(value)
    if (prototype !== Set.prototype && prototype !== Map.prototype) return this.part(value)
    const members: string[] = []
    for (const [name, item] of (value as Map<unknown, unknown>).entries()) {
      if (isReference(name) || isReference(item)) return this.part(value)
      const member = keyOfPrimitive(name, this.surroundings)
      members.push(
        prototype === Set.prototype ? member : `${member}:${keyOfPrimitive(item, this.surroundings)}`
      )
    }
    this.written.push(value as object)
    this.key.text(TAG.unordered, `${prototype === Set.prototype ? 's' : 'm'}${members.sort().join()}`)
  }

  private list(tag: Tag, parts: ArrayLike<unknown>): void {
    const { key, skipsPrimitives } = this
    key.tag(tag)
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i]
      if (skipsPrimitives && !isReference(part)) continue
      if (part === undefined && !(i in parts)) key.tag(TAG.hole)
      else this.part(part)
    }
    key.tag(TAG.end)
  }

  private contents(value: object): void {
    const { key, surroundings } = this
    const prototype: unknown = Object.getPrototypeOf(value)
    if (!Object.isExtensible(value)) key.tag(TAG.frozen)
    if (prototype === Array.prototype) return this.list(TAG.array, value as unknown[])
    if (prototype === Object.prototype) {
      key.tag(TAG.record)
      for (const name in value) {
        this.field(name)
        this.part((value as Record<string, unknown>)[name])
      }
      return key.tag(TAG.end)
    }
    if (value instanceof Box || (value instanceof OuterVariable && !value.write))
      return this.list(TAG.box, [value.value])
    if (value instanceof Cursor && value.isCopyable)
      return this.list(TAG.cursor, [value.source, value.view, value.position])
    if (value instanceof ArrayVec) return this.list(TAG.vector, [value.items])
    const mark = markOf(value)
    if (mark?.code.outer) {
      key.number(surroundings.numberFor(mark.constructor))
      key.number(surroundings.numberFor(mark.code))
      return this.list(TAG.closure, mark.captured)
    }
    const kind = typeof value === 'function' ? undefined : containerKind(value)
    if (kind === undefined) throw this.uncopyable(nameOf(value))
    key.number(surroundings.numberFor(prototype))
    this.list(TAG.container, CONTENTS[kind].read(value))
  }

  /** The first names that are met get numbers. A record that is used as a table may have any number of them. */
  private field(name: string): void {
    const { fields } = this
    let number = fields.get(name)
    if (number === undefined && fields.size < NUMBERED_FIELDS) fields.set(name, (number = fields.size))
    if (number === undefined) this.key.text(TAG.text, name)
    else this.key.number(number)
  }

  private uncopyable(what: string): Uncopyable {
    let frame = this.stack
    while (frame && !frame.code) frame = frame.caller
    const where = frame?.code ? `at ${whereIs(frame.code, frame.machine.places[frame.saved[0]].line)} ` : ''
    return new Uncopyable(`${where}it holds ${what}.`)
  }
}

const hasPlainFields = (record: object, isFrozen: boolean): boolean => {
  for (const name of Object.getOwnPropertyNames(record)) {
    const { enumerable, writable } = Object.getOwnPropertyDescriptor(record, name) as PropertyDescriptor
    // A getter is neither writable nor not.
    if (enumerable !== true || writable !== !isFrozen) return false
  }
  return Object.getOwnPropertySymbols(record).length === 0
}

/** Fields that are added come after an array's indexes. */
const hasExtraField = (value: object): boolean => {
  // This is much quicker than making a string of each index.
  if (Array.isArray(value) && !value.includes(undefined)) return Object.values(value).length > value.length
  const last = Object.keys(value).at(-1)
  return last !== undefined && !(Array.isArray(value) && /^\d+$/.test(last))
}
