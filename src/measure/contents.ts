import { Rational } from '../numeric/rational.js'
import { BorelSet } from '../sets/borel.js'
import { type ContainerKind, containerKind, isObject } from './containers.js'
import { Measure } from './measure.js'
import { Undecided, UndecidedArray } from './undecided.js'
import { Unknown } from './unknown.js'
import { ArrayVec, Vec } from './vector.js'

/** How to read, overwrite and make one sort of object that a program can change. */
export interface Contents<T extends object = object> {
  /** A new list of all that it holds. */
  read(target: T): unknown[]
  write(target: T, parts: ReadonlyArray<unknown>): void
  /** Another of its sort, for `write` to fill. */
  blank(target: T): T
}

type Fields = Record<string, unknown>
type TypedArray = Float64Array

const ARRAY: Contents<unknown[]> = {
  read: (array) => array.slice(),
  write: (array, parts) => {
    array.length = parts.length
    for (let i = 0; i < parts.length; i++) array[i] = parts[i]
  },
  blank: (array) => array.slice(0, 0)
}

/** A record or an instance, as its names and values in turn. Private fields are out of reach. */
const FIELDS: Contents<Fields> = {
  read: (fields) => {
    const parts: unknown[] = []
    for (const name of Object.keys(fields)) parts.push(name, fields[name])
    return parts
  },
  write: (fields, parts) => {
    const names = Object.keys(fields)
    const hasSameNames = 2 * names.length === parts.length && names.every((name, i) => name === parts[2 * i])
    if (!hasSameNames) for (const name of names) Reflect.deleteProperty(fields, name)
    for (let i = 0; i < parts.length; i += 2) {
      const [name, value] = [parts[i] as string, parts[i + 1]]
      // Assignment would call a setter, such as `__proto__`, where there is no field yet.
      if (hasSameNames || !(name in fields)) Reflect.set(fields, name, value)
      else
        Reflect.defineProperty(fields, name, { value, writable: true, enumerable: true, configurable: true })
    }
  },
  blank: (fields) => Object.create(Object.getPrototypeOf(fields) as object | null) as Fields
}

const MAP: Contents<Map<unknown, unknown>> = {
  read: (map) => [...map].flat(),
  write: (map, parts) => {
    map.clear()
    for (let i = 0; i < parts.length; i += 2) map.set(parts[i], parts[i + 1])
  },
  blank: () => new Map()
}

const SET: Contents<Set<unknown>> = {
  read: (set) => [...set],
  write: (set, parts) => {
    set.clear()
    for (const part of parts) set.add(part)
  },
  blank: () => new Set()
}

const DATE: Contents<Date> = {
  read: (date) => [date.getTime()],
  write: (date, [time]) => void date.setTime(time as number),
  blank: () => new Date(0)
}

const TYPED_ARRAY: Contents<TypedArray> = {
  read: (array) => Array.from(array),
  write: (array, parts) => array.set(parts as number[]),
  // `map` always copies, where a Buffer's `slice` does not.
  blank: (array) => array.map((x) => x)
}

/** The one way to open each kind of container. */
export const CONTENTS: Readonly<Record<ContainerKind, Contents>> = {
  array: ARRAY,
  record: FIELDS,
  map: MAP,
  set: SET,
  date: DATE,
  'typed array': TYPED_ARRAY
}

const isImmutable = (value: object): boolean =>
  value instanceof Measure ||
  value instanceof Unknown ||
  value instanceof Undecided ||
  value instanceof Rational ||
  value instanceof BorelSet ||
  (value instanceof Vec && !(value instanceof ArrayVec))

/** How to get at what a value holds. Nothing if no program can change it. */
export const contentsOf = (value: unknown): Contents | undefined => {
  if (!isObject(value)) return undefined
  if (Array.isArray(value)) return value instanceof UndecidedArray ? undefined : ARRAY
  if (Object.getPrototypeOf(value) === Object.prototype) return FIELDS
  const kind = containerKind(value)
  if (kind) return CONTENTS[kind]
  return isImmutable(value) ? undefined : FIELDS
}

/**
 * A deep copy that keeps sharing and cycles. It copies the objects that `isCopied` picks and that can be
 * reached through such objects, and refers to the others as they are.
 */
export const deepCopy = <A>(value: A, isCopied: (part: object) => boolean = () => true): A => {
  if (!isObject(value)) return value
  const copies = new Map<object, object>()
  const copyOf = (part: unknown): unknown => {
    const contents = contentsOf(part)
    if (contents === undefined || !isCopied(part as object)) return part
    let copy = copies.get(part as object)
    if (copy === undefined) copies.set(part as object, (copy = contents.blank(part as object)))
    return copy
  }
  const root = copyOf(value) as A
  // The loop also visits the entries that it adds.
  for (const [original, copy] of copies) {
    const contents = contentsOf(original) as Contents
    contents.write(copy, contents.read(original).map(copyOf))
  }
  return root
}

/** The elements of an array, a typed array or a listed `Vec`, without copying them. */
export const elementsOf = (value: object): ArrayLike<unknown> | undefined => {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return value as ArrayLike<unknown>
  return value instanceof ArrayVec ? value.items : undefined
}

/** A new array, record, `Map` or `Set` with `f` of each part. Nothing for any other object. */
export const mapParts = (value: object, f: (part: unknown) => unknown): object | undefined => {
  if (Array.isArray(value)) return value.map(f)
  const contents: Contents | undefined =
    value instanceof Map
      ? MAP
      : value instanceof Set
        ? SET
        : containerKind(value) === 'record'
          ? FIELDS
          : undefined
  if (!contents) return undefined
  const copy = contents.blank(value)
  contents.write(copy, contents.read(value).map(f))
  return copy
}
