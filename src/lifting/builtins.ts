// The standard functions that may be given undecided values, and what each needs to stay right.
import { isObject } from '../measure/containers.js'
import * as R from '../measure/real.js'
import { Unknown } from '../measure/unknown.js'
import { mathVersions } from './math.js'

/** What a standard function needs from the twin that calls it. */
export interface Caller {
  /** A function that may be given undecided values, and does what `f` does. */
  follow(f: unknown): unknown
  apply(f: unknown, receiver: unknown, args: ReadonlyArray<unknown>): unknown
  /** Calls a function as it was written, which gives up if it could reach an undecided value. */
  applyPlainly(f: unknown, receiver: unknown, args: ReadonlyArray<unknown>): unknown
  /** Told before a value is put in an object. */
  storing(target: unknown, value: unknown): void
  truth(value: unknown): unknown
}

type Native = (this: unknown, ...args: unknown[]) => unknown
export type Builtin = (
  caller: Caller,
  native: Native,
  receiver: unknown,
  args: ReadonlyArray<unknown>
) => unknown

const isReal = (value: unknown): boolean => value instanceof Unknown

/** It moves values about without looking at them. An undecided index makes it throw. */
const moving: Builtin = (_, native, receiver, args) => Reflect.apply(native, receiver, args)

/** It would list the fields of a Real, or compare one by identity. What is inside its arguments it only moves. */
const shallow: Builtin = (caller, native, receiver, args) =>
  args.some(isReal) ? caller.applyPlainly(native, receiver, args) : Reflect.apply(native, receiver, args)

const storing: Builtin = (caller, native, receiver, args) => {
  for (const value of args) caller.storing(receiver, value)
  return Reflect.apply(native, receiver, args)
}

const keyed: Builtin = (caller, native, receiver, args) =>
  isReal(args[0]) ? caller.applyPlainly(native, receiver, args) : storing(caller, native, receiver, args)

/** Its argument at `place` is a callback, whose results go through `then`. */
const calling =
  (place: number, then?: (caller: Caller, result: unknown) => unknown): Builtin =>
  (caller, native, receiver, args) => {
    if (typeof args[place] !== 'function')
      return then ? caller.applyPlainly(native, receiver, args) : shallow(caller, native, receiver, args)
    const followed = caller.follow(args[place]) as Native
    const callback = then ? (...given: unknown[]): unknown => then(caller, followed(...given)) : followed
    // A `this` for the callback could be kept by plain code.
    if (then && args.length > 1) return caller.applyPlainly(native, receiver, args)
    return Reflect.apply(native, receiver, args.with(place, callback))
  }

const order = (_: Caller, difference: unknown): unknown => {
  if (!(difference instanceof Unknown)) return difference
  return R.lt(difference, 0) ? -1 : Number(R.gt(difference, 0))
}

/** It compares the items of its receiver by identity, which is right unless one is a Real. */
const searching: Builtin = (caller, native, receiver, args) =>
  Array.prototype.some.call(receiver, isReal)
    ? caller.applyPlainly(native, receiver, args)
    : shallow(caller, native, receiver, args)

const assigning: Builtin = (caller, native, receiver, args) => {
  for (const source of args.slice(1)) caller.storing(args[0], source)
  return shallow(caller, native, receiver, args)
}

/** Tools that keep the names of functions define `name` on each. */
const naming: Builtin = (caller, native, receiver, args) =>
  typeof args[0] === 'function' && args[1] === 'name'
    ? Reflect.apply(native, receiver, args)
    : caller.applyPlainly(native, receiver, args)

const forwarding =
  (argumentsOf: (args: ReadonlyArray<unknown>) => ReadonlyArray<unknown>): Builtin =>
  (caller, _, receiver, args) =>
    caller.apply(receiver, args[0], argumentsOf(args))

const methodsOf = (owner: object, names: string, builtin: Builtin): Array<readonly [unknown, Builtin]> =>
  names.split(' ').map((name) => [(owner as Record<string, unknown>)[name], builtin])

export const builtins = (): Map<unknown, Builtin> => {
  const typedArrays = Object.getPrototypeOf(Float64Array.prototype) as object
  const numeric = mathVersions().map(([f, version]): readonly [unknown, Builtin] => [
    f,
    (caller, native, receiver, args) => {
      // As a callback, a function of one number is also given an index and an array.
      const used = native.length === 1 ? args.slice(0, 1) : args
      if (used.some(isReal)) return version(...(used as Unknown[]))
      return used.some(isObject)
        ? caller.applyPlainly(native, receiver, used)
        : Reflect.apply(native, receiver, used)
    }
  ])
  return new Map([
    ...numeric,
    ...methodsOf(
      Array.prototype,
      'at slice concat flat entries keys values reverse toReversed with toSpliced pop shift',
      moving
    ),
    ...methodsOf(Array.prototype, 'push unshift splice fill', storing),
    ...methodsOf(Array.prototype, 'includes indexOf lastIndexOf', searching),
    ...methodsOf(Array.prototype, 'map flatMap forEach reduce reduceRight', calling(0)),
    ...methodsOf(
      Array.prototype,
      'filter some every find findIndex findLast findLastIndex',
      calling(0, (caller, result) => caller.truth(result))
    ),
    ...methodsOf(Array.prototype, 'sort toSorted', calling(0, order)),
    ...methodsOf(typedArrays, 'forEach reduce reduceRight', calling(0)),
    ...methodsOf(Array, 'from', calling(1)),
    ...methodsOf(Array, 'of isArray', moving),
    [Array, shallow],
    ...methodsOf(Map.prototype, 'get has delete entries keys values', shallow),
    ...methodsOf(Map.prototype, 'set', keyed),
    ...methodsOf(Map.prototype, 'forEach', calling(0)),
    ...methodsOf(Object, 'keys values entries fromEntries freeze', shallow),
    ...methodsOf(Object, 'assign', assigning),
    ...methodsOf(Object, 'defineProperty', naming),
    ...methodsOf(
      Function.prototype,
      'call',
      forwarding((args) => args.slice(1))
    ),
    ...methodsOf(
      Function.prototype,
      'apply',
      forwarding(([, list]) => Array.from((list ?? []) as ArrayLike<unknown>))
    )
  ])
}
