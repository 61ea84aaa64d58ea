import { attempt } from '../errors/giry-error.js'
import { finiteResult, WeightedTable } from '../laws/discrete/table.js'
import { LawOfKnownMoments } from '../laws/mixed/known-moments.js'
import type { Answer, Table } from '../laws/results.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import { OutcomeMap } from '../measure/outcome.js'
import { polynomialOf } from '../measure/polynomial.js'
import type { Attempt } from './core/attempt.js'
import { TableResults } from './core/results.js'
import { lawOf } from './law.js'
import { type ExactOptions, type Request, requestOf } from './options.js'
import { integrating, type Job, jobFor, withAllRetries } from './plan.js'
import { solutionOf } from './solution.js'
import { integratedTable } from './solvers/integration/index.js'

/** Options of `enumerate`. */
export interface EnumerateOptions<A> extends ExactOptions {
  /** Outcomes with equal keys become one entry, which shows the first of them. For class instances, say. */
  readonly key?: (outcome: A) => unknown
}

/** The table of a loop's total leaves its tail out, but the mean of a polynomial need not. */
const knownMeanOf =
  ({ node: source, request }: Job) =>
  (f: (outcome: unknown) => number): Answer | undefined => {
    const polynomial = request.report.hasTotals ? polynomialOf(f) : undefined
    if (!polynomial) return undefined
    const checked = (outcome: unknown): number => finiteResult(f(outcome), undefined)
    const found = attempt(() => lawOf({ kind: 'map', source, f: checked, polynomial }, request, 1))
    return found._tag === 'Right' && found.right instanceof LawOfKnownMoments
      ? found.right.meanAnswer()
      : undefined
  }

const listedTable = (job: Job): Attempt<WeightedTable<unknown>> => {
  const solution = solutionOf(job, (pass) => new TableResults(pass, job.node.kind === 'array'))
  if (!('solved' in solution)) return solution
  const { results, doubt, logEvidence, share } = solution.solved
  const shares = results.tally.weights.map(share)
  const isKept = (_: unknown, i: number): boolean => !shares[i].isZero
  const support = { values: results.tally.values.filter(isKept), weights: shares.filter(isKept) }
  return {
    solved: new WeightedTable(
      support,
      logEvidence,
      doubt,
      undefined,
      doubt.unresolved > 0 ? knownMeanOf(job) : undefined
    )
  }
}

export const tableFor = (first: Job): WeightedTable<unknown> =>
  withAllRetries(first, (job) => {
    const { integrates } = job.strategy
    return integrates
      ? integrating(job, (integration) => integratedTable(integration, integrates.source))
      : listedTable(job)
  })

export const tableOf = (node: Node, request: Request): WeightedTable<unknown> =>
  tableFor(jobFor(node, request))

/**
 * The law of a program with discrete outcomes, as a table: in fractions wherever they exist.
 * @example
 * const coins = M.enumerate(M.binomial(2, 0.5))
 * assert.deepEqual(coins.entries.map(({ rational }) => String(rational)), ['1/4', '1/2', '1/4'])
 */
export const enumerate = <A>(m: Measure<A>, options: EnumerateOptions<A> = {}): Table<A> => {
  const source = nodeOf(m, 'enumerate')
  const { key } = options
  const firsts = new OutcomeMap<readonly [unknown]>(true)
  const keyed = (outcome: unknown): unknown => firsts.obtain(key?.(outcome as A), () => [outcome])[0]
  return tableOf(
    key ? { kind: 'map', source, f: keyed } : source,
    requestOf('enumerate', options)
  ) as Table<A>
}
