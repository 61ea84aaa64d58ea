import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import type { Example, Learner } from './learn.js'

/** What is learned, and how it is scored. */
export interface Task<X, Y, H> {
  /** The law of one labelled example. */
  readonly examples: M.Measure<Example<X, Y>>
  /** Chooses a hypothesis from a sample. */
  readonly learner: Learner<X, Y, H>
  /** The risk of a hypothesis: a call of `risk`, or a formula. */
  readonly risk: (hypothesis: H) => M.Answer | M.Real
}

/** A task, and the risk that counts as success. */
export interface Problem<X, Y, H> extends Task<X, Y, H> {
  /** The risk that is tolerated. With `best` or `hypotheses`, it is tolerated on top of the best risk. */
  readonly epsilon: M.Scalar
  /** The least risk in the class. */
  readonly best?: M.Scalar | M.Answer
  /** The class, to find `best` from. */
  readonly hypotheses?: ReadonlyArray<H>
}

const sizeOf = (value: M.Scalar): unknown => (value instanceof M.Rational ? value.toNumber() : value)

export const checkedEpsilon = (operation: string, epsilon: M.Scalar): M.Rational => {
  const size = sizeOf(epsilon)
  if (typeof size === 'number' && size >= 0 && size < Infinity) return M.ratio(epsilon)
  throw invalid(operation, 'epsilon', epsilon, 'a finite number of at least 0')
}

export const checkedProportion = (operation: string, name: string, value: M.Scalar): M.Rational => {
  const size = sizeOf(value)
  if (typeof size === 'number' && size > 0 && size < 1) return M.ratio(value)
  throw invalid(operation, name, value, 'in (0, 1)')
}
