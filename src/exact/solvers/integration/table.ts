import { Refusal } from '../../../errors/giry-error.js'
import { WeightedTable } from '../../../laws/discrete/table.js'
import { OutcomeMap } from '../../../measure/outcome.js'
import { Weight } from '../../../numeric/weight.js'
import type { Attempt, Failure } from '../../core/attempt.js'
import { sliverNote } from './failures.js'
import { FIRST_COMPONENT, type Integration, UNRESOLVED } from './integration.js'

/** The table of a program with few outcomes. `source` is the continuous draw to blame if it has many. */
export const integratedTable = (
  integration: Integration,
  source: string
): Attempt<WeightedTable<unknown>> => {
  const { operation, limits } = integration.integrand
  const outcomes: unknown[] = []
  const places = new OutcomeMap<number>(true)
  const isContinuous = (): Failure => ({
    declined: new Refusal(operation, {
      code: 'unsupported',
      reason: `${source} is continuous, and so is the result.`,
      otherwise: 'Use law for its distribution function, or sample.'
    })
  })
  const attempt = integration.integrate((components, value, share) => {
    const place = FIRST_COMPONENT + places.obtain(value, () => outcomes.push(value) - 1)
    while (components.length < place) components.push(0)
    components[place] = share
    return outcomes.length > limits.outcomes[integration.dimensions] ? isContinuous() : undefined
  }, true)
  if (!('solved' in attempt)) return attempt
  const { means, errors, logMass, unmet } = attempt.solved
  const met = [...outcomes.keys()].filter((i) => means[FIRST_COMPONENT + i] > 0)
  const total = met.reduce((sum, i) => sum + means[FIRST_COMPONENT + i], means[UNRESOLVED])
  const support = {
    values: met.map((i) => outcomes[i]),
    weights: met.map((i) => Weight.float(means[FIRST_COMPONENT + i] / total))
  }
  const notes = [...integration.notes, sliverNote(unmet)]
  const doubt = { unresolved: means[UNRESOLVED], error: Math.abs(total - 1), numeric: true, notes }
  return {
    solved: new WeightedTable(support, logMass, doubt, {
      errors: met.map((i) => errors[FIRST_COMPONENT + i]),
      unmet
    })
  }
}
