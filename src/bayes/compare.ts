import { invalid } from '../errors/checks.js'
import { inColumns } from '../errors/columns.js'
import { GiryError } from '../errors/giry-error.js'
import { printable, printingAs, show } from '../errors/show.js'
import { Pooled, type Posterior } from '../inference/posterior.js'
import { sameOutcome } from '../measure/outcome.js'
import { errorOfSum, type Loo, loo } from './loo.js'
import type { ObservationOptions } from './observations.js'
import { observed } from './predictive.js'

/** One model of a comparison. */
export interface ComparedModel<Name extends string = string> extends Omit<Loo, 'toString'> {
  /** The name that it was given. */
  readonly name: Name
  /** Its `elpd` less that of the best model. */
  readonly difference: number
  /** The standard error of that. It is mostly far below `se`, since models find the same observations hard. */
  readonly differenceSe: number
}

/** Some models, best first. It prints as a table. */
export interface Comparison<Name extends string = string> extends ReadonlyArray<ComparedModel<Name>> {
  /** The table, and the warnings. */
  toString(): string
}

const tableOf = (models: ReadonlyArray<ComparedModel>): string =>
  [
    ...inColumns([
      ['', 'elpd', 'se', 'pLoo', 'difference', 'its se'],
      ...models.map(({ name, elpd, se, pLoo, difference, differenceSe }) => [
        printable(name),
        ...[elpd, se, pLoo, difference, differenceSe].map((x) => x.toFixed(1))
      ])
    ]),
    ...models.flatMap(({ name, warnings }) =>
      warnings.map((warning) => `Warning (${printable(name)}): ${warning}`)
    )
  ].join('\n')

/** Densities of different data, such as y and its log, cannot be compared. A boolean counts as its number. */
const checkSameData = (
  entries: ReadonlyArray<readonly [string, Posterior<unknown>]>,
  options: ObservationOptions
): void => {
  const data = entries.map(([, posterior]) =>
    observed(posterior, options).map((y) => (typeof y === 'boolean' ? Number(y) : y))
  )
  const other = data.findIndex((values) => !sameOutcome(values, data[0]))
  if (other < 0) return
  throw new GiryError(
    'invalid-parameter',
    `compare: ${show(entries[0][0])} observes ${show(data[0])}, but ${show(entries[other][0])} observes ` +
      `${show(data[other])}. Observe the same values in the same order, or pick those that are shared by name.`
  )
}

/** Ranks some posteriors, which must have observed the same data, by `loo`. */
export const compare = <Name extends string>(
  posteriors: Readonly<Record<Name, Posterior<unknown>>>,
  options: ObservationOptions = {}
): Comparison<Name> => {
  const entries = Object.entries(Object(posteriors) as object) as Array<[Name, Posterior<unknown>]>
  if (entries.length === 0 || posteriors instanceof Pooled)
    throw invalid('compare', 'the argument', posteriors, 'some posteriors by name, as { a, b }')
  checkSameData(entries, options)
  const ranked = entries
    .map(([name, posterior]) => ({ name, ...loo(posterior, options) }))
    .sort((a, b) => b.elpd - a.elpd)
  const [best] = ranked
  const models = ranked.map((model) => ({
    ...model,
    difference: model.elpd - best.elpd,
    differenceSe: model === best ? 0 : errorOfSum(model.pointwise.map((elpd, i) => elpd - best.pointwise[i]))
  }))
  return printingAs(models, tableOf)
}
