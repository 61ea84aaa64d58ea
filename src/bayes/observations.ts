import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import type { Observation } from '../machine/journal.js'
import { isObject } from '../measure/containers.js'

/** Which observations are meant. They come in the order made: one for an `observe`, and one for each value of an `observeAll`. */
export interface ObservationOptions {
  /** Picks those that were given this name. By default, all. */
  readonly name?: string
}

export const checkedName = (operation: string, options: ObservationOptions): string | undefined => {
  if (!isObject(options)) throw invalid(operation, 'the options', options, "a record such as { name: 'y' }")
  const { name } = options
  if (name === undefined || typeof name === 'string') return name
  throw invalid(operation, 'name', name, 'a text')
}

/** The observations of a run that have a name, or all. It refuses a run that has none. */
export const picked = (
  operation: string,
  observations: ReadonlyArray<Observation>,
  name: string | undefined
): ReadonlyArray<Observation> => {
  const found = name === undefined ? observations : observations.filter((each) => each.name === name)
  if (countOf(found) > 0) return found
  const names = [...new Set(observations.flatMap((each) => each.name ?? []))]
  throw new GiryError(
    'invalid-parameter',
    countOf(observations) === 0
      ? `${operation}: a run of the model observes nothing. Only observe and observeAll count, outside any normalize.`
      : `${operation}: no observation is named ${show(name)}. ` +
          (names.length > 0
            ? `The names are ${show(names)}.`
            : `Name one: observe(m, value, { name: ${show(name)} })`)
  )
}

export const countOf = (observations: ReadonlyArray<Observation>): number =>
  observations.reduce((count, { values }) => count + values.length, 0)
