import * as t from 'io-ts'
import { attempt } from '../errors/giry-error.js'
import { nearest } from '../errors/nearest.js'
import { show } from '../errors/show.js'
import type { Scalar } from '../index.js'
import { at, fail, list, pathOf, type Reader } from './decoding.js'
import { fractionOf, isFraction } from './numbers.js'

/** A function that a specification may call: a reader for each named argument, and what to do with them. */
export interface Callable<A> {
  readonly parameters: ReadonlyArray<readonly [name: string, read: Reader<unknown>]>
  readonly build: (...values: never[]) => A
}

/** A parameter whose name ends in '?' may be left out. */
export const callable = <P extends unknown[], A>(
  build: (...values: P) => A,
  names: string,
  ...readers: NoInfer<{ [K in keyof P]-?: Reader<P[K]> }>
): Callable<A> => ({
  parameters: readers.map((read, i) => [names.split(', ')[i], read]),
  build: build as unknown as Callable<A>['build']
})

export const mapped =
  <A, B>(read: Reader<A>, f: (a: A) => B): Reader<B> =>
  (value, context) => {
    const result = read(value, context)
    return result._tag === 'Left' ? result : t.success(f(result.right))
  }

export const scalar: Reader<Scalar> = (value, context) => {
  if (typeof value === 'number' && Number.isFinite(value)) return t.success(value)
  if (isFraction(value) && value.includes('/')) return t.success(fractionOf(value))
  return fail(value, context, 'a finite number, or a fraction such as "1/3"')
}

export const number: Reader<number> = (value, context) =>
  mapped(scalar, (x) => (typeof x === 'number' ? x : x.toNumber()))(value, context)

/** A list of pairs of something and its weight. */
export const weighted = <A>(read: Reader<A>, what: string): Reader<ReadonlyArray<readonly [A, Scalar]>> =>
  list((value, context) => {
    if (!Array.isArray(value) || value.length !== 2) return fail(value, context, `a pair [${what}, weight]`)
    const first = read(value[0], at(context, 0))
    if (first._tag === 'Left') return first
    return mapped(scalar, (weight) => [first.right, weight] as const)(value[1], at(context, 1))
  }, `an array of pairs [${what}, weight]`)

/** Reads `[name, ...arguments]` as a call of one of some functions. */
export const call = <A>(functions: Record<string, Callable<A>>, what: string, example: string): Reader<A> => {
  const names = Object.keys(functions)
  return (value, context) => {
    if (!Array.isArray(value) || typeof value[0] !== 'string')
      return fail(value, context, `${what}, such as ${example}`)
    const [name, ...given] = value as [string, ...unknown[]]
    if (!names.includes(name)) {
      const guess = nearest(name, names)
      const remedy = guess === undefined ? `Use one of ${names.join(', ')}` : `The nearest is ${show(guess)}`
      return fail(name, at(context, 0), `the name of ${what}. ${remedy}`)
    }
    const { parameters, build } = functions[name]
    const required = parameters.filter(([parameter]) => !parameter.endsWith('?'))
    if (given.length < required.length || given.length > parameters.length)
      return fail(value, context, `the arguments of ${name}(${parameters.map(([key]) => key).join(', ')})`)
    const values: unknown[] = []
    for (const [i, argument] of given.entries()) {
      const result = parameters[i][1](argument, at(context, i + 1))
      if (result._tag === 'Left') return result
      values.push(result.right)
    }
    const built = attempt(() => build(...(values as never[])))
    if (built._tag === 'Right') return built
    return t.failure(value, context, `at ${pathOf(context)}, ${built.left.message.replace(/\.$/, '')}`)
  }
}
