import type { State } from '../../core/world.js'

/** The places of a deck that one array shows: from the first, up to but without the second. */
export type Window = readonly [from: number, to: number]

/** The cards that have been read, last first. A `kind` is the index of one of the deck's distinct values. */
type Seen = { readonly place: number; readonly kind: number; readonly past: Seen } | undefined

/** What a path knows of a shuffled deck. The unread places hold the other cards, in any order. */
export class DeckState implements State {
  /** There is one of the `windows` for the deck itself, and one for each slice of it that is not yet read. */
  constructor(
    readonly windows: ReadonlyArray<Window>,
    private readonly seen: Seen,
    /** The product of the numbers of values that each card that was read could have had. */
    readonly ways: number = 1
  ) {}

  kindAt(place: number): number | undefined {
    for (let card = this.seen; card; card = card.past) if (card.place === place) return card.kind
    return undefined
  }

  /** How many cards of each kind are unread, given how many the deck has. */
  unread(copies: ReadonlyArray<number>): number[] {
    const left = copies.slice()
    for (let card = this.seen; card; card = card.past) left[card.kind]--
    return left
  }

  withCard(place: number, kind: number, options: number): DeckState {
    return new DeckState(this.windows, { place, kind, past: this.seen }, this.ways * options)
  }

  withWindow(index: number, window: Window): DeckState {
    return new DeckState(this.windows.toSpliced(index, 1, window), this.seen, this.ways)
  }

  /** The order of the cards that no array shows any more is left out, so that paths which dealt the same ones merge. */
  key(): string {
    const cards: string[] = []
    for (let card = this.seen; card; card = card.past) {
      const { place, kind } = card
      cards.push(
        this.windows.some(([from, to]) => from <= place && place < to) ? `${place}=${kind}` : `${kind}`
      )
    }
    return `${this.windows.join(';')} ${cards.sort().join()}`
  }
}
