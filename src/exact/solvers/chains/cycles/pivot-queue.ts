import { Heap } from '../../../../numeric/heap.js'

/** States with up to this fill are taken in turn, which halves a path again and again, and keeps fractions short. */
const FREE_FILL = 4

/** Gives each state once, least fill first. A state is pushed again whenever it changes, and only its last push counts. */
export class PivotQueue {
  private free: number[] = []
  private next: number = 0
  private later: number[] = []
  private readonly costly: Heap<number> = new Heap()
  /** How often each state stands in the line of free ones. */
  private readonly pushes: Int32Array
  /** Each state's latest fill, or -1 once it has been given. */
  private readonly fills: Float64Array

  constructor(size: number) {
    this.pushes = new Int32Array(size)
    this.fills = new Float64Array(size)
  }

  push(state: number, fill: number): void {
    if (fill <= FREE_FILL) {
      this.pushes[state]++
      this.later.push(state)
    } else if (fill !== this.fills[state]) this.costly.push(state, -fill)
    this.fills[state] = fill
  }

  /** Some state is left. */
  pop(): number {
    const { fills, costly } = this
    for (;;) {
      if (this.next === this.free.length && this.later.length > 0)
        [this.free, this.later, this.next] = [this.later, [], 0]
      const isFree = this.next < this.free.length
      const fill = isFree ? FREE_FILL : -costly.top
      const state = isFree ? this.free[this.next++] : costly.pop()
      const isLatest = isFree
        ? --this.pushes[state] === 0 && fills[state] >= 0 && fills[state] <= fill
        : fills[state] === fill
      if (!isLatest) continue
      fills[state] = -1
      return state
    }
  }
}
