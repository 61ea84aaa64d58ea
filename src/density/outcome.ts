import { setField } from '../machine/scope.js'
import { Variable } from './graph/arithmetic.js'

/** Larger or deeper outcomes are left to the program, which may share their parts between draws. */
const MAX_PARTS = 200_000
const MAX_NESTING = 8

/** Makes an outcome from the values of a graph's nodes. */
export type Builder = (values: Float64Array) => unknown

/**
 * A builder for outcomes shaped like this recorded one, if it holds only arrays, records and plain values, and nothing
 * that is `sealed`. The nodes that it reads are added to `needs`.
 */
export const builderOf = (
  outcome: unknown,
  sealed: ReadonlySet<unknown>,
  needs: Set<number>
): Builder | undefined => {
  const seen = new Set<object>()
  let parts = 0
  let variables = 0
  const all = (members: ReadonlyArray<unknown>, depth: number): Builder[] | undefined => {
    if ((parts += members.length) > MAX_PARTS || depth > MAX_NESTING) return undefined
    const before = variables
    const builders = members.map((member) => one(member, depth + 1))
    // An object with no draw in it may be the user's own, and a copy of that would not be `===` to it.
    if (variables === before) return undefined
    return builders.every((builder) => builder !== undefined) ? builders : undefined
  }
  const one = (value: unknown, depth: number): Builder | undefined => {
    if (value instanceof Variable) {
      variables++
      const { node, scale, shift } = value
      needs.add(node)
      return (values) => shift + scale * values[node]
    }
    if (typeof value === 'function' || typeof value === 'symbol' || sealed.has(value)) return undefined
    if (typeof value !== 'object' || value === null) return () => value
    // A part that occurs twice must stay one object.
    if (seen.has(value)) return undefined
    seen.add(value)
    const prototype: unknown = Object.getPrototypeOf(value)
    if (prototype === Array.prototype) {
      const items = all(value as unknown[], depth)
      return items && ((values) => items.map((item) => item(values)))
    }
    const names = Object.keys(value)
    const isData = (name: string | symbol): boolean =>
      typeof name === 'string' && Object.getOwnPropertyDescriptor(value, name)?.writable === true
    const plain = prototype === Object.prototype && Reflect.ownKeys(value).every(isData)
    const fields = plain ? all(Object.values(value), depth) : undefined
    return (
      fields &&
      ((values) => {
        const record = {}
        for (let i = 0; i < names.length; i++) setField(record, names[i], fields[i](values))
        return record
      })
    )
  }
  return one(outcome, 0)
}
