import { isObject } from './containers.js'
import { type Contents, contentsOf, deepCopy } from './contents.js'

interface Saved {
  readonly contents: Contents
  readonly parts: ReadonlyArray<unknown>
}

const isIntact = (target: object, { contents, parts }: Saved): boolean => {
  const now = Array.isArray(target) ? (target as unknown[]) : contents.read(target)
  if (now.length !== parts.length) return false
  for (let i = 0; i < parts.length; i++) if (!Object.is(now[i], parts[i])) return false
  return true
}

/**
 * What some objects held when they were first recorded. A model may change the values that it draws, so
 * interpreters use this to notice that, and to put the values back in place, which keeps their identities.
 */
export class Snapshot {
  /** How many elements and fields are saved. */
  size: number = 0
  private readonly saved: Map<object, Saved> = new Map()

  /** Saves each object within `value` that is not saved yet. It stops once `size` has passed `limit`. */
  record(value: unknown, limit: number = Infinity): this {
    if (!isObject(value)) return this
    const waiting: object[] = [value]
    for (let target = waiting.pop(); target && this.size <= limit; target = waiting.pop()) {
      const contents = this.saved.has(target) ? undefined : contentsOf(target)
      if (contents === undefined) continue
      const parts = contents.read(target)
      this.saved.set(target, { contents, parts })
      this.size += parts.length + 1
      for (const part of parts) if (isObject(part)) waiting.push(part)
    }
    return this
  }

  /** Saves one object, but not those within it. */
  recordOne(target: object): void {
    const contents = this.saved.has(target) ? undefined : contentsOf(target)
    if (contents === undefined) return
    const parts = contents.read(target)
    this.saved.set(target, { contents, parts })
    this.size += parts.length + 1
  }

  /** Saves what a later snapshot saved of the objects that this one has not. */
  absorb(later: Snapshot): this {
    for (const [target, saved] of later.saved)
      if (!this.saved.has(target)) {
        this.saved.set(target, saved)
        this.size += saved.parts.length + 1
      }
    return this
  }

  has(target: object): boolean {
    return this.saved.has(target)
  }

  objects(): Iterable<object> {
    return this.saved.keys()
  }

  /** The saved objects that now hold something else. */
  changed(): object[] {
    const changed: object[] = []
    for (const [target, saved] of this.saved) if (!isIntact(target, saved)) changed.push(target)
    return changed
  }

  /** Puts the saved contents back, and returns whether anything had changed. */
  restore(): boolean {
    const changed = this.changed()
    for (const target of changed) {
      const { contents, parts } = this.saved.get(target) as Saved
      contents.write(target, parts)
    }
    return changed.length > 0
  }

  /** `value` as it is now, in a form that `restore` will not touch. Only the parts that need it are copies. */
  detach<A>(value: A): A {
    const changed = isObject(value) ? this.changed() : []
    if (changed.length === 0) return value
    const holders = new Map<unknown, object[]>()
    for (const [holder, { parts }] of new Snapshot().record(value).saved)
      for (const part of parts.filter(isObject))
        if (holders.get(part)?.push(holder) === undefined) holders.set(part, [holder])
    const affected = new Set(changed)
    for (const target of affected) for (const holder of holders.get(target) ?? []) affected.add(holder)
    return deepCopy(value, (part) => affected.has(part))
  }

  /** Forgets all that is saved. */
  clear(): void {
    if (this.size > 0) this.saved.clear()
    this.size = 0
  }
}

/** `f`, with whatever it changes in its argument undone, so that a kept outcome stays as it is. */
export const leavingIntact =
  <A, B>(f: (outcome: A) => B) =>
  (outcome: A): B => {
    const before = isObject(outcome) ? new Snapshot().record(outcome) : undefined
    try {
      return f(outcome)
    } finally {
      before?.restore()
    }
  }
