import type { Node } from '../measure/node.js'
import type { Findings } from './part.js'
import type { Settings } from './settings.js'

/** An inference without its outcomes: enough, beside the program, to make each of its runs again. */
export interface Recipe {
  readonly settings: Settings
  readonly parts: ReadonlyArray<Pick<Findings<unknown>, 'logWeights' | 'densities' | 'points'>>
}

/** Where a posterior's program is: here, or in a module that only a worker may load. */
export type Origin =
  | { readonly node: Node }
  | { readonly askWorker: (recipe: Recipe, question: unknown) => ReadonlyArray<unknown> }
