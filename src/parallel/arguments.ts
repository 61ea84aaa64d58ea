import { GiryError } from '../errors/giry-error.js'
import { printable, show } from '../errors/show.js'
import { containerKind, isObject } from '../measure/containers.js'
import { ArrayVec } from '../measure/vector.js'
import { Rational } from '../numeric/rational.js'
import { BorelSet } from '../sets/borel.js'

/** The library's classes whose fields are all there is to them. A structured clone keeps only those fields. */
const CLASSES = [Rational, ArrayVec, BorelSet]

/** A model's arguments, in a form that crosses threads. One clone takes both fields, so they share objects. */
export interface Arguments {
  readonly values: ReadonlyArray<unknown>
  /** The objects within `values` that belong to one of `CLASSES`, each with its index there. */
  readonly instances: ReadonlyArray<readonly [instance: object, index: number]>
}

const classNameOf = (value: object): string =>
  (value.constructor as { name?: string } | undefined)?.name ?? ''

/** Whether a clone is of the same class, as that of a `RegExp` or an `ArrayBuffer` is. */
const clonesWhole = (value: object): boolean => {
  try {
    return classNameOf(structuredClone(value)) === classNameOf(value)
  } catch {
    return false
  }
}

/** A copy of the arguments as they are now. It refuses, by name, whatever would not arrive whole. */
export const packArguments = (operation: string, values: ReadonlyArray<unknown>): Arguments => {
  const refusal = (path: string, what: string): GiryError =>
    new GiryError(
      'invalid-parameter',
      `${operation}: ${printable(path)} is ${printable(what)}, which cannot cross threads. Pass plain data, ` +
        "and build it in the model's module."
    )
  const instances: Array<readonly [object, number]> = []
  const paths = new Map<object, string>()
  const meet = (value: unknown, holder: string, key: string | number): void => {
    if (typeof value === 'function' || typeof value === 'symbol')
      throw refusal(`${holder}[${show(key)}]`, show(value))
    if (isObject(value) && !paths.has(value)) paths.set(value, `${holder}[${show(key)}]`)
  }
  // The loop also reaches what `meet` adds while it runs.
  for (const [value, path] of paths.set(values, 'args')) {
    const kind = containerKind(value)
    const index = CLASSES.findIndex(({ prototype }) => Object.getPrototypeOf(value) === prototype)
    if (index >= 0) instances.push([value, index])
    if (kind === 'record' || index >= 0)
      for (const [key, member] of Object.entries(value)) meet(member, path, key)
    else if (kind === 'array' || kind === 'set' || kind === 'map')
      [...(value as Iterable<unknown>)].forEach((member, place) => meet(member, path, place))
    else if (kind === undefined && !clonesWhole(value))
      throw refusal(path, `an instance of the class ${classNameOf(value) || 'with no name'}`)
  }
  try {
    return structuredClone({ values, instances })
  } catch (error) {
    throw refusal('args', `data that cannot be cloned (${String(error)})`)
  }
}

/** The arguments, with their classes again. */
export const unpackArguments = ({ values, instances }: Arguments): ReadonlyArray<unknown> => {
  for (const [instance, index] of instances) Object.setPrototypeOf(instance, CLASSES[index].prototype)
  return values
}
