import { Weight } from '../../../numeric/weight.js'
import { Ledger } from '../../core/ledger.js'
import type { World } from '../../core/world.js'
import type { Chain, Successors } from './chain.js'
import { Interner } from './interner.js'
import type { Meter } from './meter.js'
import { Numbering } from './numbering.js'

/** The slot for mass that was not explored. */
export const UNEXPLORED = 0
/** The slot for mass that never terminates. */
export const TRAPPED = 1
export const FIRST_FREE_SLOT = 2

/** In place of a first move: the slot is a state that has not been expanded. */
export const WAITING = -1
/** In place of a first move: the slot is a result, or unresolved mass. */
export const EXIT = -2

const BYTES_PER_STATE = 140
const BYTES_PER_MOVE = 24
const UNITS_PER_STATE = 3
const REPORTS_PER_UNIT = 3

export interface Moves {
  readonly targets: ReadonlyArray<number>
  readonly weights: ReadonlyArray<Weight>
}

type Key = string | number

const bytesOf = (key: Key): number => BYTES_PER_STATE + (typeof key === 'string' ? 5 * key.length : 0)

/** The part of a chain that is in memory. Its states and its results have numbered slots, in the order met. */
export class Graph<S> implements Successors<S>, Moves {
  /** The moves of a slot are those from its `firstMove` up to its `endMove`. */
  readonly firstMove: number[] = [EXIT, EXIT]
  readonly endMove: number[] = [EXIT, EXIT]
  readonly keys: Key[] = [0, 0]
  readonly targets: number[] = []
  readonly weights: Weight[] = []
  /** Of each move, if the chain is a total. */
  readonly amounts: number[] = []
  readonly results: Interner
  readonly resultSlots: number[] = []
  readonly resultWorlds: World[] = []
  /** What the steps met, but for the unresolved mass, which flows to its slots. */
  readonly ledger: Ledger = new Ledger()
  /** How many slots and moves are in use. The lists are never shortened, since they would only grow again. */
  size: number = FIRST_FREE_SLOT
  moves: number = 0
  waiting: number = 0
  /** About what its states and moves take. */
  bytes: number = 0
  /** Whether a move leads to a state in an earlier slot, or the same. If none does, the slots are in order. */
  leadsBack: boolean = false
  private readonly states: Array<S | undefined> = [undefined, undefined]
  private readonly slots: Numbering = new Numbering()
  /** The latest move to each slot. */
  private readonly lastMove: number[] = [-1, -1]
  private readonly hasAmounts: boolean
  // The step under way: where its moves start, and how often the weight of each was reported.
  private rowStart: number = 0
  private readonly repeats: number[] = []
  private reports: number = 0

  constructor(
    private readonly chain: Chain<S>,
    private readonly meter: Meter
  ) {
    this.results = new Interner(meter)
    this.hasAmounts = chain.isTotal === true
    this.slotOf(chain.initial)
  }

  /** The slot of a state, if it has one. */
  slotFor(state: S): number | undefined {
    const slot = this.slots.get(this.keyOf(state))
    return slot < 0 ? undefined : slot
  }

  /** The state that waits in a slot. */
  stateAt(slot: number): S {
    return this.states[slot] as S
  }

  /** Finds the moves of a waiting state. It returns false if the chain declines. */
  expand(slot: number): boolean {
    const { targets, weights, repeats, firstMove } = this
    const state = this.states[slot] as S
    const start = (this.rowStart = this.moves)
    this.states[slot] = undefined
    this.reports = 0
    if (!this.chain.expand(state, this)) return false
    firstMove[slot] = start
    const end = (this.endMove[slot] = this.moves)
    for (let move = start; move < end; move++) {
      if (repeats[move - start] > 1) weights[move] = repeated(weights[move], repeats[move - start])
      if (targets[move] <= slot && firstMove[targets[move]] !== EXIT) this.leadsBack = true
    }
    this.waiting--
    this.bytes += BYTES_PER_MOVE * (end - start) - this.bytesIn(state)
    this.meter.spend(UNITS_PER_STATE + this.reports / REPORTS_PER_UNIT)
    return true
  }

  next(state: S, weight: Weight, amount: number = 0): void {
    if (!weight.isZero) this.move(this.slotOf(state), weight, amount)
  }

  stop(result: unknown, weight: Weight, amount: number = 0, world?: World): void {
    if (weight.isZero) return
    const { results, resultSlots, hasAmounts } = this
    const number = hasAmounts
      ? results.numberOf(0)
      : world
        ? results.append(result)
        : results.numberOf(result)
    if (number === resultSlots.length) {
      resultSlots.push(this.newSlot(EXIT, 0, undefined))
      this.resultWorlds.push(hasAmounts ? undefined : world)
    }
    this.move(resultSlots[number], weight, amount)
  }

  met(ledger: Ledger, weight: Weight = Weight.ONE): void {
    const { unexplored, trapped } = ledger
    if (!unexplored.isZero) this.move(UNEXPLORED, unexplored.mul(weight), 0)
    if (!trapped.isZero) this.move(TRAPPED, trapped.mul(weight), 0)
    this.ledger.absorbFacts(ledger)
    // How often the state is visited is not known yet, so it counts as once for certain.
    if (!ledger.massOnNumericLaws.isZero) this.ledger.relyOn(ledger.error, Weight.ONE)
  }

  /**
   * Forgets the states that are not kept, to which no kept state may lead, and closes the gaps. `alongside` are
   * lists by slot, which are closed up in the same way. The states must have been expanded in the order of their slots.
   */
  keepOnly(isKept: Uint8Array, alongside: ReadonlyArray<unknown[]>): void {
    const { firstMove, endMove, keys, states, targets, weights, amounts, slots, size, hasAmounts } = this
    const renumbered = new Int32Array(size)
    let count = 0
    for (let slot = 0; slot < size; slot++) if (isKept[slot]) renumbered[slot] = count++
    slots.clear()
    let moves = 0
    this.waiting = this.bytes = 0
    this.leadsBack = false
    for (let old = 0; old < size; old++) {
      if (!isKept[old]) continue
      const slot = renumbered[old]
      const first = firstMove[old]
      const end = endMove[old]
      keys[slot] = keys[old]
      states[slot] = states[old]
      for (const list of alongside) list[slot] = list[old]
      firstMove[slot] = first < 0 ? first : moves
      for (let move = first; move < end; move++, moves++) {
        targets[moves] = renumbered[targets[move]]
        weights[moves] = weights[move]
        if (hasAmounts) amounts[moves] = amounts[move]
        this.leadsBack ||= targets[moves] <= slot && firstMove[targets[moves]] !== EXIT
      }
      endMove[slot] = first < 0 ? first : moves
      if (first === EXIT) continue
      if (first === WAITING) this.waiting++
      slots.add(keys[slot], slot)
      this.bytes += bytesOf(keys[slot]) + BYTES_PER_MOVE * (end - first) + this.bytesIn(states[slot])
    }
    for (const list of [states, ...alongside]) list.fill(undefined, count, size)
    this.size = count
    this.moves = moves
    this.lastMove.fill(-1, 0, count)
    this.resultSlots.forEach((slot, number) => (this.resultSlots[number] = renumbered[slot]))
  }

  private bytesIn(state: S | undefined): number {
    return state === undefined ? 0 : (this.chain.bytesIn?.(state) ?? 0)
  }

  private keyOf(state: S): Key {
    const key = this.chain.keyOf(state)
    return key === 0 ? 0 : key
  }

  private slotOf(state: S): number {
    const key = this.keyOf(state)
    let slot = this.slots.get(key)
    if (slot >= 0) return slot
    this.slots.add(key, (slot = this.newSlot(WAITING, key, state)))
    this.waiting++
    this.bytes += bytesOf(key) + this.bytesIn(state)
    return slot
  }

  private newSlot(kind: number, key: Key, state: S | undefined): number {
    const slot = this.size++
    this.firstMove[slot] = this.endMove[slot] = kind
    this.keys[slot] = key
    this.states[slot] = state
    this.lastMove[slot] = -1
    return slot
  }

  /** Adds a move to the step under way, or adds to the weight of its last move to the same target. */
  private move(target: number, weight: Weight, amount: number): void {
    const { weights, repeats, rowStart, hasAmounts } = this
    const last = this.lastMove[target]
    this.reports++
    if (last >= rowStart && (!hasAmounts || this.amounts[last] === amount)) {
      if (weights[last] === weight) {
        repeats[last - rowStart]++
        return
      }
      if (weights[last].densities === weight.densities) {
        weights[last] = repeated(weights[last], repeats[last - rowStart]).add(weight)
        repeats[last - rowStart] = 1
        this.reports += REPORTS_PER_UNIT * weight.cost
        return
      }
    }
    const move = (this.lastMove[target] = this.moves++)
    this.targets[move] = target
    weights[move] = weight
    repeats[move - rowStart] = 1
    if (hasAmounts) this.amounts[move] = amount
  }
}

const repeated = (weight: Weight, count: number): Weight => {
  if (count === 1) return weight
  const { densities } = weight
  return weight.exact
    ? Weight.fraction(weight.numerator * BigInt(count), weight.denominator, weight.bits, densities)
    : Weight.float(weight.mantissa * count, weight.exponent, densities)
}
