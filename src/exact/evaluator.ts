import { attempt, GiryError } from '../errors/giry-error.js'
import type { ExactEvaluator } from '../machine/exact-evaluator.js'
import { isObject } from '../measure/containers.js'
import { TableResults } from './core/results.js'
import { tableOf } from './enumerate.js'
import { requestOf } from './options.js'
import { explore, FOR_SAMPLING, jobFor, withRetries } from './plan.js'

/** The one way in for sampling and inference. Their weights are floats, so these are too. */
export const exactEvaluator: ExactEvaluator = {
  likelihood(source, value) {
    const request = requestOf('observe', { weights: 'float' })
    const job = jobFor({ kind: 'observe', source, values: [value] }, request, false)
    return withRetries(job, (current) => explore(current, (pass) => new TableResults(pass))).results.total()
  },

  support(node) {
    const { support, kind, unresolved } = tableOf(node, requestOf('normalize', { weights: 'float' }))
    if (unresolved > FOR_SAMPLING.unresolved)
      throw new GiryError(
        'budget-exceeded',
        `normalize: the inner program's law is only ${kind}, with ${unresolved} of it unresolved. Use infer on it first.`
      )
    return support
  },

  sureSupport(node) {
    const table = attempt(() => tableOf(node, requestOf('sample', { weights: 'float' })))
    const isSure = table._tag === 'Right' && table.right.kind !== 'numeric'
    return isSure && table.right.unresolved < FOR_SAMPLING.unresolved ? table.right.support : undefined
  },

  meetsWeight(node) {
    const request = requestOf('sample', { weights: 'float', budget: FOR_SAMPLING.workToFindWeights })
    const table = attempt(() => tableOf(node, request))
    const { constructs } = request.report
    if (constructs.has('observe') || constructs.has('score')) return true
    // Rejection can meet a condition. A table is quicker, but must be sure, and would merge equal objects.
    const isSure = table._tag === 'Right' && table.right.kind !== 'numeric'
    return constructs.has('fail') && isSure && !table.right.support.values.some(isObject)
  }
}
