/** The built-in objects whose contents are all there is to them. */
export type ContainerKind = 'array' | 'record' | 'map' | 'set' | 'date' | 'typed array'

/** Whether this is `Object.prototype` of some realm. Jest, for one, runs tests in a realm of their own. */
const isRootPrototype = (prototype: object | null): boolean =>
  prototype !== null && Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, 'isPrototypeOf')

const kindByTag = (value: object): ContainerKind | undefined => {
  switch (Object.prototype.toString.call(value)) {
    case '[object Map]':
      return 'map'
    case '[object Set]':
      return 'set'
    case '[object Date]':
      return 'date'
    default:
      return undefined
  }
}

/** The kind of container that a value is, in any realm. An instance of a subclass is none. */
export const containerKind = (value: object): ContainerKind | undefined => {
  const prototype = Object.getPrototypeOf(value) as object | null
  if (Array.isArray(value)) return Array.isArray(prototype) ? 'array' : undefined
  if (prototype === Object.prototype || prototype === null || isRootPrototype(prototype))
    return Object.getOwnPropertySymbols(value).length === 0 ? 'record' : undefined
  if (ArrayBuffer.isView(value)) return 'length' in value ? 'typed array' : undefined
  return isRootPrototype(Object.getPrototypeOf(prototype) as object | null) ? kindByTag(value) : undefined
}

/** Whether a value is an object, and not a function or `null`. */
export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null
