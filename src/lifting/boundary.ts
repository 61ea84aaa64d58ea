// Keeps undecided values away from code that expects numbers. Such code may keep any object that it is shown, so
// from then on nothing undecided may be put in that object either.
import { GiryError } from '../errors/giry-error.js'
import { markOf } from '../measure/compiled.js'
import { containerKind, isObject } from '../measure/containers.js'
import { contentsOf } from '../measure/contents.js'
import { Undecided } from '../measure/undecided.js'
import { Unknown } from '../measure/unknown.js'
import { ArrayVec, Vec } from '../measure/vector.js'
import { Box, OuterVariable } from './boxes.js'

/** How a twin gives up. The program is then run as it was written. */
export class NotFollowed extends GiryError {
  /** `why` is a sentence that starts in lower case. */
  constructor(readonly why: string) {
    super('unsupported', `A continuous draw cannot be left undecided: ${why}`)
  }
}

const isUndecided = (value: unknown): boolean =>
  value instanceof Unknown ||
  value instanceof Undecided ||
  (value instanceof Vec && !(value instanceof ArrayVec))

const isIterator = (value: object): boolean =>
  !containerKind(value) && typeof (value as Partial<Iterator<unknown>>).next === 'function'

/** The objects that plain code has seen, during one attempt. */
export class Boundary {
  private readonly seen: WeakSet<object> = new WeakSet()

  hasSeen(value: object): boolean {
    return this.seen.has(value)
  }

  /** Whether a value that is stored in this object could be read by plain code. */
  isExposed(target: object): boolean {
    if (target instanceof Box) return this.seen.has(target)
    const kind = containerKind(target)
    return (kind !== 'array' && kind !== 'record' && kind !== 'map') || this.seen.has(target)
  }

  /** Notes that plain code is about to see a value. Returns false if something undecided is within its reach. */
  release(value: unknown): boolean {
    return this.visit(value, true)
  }

  /** Notes a value that plain code made. */
  adopt(value: unknown): void {
    this.visit(value, false)
  }

  private visit(value: unknown, mayHoldUndecided: boolean): boolean {
    const waiting = [value]
    while (waiting.length > 0) {
      const part = waiting.pop()
      if ((!isObject(part) && typeof part !== 'function') || this.seen.has(part)) continue
      if (isUndecided(part) || isIterator(part)) {
        if (mayHoldUndecided) return false
        if (isUndecided(part)) continue
      }
      this.seen.add(part)
      for (const inner of this.partsOf(part))
        if (isObject(inner) || typeof inner === 'function') waiting.push(inner)
    }
    return true
  }

  private partsOf(value: object): ReadonlyArray<unknown> {
    if (typeof value === 'function')
      return [...(markOf(value)?.captured ?? []), ...(Object.values(value) as unknown[])]
    if (value instanceof OuterVariable) return [value.value]
    return ArrayBuffer.isView(value) ? [] : (contentsOf(value)?.read(value) ?? [])
  }
}
