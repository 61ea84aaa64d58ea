import type { Weight } from '../../../../numeric/weight.js'
import { type Field, withRoom } from './field.js'
import { PivotQueue } from './pivot-queue.js'

/** States that all reach each other, numbered from 0. No weight here has densities. */
export interface Cycle {
  /** The moves from state i to other states are those from `firstMove[i]` up to `firstMove[i + 1]`. */
  readonly firstMove: ReadonlyArray<number>
  readonly targets: ReadonlyArray<number>
  readonly weights: ReadonlyArray<Weight>
  /** The weight that leaves the cycle from each state, or fails a condition. What stays put is implied. */
  readonly losses: ReadonlyArray<Weight>
  /** By how much each state's weights exceed 1. It is kept apart from the loss, so that floats never cancel. */
  readonly gains: ReadonlyArray<Weight>
}

const OPERATIONS_PER_UNIT = 16
const UNITS_PER_STATE = 3
/** Memory is paid for as work. */
const UNITS_PER_NEW_ENTRY = 1

const NONE = -1
// An entry of the matrix is four numbers of `links`.
const [FROM, TO, NEXT_IN_ROW, NEXT_IN_COLUMN] = [0, 1, 2, 3]

/**
 * Removes the states of a cycle one by one, least fill first, and sends their weight straight on. Pivots are sums
 * of what leaves, as in the method of Grassmann, Taksar and Heyman. What it keeps then solves for any inflow.
 */
export class Elimination<F extends Field> {
  /** 'solved', or else whether the weight of the cycle stays level for ever or grows. */
  readonly verdict: 'solved' | 'level' | 'growing'
  /** How many products it took. */
  operations: number = 0
  entries: number = 0
  private readonly size: number
  // The field's slots are each state's value, then its pivot, its loss and its gain, and then the entries.
  private readonly pivots: number
  private readonly losses: number
  private readonly gains: number
  private readonly firstEntry: number
  private links: Int32Array
  private readonly rows: Int32Array
  private readonly columns: Int32Array
  private readonly rowSizes: Int32Array
  private readonly columnSizes: Int32Array
  private readonly order: Int32Array
  /** Each state's place in `order`, or `size` until it has one. */
  private readonly ranks: Int32Array
  /** For each state, the entry that leads to it from the row that is being changed, if that entry is in that row. */
  private readonly found: Int32Array

  constructor(
    cycle: Cycle,
    readonly field: F,
    private readonly spend: (units: number) => void
  ) {
    const size = cycle.losses.length
    spend(UNITS_PER_STATE * size)
    this.size = this.pivots = size
    this.losses = 2 * size
    this.gains = 3 * size
    this.firstEntry = 4 * size
    this.links = new Int32Array(4 * cycle.targets.length)
    this.rows = new Int32Array(size).fill(NONE)
    this.columns = new Int32Array(size).fill(NONE)
    this.rowSizes = new Int32Array(size)
    this.columnSizes = new Int32Array(size)
    this.order = new Int32Array(size)
    this.ranks = new Int32Array(size).fill(size)
    this.found = new Int32Array(size).fill(NONE)
    this.load(cycle)
    this.verdict = this.removeAll()
  }

  /** Turns the inflows, in the field's first slots, into the total weight of all visits to the wanted states. */
  solve(wanted?: ReadonlyArray<boolean>): void {
    const { field, links, order, ranks, rows, columns, size, pivots, firstEntry } = this
    this.spend((size + this.entries) / OPERATIONS_PER_UNIT)
    const needed = wanted && this.neededFor(wanted)
    for (const state of order)
      for (let entry = rows[state]; entry !== NONE; entry = links[4 * entry + NEXT_IN_ROW])
        field.addProduct(links[4 * entry + TO], state, firstEntry + entry)
    for (let rank = size - 1; rank >= 0; rank--) {
      const state = order[rank]
      if (needed && !needed[state]) continue
      for (let entry = columns[state]; entry !== NONE; entry = links[4 * entry + NEXT_IN_COLUMN]) {
        const from = links[4 * entry + FROM]
        if (ranks[from] > rank) field.addProduct(state, from, firstEntry + entry)
      }
      field.multiply(state, pivots + state)
    }
  }

  private neededFor(wanted: ReadonlyArray<boolean>): boolean[] {
    const { links, ranks } = this
    const needed = [...wanted]
    for (const state of this.order) {
      if (!needed[state]) continue
      for (let entry = this.columns[state]; entry !== NONE; entry = links[4 * entry + NEXT_IN_COLUMN])
        if (ranks[links[4 * entry + FROM]] > ranks[state]) needed[links[4 * entry + FROM]] = true
    }
    return needed
  }

  private load({ firstMove, targets, weights, losses, gains }: Cycle): void {
    const { field } = this
    field.reserve(this.firstEntry + targets.length)
    for (let state = 0; state < this.size; state++) {
      if (!losses[state].isZero) field.set(this.losses + state, losses[state])
      if (!gains[state].isZero) field.set(this.gains + state, gains[state])
      for (let move = firstMove[state]; move < firstMove[state + 1]; move++)
        field.set(this.firstEntry + this.link(state, targets[move]), weights[move])
    }
  }

  private link(from: number, to: number): number {
    const entry = this.entries++
    const { links } = this
    links[4 * entry + FROM] = from
    links[4 * entry + TO] = to
    links[4 * entry + NEXT_IN_ROW] = this.rows[from]
    links[4 * entry + NEXT_IN_COLUMN] = this.columns[to]
    this.rows[from] = this.columns[to] = entry
    this.rowSizes[from]++
    this.columnSizes[to]++
    return entry
  }

  private removeAll(): this['verdict'] {
    const { size, ranks, rowSizes, columnSizes } = this
    const queue = new PivotQueue(size)
    const enqueue = (state: number): void => queue.push(state, rowSizes[state] * columnSizes[state])
    for (let state = 0; state < size; state++) enqueue(state)
    for (let rank = 0; rank < size;) {
      const state = queue.pop()
      this.order[(ranks[state] = rank++)] = state
      const sign = this.normalise(state)
      if (sign <= 0) return sign === 0 && rank === size ? 'level' : 'growing'
      for (let entry = this.columns[state]; entry !== NONE; entry = this.links[4 * entry + NEXT_IN_COLUMN]) {
        const from = this.links[4 * entry + FROM]
        if (ranks[from] < size) continue
        this.bypass(from, entry, state)
        enqueue(from)
      }
      for (let entry = this.rows[state]; entry !== NONE; entry = this.links[4 * entry + NEXT_IN_ROW]) {
        const to = this.links[4 * entry + TO]
        columnSizes[to]--
        enqueue(to)
      }
    }
    return 'solved'
  }

  /** Divides a state's row by one minus the weight of returning, and gives the sign of that. */
  private normalise(state: number): number {
    const { field, links, rows, firstEntry } = this
    const pivot = this.pivots + state
    field.add(pivot, this.losses + state)
    for (let entry = rows[state]; entry !== NONE; entry = links[4 * entry + NEXT_IN_ROW])
      field.add(pivot, firstEntry + entry)
    const sign = field.invert(pivot, this.gains + state)
    if (sign <= 0) return sign
    field.multiply(this.losses + state, pivot)
    field.multiply(this.gains + state, pivot)
    for (let entry = rows[state]; entry !== NONE; entry = links[4 * entry + NEXT_IN_ROW])
      field.multiply(firstEntry + entry, pivot)
    return sign
  }

  /** Replaces the move `arrival`, which leads from `from` to `state`, by moves to where `state` leads. */
  private bypass(from: number, arrival: number, state: number): void {
    const { field, rows, found, firstEntry, entries } = this
    const count = this.rowSizes[state]
    const links = (this.links = withRoom(this.links, 4 * (entries + count)))
    field.reserve(firstEntry + entries + count)
    let before = NONE
    for (let entry = rows[from]; entry !== NONE; entry = links[4 * entry + NEXT_IN_ROW]) {
      if (entry !== arrival) found[links[4 * entry + TO]] = before = entry
      else if (before === NONE) rows[from] = links[4 * entry + NEXT_IN_ROW]
      else links[4 * before + NEXT_IN_ROW] = links[4 * entry + NEXT_IN_ROW]
    }
    const share = firstEntry + arrival
    field.addProduct(this.losses + from, share, this.losses + state)
    field.addProduct(this.gains + from, share, this.gains + state)
    for (let onward = rows[state]; onward !== NONE; onward = links[4 * onward + NEXT_IN_ROW]) {
      const to = links[4 * onward + TO]
      if (to === from) continue
      const known = found[to]
      const entry = known !== NONE && links[4 * known + FROM] === from ? known : this.link(from, to)
      field.addProduct(firstEntry + entry, share, firstEntry + onward)
    }
    this.operations += count
    const visited = count + this.rowSizes[from]--
    this.spend(visited / OPERATIONS_PER_UNIT + UNITS_PER_NEW_ENTRY * (this.entries - entries))
  }
}
