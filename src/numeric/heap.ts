/** A queue that gives back the item of highest priority first. */
export class Heap<A> {
  private readonly items: A[] = []
  private readonly priorities: number[] = []

  get size(): number {
    return this.items.length
  }

  /** The highest priority, or -Infinity when empty. */
  get top(): number {
    return this.items.length > 0 ? this.priorities[0] : -Infinity
  }

  /** The items, in no order. */
  values(): ReadonlyArray<A> {
    return this.items
  }

  push(item: A, priority: number): void {
    const { items, priorities } = this
    let at = items.length
    for (let parent = (at - 1) >> 1; at > 0 && priorities[parent] < priority; parent = (at - 1) >> 1) {
      items[at] = items[parent]
      priorities[at] = priorities[parent]
      at = parent
    }
    items[at] = item
    priorities[at] = priority
  }

  /** The heap is not empty. */
  pop(): A {
    const { items, priorities } = this
    const first = items[0]
    const size = items.length - 1
    let at = 0
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && priorities[child + 1] > priorities[child]) child++
      if (priorities[child] <= priorities[size]) break
      items[at] = items[child]
      priorities[at] = priorities[child]
      at = child
    }
    items[at] = items[size]
    priorities[at] = priorities[size]
    items.pop()
    priorities.pop()
    return first
  }
}
