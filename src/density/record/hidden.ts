import { type RealHandler, Unknown } from '../../measure/unknown.js'

/**
 * Stands for any value that was summed out while the program still holds it, as in a list of labels for its outcome.
 * Compiled code can only move it about: any look at it calls `onLook`, which throws.
 */
export const hiddenValue = (onLook: () => never): Unknown => {
  const handler: RealHandler = {
    compare: onLook,
    isIn: onLook,
    unary: onLook,
    binary: onLook,
    classify: onLook
  }
  const hidden = new (class extends Unknown {
    override [Symbol.toPrimitive](): never {
      return onLook()
    }
  })(handler)
  // A text has fields that compiled code reads without asking.
  return new Proxy(hidden, {
    get: (target, name): unknown =>
      typeof name === 'string' && /^(length|\d+)$/.test(name) ? onLook() : Reflect.get(target, name)
  })
}

export const canHide = (value: unknown): boolean =>
  typeof value === 'number' ||
  typeof value === 'boolean' ||
  typeof value === 'string' ||
  value instanceof Unknown

/**
 * Hides the places at which lists of one length differ, but for the last, which is the likeliest to be read next.
 * Returns whether there were any.
 */
export const hideHistory = (
  lists: ReadonlyArray<unknown[]>,
  hidden: Unknown,
  equal: (a: unknown, b: unknown) => boolean
): boolean => {
  const [first] = lists
  let differing = 0
  for (let place = first.length - 1; place >= 0; place--) {
    if (lists.every((list) => equal(list[place], first[place]))) continue
    if (!lists.every((list) => canHide(list[place])) || ++differing === 1) continue
    for (const list of lists) list[place] = hidden
  }
  return differing > 1
}
