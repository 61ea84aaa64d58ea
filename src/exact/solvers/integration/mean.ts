import { numeric, withNotes } from '../../../laws/answer.js'
import type { Answer } from '../../../laws/results.js'
import type { Attempt } from '../../core/attempt.js'
import { sliverNote } from './failures.js'
import { FIRST_COMPONENT, type Integration, UNRESOLVED } from './integration.js'

/** The mean of a program whose outcomes are numbers, which `range` may bound. */
export const integratedMean = (
  integration: Integration,
  range?: readonly [number, number]
): Attempt<Answer> => {
  let [least, most] = [Infinity, -Infinity]
  const attempt = integration.integrate((components, outcome, share) => {
    const x = outcome as number
    least = Math.min(least, x)
    most = Math.max(most, x)
    components[FIRST_COMPONENT] = (components.at(FIRST_COMPONENT) ?? 0) + share * x
    return undefined
  }, false)
  if (!('solved' in attempt)) return attempt
  const { means, errors, unmet } = attempt.solved
  const [value, error] = [means[FIRST_COMPONENT], errors[FIRST_COMPONENT]]
  // A function that was the same at every node may still differ between them. If it was 0, nothing says by how
  // much, and it is taken for an indicator.
  const span = range ? range[1] - range[0] : Infinity
  const hidden = least < most ? 0 : unmet * (span < Infinity ? span : Math.abs(value) || 1)
  const unresolved = 1e3 * means[UNRESOLVED] * Math.max(Math.abs(value), error)
  return {
    solved: withNotes(numeric(value, error + unresolved + hidden), [...integration.notes, sliverNote(unmet)])
  }
}
