import type { Level } from '../../core/level.js'
import type { LazyVec } from './lazy-vec.js'

declare module '../../core/attempt.js' {
  interface Needs {
    /** The counts of `vec.matches` are read after the function that asked for them has returned. */
    readonly wholeMatches: object
  }
}

/** Each count that is asked by itself is one more fold of the vector. */
const MOST_ASKED_APART = 3

/**
 * The counts of `vec.matches`, as an array that asks only for as many as are read. A hundred draws have 190 million
 * patterns, but only a hundred greatest counts.
 */
export const matchesAsRead = (vector: LazyVec<unknown>): ReadonlyArray<number> => {
  const { pass } = vector.cell
  const level = pass.top as Level
  const { turn } = level
  const whole: number[] = []
  let greatest: ReadonlyArray<number> = []
  let isWhole = false
  const checkTurn = (): void => {
    if (level.turn !== turn) throw pass.need({ kind: 'wholeMatches' })
  }
  const complete = (): number[] => {
    if (isWhole) return whole
    checkTurn()
    for (const count of vector.ask({ kind: 'matches', count: Infinity }) as number[]) whole.push(count)
    isWhole = true
    return whole
  }
  const at = (index: number): number | undefined => {
    if (isWhole || index >= MOST_ASKED_APART) return complete()[index]
    if (index >= greatest.length) {
      checkTurn()
      greatest = vector.ask({ kind: 'matches', count: index + 1 }) as number[]
    }
    return greatest[index]
  }
  // The iterator of an array would ask for the length, which `const [most] = …` does not need.
  function* inTurn(): Generator<number> {
    for (let index = 0, count = at(0); count !== undefined; count = at(++index)) yield count
  }
  return new Proxy(whole, {
    get: (_, name) => {
      if (!isWhole && name === Symbol.iterator) return inTurn
      if (!isWhole && name === 'length') return (checkTurn(), vector.ask({ kind: 'distinct' }))
      const isIndex = typeof name === 'string' && /^(0|[1-9]\d*)$/.test(name)
      return isIndex ? at(Number(name)) : (Reflect.get(complete(), name) as unknown)
    },
    has: (_, name) => Reflect.has(complete(), name),
    ownKeys: () => Reflect.ownKeys(complete()),
    getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(complete(), name),
    set: (_, name, value) => Reflect.set(complete(), name, value),
    defineProperty: (_, name, descriptor) => Reflect.defineProperty(complete(), name, descriptor),
    deleteProperty: (_, name) => Reflect.deleteProperty(complete(), name),
    preventExtensions: () => Reflect.preventExtensions(complete())
  })
}
