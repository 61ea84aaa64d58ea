import { GiryError } from '../../errors/giry-error.js'
import { WeightedTable } from '../../laws/discrete/table.js'
import type { Table } from '../../laws/results.js'
import type { Support } from '../../measure/distribution.js'
import { type Measure, nodeOf } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import { OutcomeMap } from '../../measure/outcome.js'
import { Weight } from '../../numeric/weight.js'
import { TableCollector } from './collectors.js'
import { FIRST_COMPONENT, Integration, sliverNote, UNRESOLVED } from './integrate.js'
import { type ExactOptions, type Request, requestOf } from './options.js'
import { solve, solveExactly } from './solve.js'

/** Options of `enumerate`. */
export interface EnumerateOptions<A> extends ExactOptions {
  /** Outcomes with equal keys become one entry, which shows the first of them. For class instances, say. */
  readonly key?: (outcome: A) => unknown
}

/** A result of continuous draws with more values than this is taken to be continuous itself. */
const MAX_NUMERIC_OUTCOMES = [0, 1200, 200, 200]

const exactTable = (node: Node, request: Request): WeightedTable<unknown> => {
  const { collector, doubt, logEvidence, share } = solveExactly(
    node,
    request,
    (run) => new TableCollector(run, node.kind === 'array')
  )
  const shares = collector.tally.weights.map(share)
  const isKept = (_: unknown, i: number): boolean => !shares[i].isZero
  return new WeightedTable(
    { values: collector.tally.values.filter(isKept), weights: shares.filter(isKept) },
    logEvidence,
    doubt
  )
}

const numericTable = (node: Node, request: Request, source: string): WeightedTable<unknown> => {
  const integration = new Integration(node, request)
  const outcomes: unknown[] = []
  const places = new OutcomeMap<number>(true)
  const { means, errors, logMass, unmet } = integration.integrate((components, value, share) => {
    const place = FIRST_COMPONENT + places.obtain(value, () => outcomes.push(value) - 1)
    if (outcomes.length > MAX_NUMERIC_OUTCOMES[integration.dimensions])
      throw new GiryError(
        'unsupported',
        `${request.settings.operation}: ${source} is continuous, and so is the result. Use law for its distribution function, or sample.`
      )
    while (components.length < place) components.push(0)
    components[place] = share
  }, true)
  const met = [...outcomes.keys()].filter((i) => means[FIRST_COMPONENT + i] > 0)
  const total = met.reduce((sum, i) => sum + means[FIRST_COMPONENT + i], means[UNRESOLVED])
  const support = {
    values: met.map((i) => outcomes[i]),
    weights: met.map((i) => Weight.float(means[FIRST_COMPONENT + i] / total))
  }
  const doubt = {
    unresolved: means[UNRESOLVED],
    error: Math.abs(total - 1),
    numeric: true,
    notes: [sliverNote(unmet), ...request.notes.caveats]
  }
  return new WeightedTable(support, logMass, doubt, {
    errors: met.map((i) => errors[FIRST_COMPONENT + i]),
    unmet
  })
}

export const tableOf = (node: Node, request: Request): WeightedTable<unknown> =>
  solve(
    node,
    request,
    (current) => exactTable(node, current),
    (current, source) => numericTable(node, current, source)
  )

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

/** The normalised outcomes of a nested program, for the sampler to draw from. */
export const exactSupport = (node: Node): Support<unknown> => {
  const { support, kind, unresolved } = tableOf(node, requestOf('normalize', { weights: 'float' }))
  if (unresolved > 1e-9)
    throw new GiryError(
      'budget-exceeded',
      `normalize: the inner program's law is only ${kind}, with ${unresolved} of it unresolved. Use infer on it first.`
    )
  return support
}
