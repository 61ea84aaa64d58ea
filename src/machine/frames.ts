import { invalid } from '../errors/checks.js'
import { nodeOf } from '../measure/measure.js'
import { asEither } from '../measure/monad.js'
import type { Node, NodeOf } from '../measure/node.js'
import { ArrayVec } from '../measure/vector.js'
import type { Machine } from './machine.js'

/** A part of a program that waits for an outcome. */
export interface Frame {
  /** Takes `machine.value`. Returns what to run next, or nothing once it has called `machine.finish`. */
  resume(machine: Machine): Node | undefined
  /** A frame that can go on independently of this one. */
  fork(): Frame
}

/** Outcomes so far, latest first. Particles share it. */
type History = { readonly value: unknown; readonly before: History } | undefined

const inOrder = (history: History): unknown[] => {
  const values: unknown[] = []
  for (let link = history; link !== undefined; link = link.before) values.push(link.value)
  return values.reverse()
}

export class MapFrame implements Frame {
  constructor(private readonly f: NodeOf<'map'>['f']) {}

  resume(machine: Machine): undefined {
    const { f } = this
    machine.finish(machine.computed(f(machine.value)))
  }

  fork(): Frame {
    return this
  }
}

/** Waits for a `tap`, and then gives the outcome that it was shown. */
export class ConstantFrame implements Frame {
  constructor(private readonly value: unknown) {}

  resume(machine: Machine): undefined {
    machine.finish(this.value)
  }

  fork(): Frame {
    return this
  }
}

export class FlatMapFrame implements Frame {
  constructor(private readonly f: NodeOf<'flatMap'>['f']) {}

  resume(machine: Machine): Node {
    const { f } = this
    machine.finish(machine.value)
    return nodeOf(f(machine.value), 'flatMap')
  }

  fork(): Frame {
    return this
  }
}

export class IterateFrame implements Frame {
  private previous: unknown = undefined

  constructor(
    private readonly node: NodeOf<'iterate'>,
    private index: number
  ) {}

  resume(machine: Machine): Node | undefined {
    const { steps, step } = this.node
    const state = machine.value
    if (typeof state === 'object' && state !== this.previous) machine.noteMade((this.previous = state))
    if (this.index < steps) return nodeOf(step(state, this.index++), 'iterate')
    machine.finish(state)
    return undefined
  }

  fork(): Frame {
    return new IterateFrame(this.node, this.index)
  }
}

export class LoopFrame implements Frame {
  constructor(private readonly step: NodeOf<'loop'>['step']) {}

  resume(machine: Machine): Node | undefined {
    const { step } = this
    const outcome = asEither(machine.value)
    if (outcome._tag === 'Left') return nodeOf(step(outcome.left), 'loop')
    machine.finish(outcome.right)
    return undefined
  }

  fork(): Frame {
    return this
  }
}

/** Drives a live generator. A generator cannot be copied, so a fork replays the outcomes so far. */
export class GenFrame implements Frame {
  private generator: ReturnType<NodeOf<'gen'>['body']> | undefined = undefined

  constructor(
    private readonly body: NodeOf<'gen'>['body'],
    private history: History
  ) {}

  resume(machine: Machine): Node | undefined {
    const generator = (this.generator ??= this.replay())
    for (let value = machine.value; ;) {
      if (machine.forks) this.history = { value, before: this.history }
      const next = generator.next(value)
      if (next.done === true) {
        machine.finish(machine.computed(next.value))
        return undefined
      }
      const node = nodeOf(next.value, 'gen')
      if (node.kind !== 'primitive') return node
      machine.spend(1)
      value = machine.drawn(node)
    }
  }

  fork(): Frame {
    return new GenFrame(this.body, this.history)
  }

  private replay(): ReturnType<NodeOf<'gen'>['body']> {
    const { body } = this
    const generator = body()
    if (typeof (generator as Partial<typeof generator> | undefined)?.next !== 'function')
      throw invalid('gen', 'the result of the body', generator, 'a generator: write function* () { … }')
    if (this.history !== undefined) for (const value of inOrder(this.history)) generator.next(value)
    return generator
  }
}

/** Collects the elements of an array or a `Vec`. */
export class ArrayFrame implements Frame {
  private readonly items: unknown[] = []

  /** `index` is the element awaited, or -1 at the start. `fixed` is as for `Machine.isFixed`. */
  constructor(
    private readonly node: NodeOf<'array' | 'iid'>,
    private readonly fixed: boolean,
    private index: number,
    private history: History
  ) {}

  resume(machine: Machine): Node | undefined {
    const { node } = this
    if (this.index >= 0) this.add(machine, machine.value)
    while (++this.index < node.count) {
      const reads = machine.earlierDrawsRead
      const item = node.kind === 'iid' ? node.source : nodeOf(node.item(this.index), 'traverseArray')
      if (item.kind !== 'primitive')
        return this.fixed && reads === machine.earlierDrawsRead ? machine.retry(item) : item
      this.add(machine, machine.drawn(item))
    }
    const items = machine.forks ? inOrder(this.history) : this.items
    machine.finish(machine.assembled(node.kind === 'iid' ? new ArrayVec(items) : items))
    return undefined
  }

  fork(): Frame {
    return new ArrayFrame(this.node, this.fixed, this.index, this.history)
  }

  private add(machine: Machine, value: unknown): void {
    if (machine.forks) this.history = { value, before: this.history }
    else this.items.push(value)
  }
}
