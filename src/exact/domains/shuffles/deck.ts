import type { GiryError } from '../../../errors/giry-error.js'
import type { FiniteDistribution } from '../../../measure/distribution.js'
import { describe } from '../../../measure/measure.js'
import { Weight } from '../../../numeric/weight.js'
import { Level } from '../../core/level.js'
import type { Pass } from '../../core/pass.js'
import { type Cell, withState } from '../../core/world.js'
import { DeckState, type Window } from './state.js'

/** What a path costs for each card that it reads. */
const WORK_PER_CARD = 8
/** A `Map` would take -0 for 0. */
const MINUS_ZERO = Symbol('-0')

/** One shuffle, whose cards are drawn as they are read. All but its constructor runs inside a call. */
export class Deck implements Cell {
  readonly birth: number
  readonly initial: DeckState
  /** The distinct values, and how many cards have each. */
  readonly kinds: ReadonlyArray<unknown>
  private readonly copies: ReadonlyArray<number>

  constructor(
    private readonly pass: Pass,
    private readonly distribution: FiniteDistribution,
    cards: ReadonlyArray<unknown>,
    private readonly mostWays: number
  ) {
    const copies = new Map<unknown, number>()
    for (const card of cards) {
      const key = Object.is(card, -0) ? MINUS_ZERO : card
      copies.set(key, (copies.get(key) ?? 0) + 1)
    }
    this.kinds = [...copies.keys()].map((key) => (key === MINUS_ZERO ? -0 : key))
    this.copies = [...copies.values()]
    this.birth = pass.newBirth()
    this.initial = new DeckState([[0, cards.length]], undefined)
  }

  /** The error that ends the pass, since the program needs more of the order than can be followed. */
  refusal(): GiryError {
    return this.pass.tooManyOutcomes(
      this.distribution.size,
      describe(this.distribution),
      'Read only a few of its cards, or draw a hand with vec.deal and ask it through folds.'
    )
  }

  windowOf(view: number): Window {
    return this.find()[1].windows[view]
  }

  cardAt(place: number): unknown {
    const [level, state] = this.find()
    this.pass.spend(WORK_PER_CARD)
    const kind =
      state.kindAt(place) ??
      level.decide(() => {
        const left = state.unread(this.copies)
        const options = left.filter((count) => count > 0).length
        if (state.ways * options > this.mostWays) throw this.refusal()
        const total = left.reduce((a, b) => a + b)
        return left.map((count, result) => ({
          result,
          weight: this.pass.exact
            ? Weight.fraction(BigInt(count), BigInt(total))
            : Weight.float(count / total),
          world: withState(level.world, this, state.withCard(place, result, options))
        }))
      })
    return level.handOut(this.kinds[kind])
  }

  /** Whether the budget has room for every way to fill these places. */
  canRead([from, to]: Window): boolean {
    const [, state] = this.find()
    const left = state.unread(this.copies)
    const kinds = left.filter((count) => count > 0).length
    let cards = left.reduce((a, b) => a + b, 0)
    let work = WORK_PER_CARD * (to - from)
    for (let place = from; place < to && work <= this.pass.settings.budget; place++)
      if (state.kindAt(place) === undefined) work *= Math.min(kinds, cards--)
    return work <= this.pass.settings.budget
  }

  /** Changes what one of its arrays shows. */
  narrow(view: number, window: Window): void {
    // An inner evaluation follows many paths in one call of this level, and each would take a card of its own.
    if (this.find()[0] !== this.pass.top) throw this.refusal()
    this.setWindow(view, window, undefined)
  }

  /** Adds a window, and gives the array that `make` builds for it. A replay gets the same array. */
  addWindow<T>(window: Window, make: (view: number) => T): T {
    const view = this.find()[1].windows.length
    return this.setWindow(view, window, make(view))
  }

  private setWindow<T>(view: number, window: Window, result: T): T {
    const [level, state] = this.find()
    return level.decide(() => [
      { result, weight: Weight.ONE, world: withState(level.world, this, state.withWindow(view, window)) }
    ])
  }

  private find(): readonly [Level, DeckState] {
    // The evaluator itself is looking, as when the whole order is a result.
    if (this.pass.top?.isCalling !== true) throw this.refusal()
    const [level, state] = Level.find(this.pass, this)
    if (state instanceof DeckState) return [level, state]
    throw this.refusal()
  }
}
