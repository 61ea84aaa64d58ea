import FlatQueue from 'flatqueue'

/** A queue that gives back the item of highest priority first. `FlatQueue` gives the lowest. */
export class Heap<A> {
  private readonly queue: FlatQueue<A> = new FlatQueue()

  get size(): number {
    return this.queue.length
  }

  /** The highest priority, or -Infinity when empty. */
  get top(): number {
    return -(this.queue.peekValue() ?? Infinity)
  }

  /** The items, in no order. */
  values(): ReadonlyArray<A> {
    return this.queue.ids.slice(0, this.size)
  }

  push(item: A, priority: number): void {
    this.queue.push(item, -priority)
  }

  /** The heap is not empty. */
  pop(): A {
    return this.queue.pop() as A
  }
}
