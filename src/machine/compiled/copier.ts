// Copies a paused run, so that it can go on in more than one way.
import { markOf, type Saved } from '../../measure/compiled.js'
import { containerKind } from '../../measure/containers.js'
import { CONTENTS } from '../../measure/contents.js'
import { ArrayVec } from '../../measure/vector.js'
import { Box, OuterVariable } from '../../lifting/boxes.js'
import { Cursor } from '../../lifting/cursor.js'
import type { Activation, Stack } from './run.js'
import { FEW_OBJECTS } from './state.js'
import { isReference, type Surroundings } from './surroundings.js'

type Fields = Record<string, unknown>

/** One copy. It keeps sharing and cycles among all the values that it is given. */
export class Copier {
  private readonly originals: object[] = []
  private readonly copies: unknown[] = []
  private places: Map<object, number> | undefined = undefined
  private filled: number = 0
  private cursors: Cursor[] | undefined = undefined

  constructor(private readonly surroundings: Surroundings) {}

  /** Says what is to stand in the place of an opaque value. */
  replace(original: object, replacement: unknown): void {
    this.note(original, replacement)
    this.filled = this.originals.length
  }

  stack(stack: Stack): Stack {
    const frames: Activation[] = []
    for (let frame = stack; frame; frame = frame.caller) frames.push(frame)
    let caller: Stack
    for (let i = frames.length - 1; i >= 0; i--) {
      const { code, machine, saved, depth } = frames[i]
      caller = { code, machine, saved: this.items(saved.slice()) as unknown as Saved, caller, depth }
    }
    this.fill()
    return caller
  }

  value(value: unknown): unknown {
    const copy = this.shell(value)
    this.fill()
    return copy
  }

  private items(items: unknown[]): unknown[] {
    for (let i = 0; i < items.length; i++) if (isReference(items[i])) items[i] = this.shell(items[i])
    return items
  }

  private note<C>(original: object, copy: C): C {
    const { originals } = this
    if (originals.length === FEW_OBJECTS) this.places = new Map(originals.map((each, i) => [each, i]))
    this.places?.set(original, originals.length)
    originals.push(original)
    this.copies.push(copy)
    return copy
  }

  /** The copy of a value, which still holds the original's parts until it is filled. */
  private shell(value: unknown): unknown {
    if (!isReference(value)) return value
    const place = this.places ? (this.places.get(value) ?? -1) : this.originals.indexOf(value)
    if (place >= 0) return this.copies[place]
    if (this.surroundings.idOf(value) !== undefined) return value
    const prototype: unknown = Object.getPrototypeOf(value)
    if (prototype === Array.prototype) return this.note(value, (value as unknown[]).slice())
    if (prototype === Object.prototype) return this.note(value, { ...value })
    if (value instanceof Box || value instanceof OuterVariable) return this.note(value, new Box(value.value))
    if (value instanceof Cursor) return this.note(value, new Cursor(value.source, value.view, value.position))
    // These two are made from their parts, which cannot lead back to them except through a container.
    if (value instanceof ArrayVec) return this.note(value, new ArrayVec(this.shell(value.items) as unknown[]))
    const mark = markOf(value)
    if (mark)
      return mark.captured.length === 0 ? value : this.note(value, mark.with(this.items([...mark.captured])))
    const kind = typeof value === 'function' ? undefined : containerKind(value)
    return kind ? this.note(value, CONTENTS[kind].blank(value)) : value
  }

  private fill(): void {
    for (; this.filled < this.originals.length; this.filled++) {
      const copy = this.copies[this.filled] as object
      if (Array.isArray(copy) && Object.getPrototypeOf(copy) === Array.prototype) this.items(copy)
      else if (Object.getPrototypeOf(copy) === Object.prototype) {
        const fields = copy as Fields
        for (const name in fields) if (isReference(fields[name])) fields[name] = this.shell(fields[name])
      } else if (copy instanceof Box) copy.value = this.shell(copy.value)
      else if (copy instanceof Cursor) {
        copy.source = this.shell(copy.source)
        ;(this.cursors ??= []).push(copy)
      } else this.fillContainer(this.originals[this.filled], copy)
      if (!Object.isExtensible(this.originals[this.filled])) Object.freeze(copy)
    }
    // Only now does each set or map hold its items.
    if (this.cursors) for (const cursor of this.cursors.splice(0)) cursor.attach()
  }

  private fillContainer(original: object, copy: object): void {
    const kind = typeof copy === 'function' ? undefined : containerKind(copy)
    if (kind && kind !== 'typed array') CONTENTS[kind].write(copy, this.items(CONTENTS[kind].read(original)))
  }
}
