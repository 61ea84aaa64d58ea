import type { Move } from './automaton.js'
import type { Kind, Kinds } from './kinds.js'
import type { Layer } from './layer.js'
import type { Column, Pool } from './pool.js'
import { type Run, suppliesOf, type Supply } from './supplies.js'
import type { Sweep } from './sweep.js'
import { NAMELESS } from './trackers.js'
import { binomials, sequence } from './ways.js'

/** Gathers the kinds that differ only in values whose names no fold looks at. */
const runsOf = ({ kinds, values }: Kinds, columns: ReadonlyArray<Column>): Run[] => {
  const isNameless = columns.map(({ question }, fold) => {
    const holders = new Int32Array(values[fold].length)
    for (const { places } of kinds) holders[places[fold]]++
    const isBlind = question.kind === 'matches' || question.kind === 'distinct'
    return (place: number): boolean => isBlind && holders[place] === 1
  })
  const runs = new Map<string, Run>()
  for (const { places: named, weights } of kinds) {
    const places = named.map((place, fold) => (isNameless[fold](place) ? NAMELESS : place))
    const [{ numerator, mantissa, exponent }] = weights
    const key = `${places.join()} ${numerator} ${mantissa} ${exponent}`
    runs.set(key, { places, weights, size: 1 + (runs.get(key)?.size ?? 0) })
  }
  return [...runs.values()]
}

/** How many elements each group has. */
export const groupSizes = (pool: Pool): number[] => {
  if (!pool.groups) return [pool.length]
  const sizes = pool.weights.map(() => 0)
  for (const group of pool.groups) sizes[group]++
  return sizes
}

/**
 * Goes through the kinds, and decides at each how many elements are of it. After the states of the folds, a row
 * holds how many elements of each group are left, and then how many kinds of the present run have taken some.
 */
export class ValueSweep<T> {
  private readonly folds: number
  private readonly runs: ReadonlyArray<Run>
  private readonly choose: (n: number, k: number) => T
  private readonly later: ReadonlyArray<Int32Array>
  private readonly next: Int32Array
  private readonly finished: Layer<T>
  private live: Layer<T>

  constructor(
    private readonly sweep: Sweep<T>,
    private readonly pool: Pool,
    kinds: Kinds,
    columns: ReadonlyArray<Column>
  ) {
    const sizes = groupSizes(pool)
    this.folds = columns.length
    this.runs = sizes.length > 1 ? kinds.kinds.map((kind) => ({ ...kind, size: 1 })) : runsOf(kinds, columns)
    this.choose = binomials(sweep.ways)
    this.later = kinds.values.map(({ length }) => new Int32Array(length))
    for (const run of this.runs) this.expect(run, 1)
    this.next = Int32Array.from([...columns.map(() => 0), ...sizes, 0])
    this.finished = sweep.layer(this.folds)
    this.live = sweep.layer(this.next.length)
    this.live.add(this.next, sweep.ways.one)
  }

  /** The final states of the folds. */
  result(): Layer<T> {
    const { sweep, pool, runs } = this
    let groups = [...groupSizes(pool).keys()]
    const supplies = groups.map((group) => suppliesOf(sweep.ways, this.choose, pool, runs, group))
    runs.forEach((run, index) => {
      if (pool.kind === 'dice') groups = this.joinAlike(groups, index)
      const offers = supplies.map((own) => own[index])
      const active = groups.filter((group) => offers[group].most > 0)
      if (run.size > 1) this.spread(run, offers[0])
      // The folds must not take the value for complete while another group may bring more of it.
      else for (const group of active.slice(0, -1)) this.take(this.moves(run), group, offers[group])
      this.expect(run, -1)
      const moves = this.moves(run)
      const last = active.at(-1)
      if (last !== undefined)
        this.take(moves, last, run.size > 1 ? { ...offers[last], most: 0 } : offers[last], (row, weight) =>
          this.retire(row, weight, moves, offers)
        )
    })
    return this.finished
  }

  private expect({ places }: Kind, change: number): void {
    places.forEach((place, fold) => place === NAMELESS || (this.later[fold][place] += change))
  }

  private moves({ places }: Kind): Move[] {
    return this.sweep.automata.map((each, fold) =>
      each.move({ place: places[fold], later: this.later[fold] })
    )
  }

  /** Makes one group of those that have the same weights from here on, as a d20 below 13 is a d12. */
  private joinAlike(groups: ReadonlyArray<number>, index: number): number[] {
    const { sweep, folds, runs } = this
    const { ways } = sweep
    const areAlike = (a: number, b: number): boolean =>
      runs.every(({ weights }, i) => i < index || ways.areEqual(ways.of(weights[a]), ways.of(weights[b])))
    const firsts = groups.map(
      (group) => groups.find((other) => other === group || areAlike(other, group)) as number
    )
    const kept = groups.filter((group, i) => firsts[i] === group)
    if (kept.length === groups.length) return kept
    const to = sweep.layer(this.next.length)
    this.live = sweep.each(this.live, to, (row, weight) => {
      groups.forEach((group, i) => {
        const moved = row[folds + group]
        row[folds + group] = 0
        row[folds + firsts[i]] += moved
      })
      to.add(row, weight)
      return 0
    })
    return kept
  }

  /** Lets one kind take any number of a group's elements. `isRetired` may take a new row out of the sweep. */
  private take(
    moves: ReadonlyArray<Move>,
    group: number,
    { most, room, taking }: Supply<T>,
    isRetired?: (row: Int32Array, weight: T) => boolean
  ): void {
    const { sweep, folds, next } = this
    const to = sweep.layer(next.length)
    this.live = sweep.each(this.live, to, (row, weight) => {
      const left = row[folds + group]
      const [from, upTo] = [Math.max(0, left - room), Math.min(left, most)]
      for (let i = folds; i < next.length; i++) next[i] = row[i]
      for (let copies = from; copies <= upTo; copies++) {
        for (let i = 0; i < folds; i++) next[i] = moves[i].next(row[i], copies)
        next[folds + group] = left - copies
        const product = copies === 0 ? weight : sweep.ways.times(weight, taking(left, copies))
        if (!isRetired?.(next, product)) to.add(next, product)
        if (copies % 1024 === 1023) sweep.charge(1024, to)
      }
      return Math.max(0, upTo - from) % 1024
    })
  }

  /** Finishes a row that has no elements left, or whose answers the rest cannot change. */
  private retire(
    row: Int32Array,
    weight: T,
    moves: ReadonlyArray<Move>,
    offers: ReadonlyArray<Supply<T>>
  ): boolean {
    const { folds } = this
    let product = weight
    let isChecked = false
    for (let group = 0; group < offers.length; group++) {
      const left = row[folds + group]
      if (left === 0) continue
      for (let i = 0; i < folds && !isChecked; i++) if (!moves[i].isSettled(row[i])) return false
      isChecked = true
      product = this.sweep.ways.times(product, offers[group].leaving(left))
    }
    this.finished.add(row, product)
    return true
  }

  /** Sweeps a whole run: for each number of copies, from the largest down, how many of its kinds have just that. */
  private spread(run: Run, { most, room, taking }: Supply<T>): void {
    const { sweep, folds, next, choose } = this
    const { ways } = sweep
    const moves = this.moves(run)
    for (let copies = Math.min(most, this.pool.length); copies > 0; copies--) {
      const to = sweep.layer(next.length)
      const takings: Array<((kinds: number) => T) | undefined> = []
      this.live = sweep.each(this.live, to, (row, weight) => {
        const [left, unused] = [row[folds], run.size - row[folds + 1]]
        const upTo = Math.min(unused, Math.floor(left / copies))
        const from = Math.max(0, left - room - unused * (copies - 1))
        const taken = (takings[left] ??= sequence(ways.one, (before, kinds) =>
          ways.times(before, taking(left - (kinds - 1) * copies, copies))
        ))
        for (let i = 0; i < folds; i++) next[i] = row[i]
        for (let kinds = 0; kinds <= upTo; kinds++) {
          for (let i = 0; i < folds && kinds > 0; i++) next[i] = moves[i].next(next[i], copies)
          if (kinds < from) continue
          next[folds] = left - kinds * copies
          next[folds + 1] = copies > 1 && next[folds] > 0 ? row[folds + 1] + kinds : 0
          to.add(
            next,
            kinds === 0 ? weight : ways.times(weight, ways.times(taken(kinds), choose(unused, kinds)))
          )
        }
        return upTo / 4 + Math.max(0, upTo - from)
      })
    }
  }
}
