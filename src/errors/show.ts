const MAX_ITEMS = 12
const MAX_DEPTH = 3
const MAX_TEXT = 200

/** The hook through which `console.log` asks an object how to print it. */
export const INSPECT: unique symbol = Symbol.for('nodejs.util.inspect.custom')

/** Writes control and text-direction characters as escapes, so that text stays text in a terminal. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  )

const list = <A>(items: ReadonlyArray<A>, showItem: (item: A) => string): string =>
  [...items.slice(0, MAX_ITEMS).map(showItem), ...(items.length > MAX_ITEMS ? ['…'] : [])].join(', ')

const showObject = (value: object, depth: number): string => {
  const inner = (item: unknown): string => showAt(item, depth + 1)
  if (INSPECT in value) return String((value as { [INSPECT]: () => unknown })[INSPECT]())
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString()
  if (depth >= MAX_DEPTH) return '…'
  if (Array.isArray(value)) return `[${list(value, inner)}]`
  if (value instanceof Set) return `Set {${list([...value], inner)}}`
  if (value instanceof Map) return `Map {${list([...value], ([k, v]) => `${inner(k)} => ${inner(v)}`)}}`
  if (ArrayBuffer.isView(value)) return `[${list(Object.values(value), inner)}]`
  return `{${list(Object.entries(value), ([key, item]) => `${printable(key)}: ${inner(item)}`)}}`
}

const showAt = (value: unknown, depth: number): string => {
  if (typeof value === 'string')
    return `'${printable(value.length > MAX_TEXT ? `${value.slice(0, MAX_TEXT)}…` : value)}'`
  if (typeof value === 'function') return 'a function'
  if (typeof value === 'bigint') return `${value}n`
  return typeof value === 'object' && value !== null ? showObject(value, depth) : printable(String(value))
}

/** A short form of any value, safe to put in a message or a label. */
export const show = (value: unknown): string => showAt(value, 0)

/** A result that prints as some text, and is otherwise the plain data that it was. */
export const printingAs = <A extends object>(data: A, textOf: (data: A) => string): A => {
  const print = { value: (): string => textOf(data) }
  return Object.defineProperties(data, { toString: print, [INSPECT]: print })
}
