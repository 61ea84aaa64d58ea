import type { Weight } from '../../../numeric/weight.js'
import type { Question } from '../folds.js'

/** How the elements of a vector are drawn. Each is of one of some kinds, and groups of them are independent. */
export interface Pool {
  /** Whether a group is dealt without replacement, or is independent draws. */
  readonly kind: 'deck' | 'dice'
  readonly length: number
  /** `weights[group][kind]` is a number of copies in a deck, and a chance for dice. */
  readonly weights: ReadonlyArray<ReadonlyArray<Weight>>
  /** The group of each element in turn. It is absent if there is only one. */
  readonly groups: ReadonlyArray<number> | undefined
}

/** A fold, with its input from each kind of element. */
export interface Column {
  readonly question: Question
  readonly inputs: ReadonlyArray<unknown>
}
