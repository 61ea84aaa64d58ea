// What a program needs to store, draw or compare results, as the subpaths do.
import { invalid } from '../errors/checks.js'
import { WeightedTable } from '../laws/discrete/table.js'
import { LawBase } from '../laws/mixed/summary.js'
import type { Entry, Law, Table } from '../laws/results.js'
import { OutcomeMap } from '../measure/outcome.js'
import { Weight } from '../numeric/weight.js'

/** All that a `Table` holds, as data. */
export interface TableData<A> {
  /** Distinct outcomes. With `unresolved`, their probabilities are taken to sum to 1. */
  readonly entries: ReadonlyArray<Entry<A>>
  /** The log of the program's mass before normalising. */
  readonly logEvidence: number
  /** The share of the mass that was not explored, or never terminates. */
  readonly unresolved: number
  /** Present in a numeric table: an estimate of the absolute error of any probability. */
  readonly error?: number
}

/** The table that answers queries from stored data. It is exact if every entry has a fraction. */
export const tableFromData = <A>({ entries, logEvidence, unresolved, error }: TableData<A>): Table<A> => {
  const weights = entries.map(({ rational, probability }) => {
    if (!(probability >= 0 && probability <= 1))
      throw invalid('tableFromData', 'a probability', probability, 'in [0, 1]')
    return rational ? Weight.of(rational) : Weight.float(probability)
  })
  const doubt = { unresolved, error: error ?? 0, numeric: error !== undefined }
  return new WeightedTable({ values: entries.map(({ value }) => value), weights }, logEvidence, doubt)
}

/** Whether a value is a table that this library made. */
export const isTable = (value: unknown): value is Table<unknown> => value instanceof WeightedTable

/** What `tableFromData` needs to make this table again. */
export const tableToData = <A>(table: Table<A>): TableData<A> => {
  const { entries, logEvidence, unresolved, kind } = table
  const error = table instanceof WeightedTable ? Math.min(1, table.error) : 1
  return { entries, logEvidence, unresolved, ...(kind === 'numeric' && { error }) }
}

/** A quantile that is good enough to draw, also where `law.quantile` would be slow or would refuse. */
export const roughQuantile = (law: Law, p: number): number =>
  law instanceof LawBase ? law.roughQuantile(p) : law.quantile(p)

/** Values stored by outcome. Two outcomes are one key if `sameOutcome` holds of them. */
export interface ByOutcome<V> {
  /** The value stored for an outcome, if any. */
  get(outcome: unknown): V | undefined
  /** The value stored for an outcome. If there was none, `make()` is stored first. */
  obtain(outcome: unknown, make: () => V): V
}

/** An empty map whose keys are outcomes, for counting or grouping draws. */
export const byOutcome = <V>(): ByOutcome<V> => new OutcomeMap<V>(true)
