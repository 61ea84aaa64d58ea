// What an inference keeps of each run: its outcome, or else something read from its observations.
import { Journal, type Observation } from '../machine/journal.js'
import type { Settings } from './settings.js'

export type Reading<R> = (observations: ReadonlyArray<Observation>) => R

/** Settings for one process. A `reading` changes no draw, so an inference can be made again to apply one. */
export type LocalSettings = Settings & { readonly reading?: Reading<unknown> }

/** What a machine starts with: a journal only if it will be read. */
export const journalFor = ({ reading }: LocalSettings): Journal | undefined => reading && new Journal()

/** A finished run. */
export interface Ended {
  readonly value: unknown
  readonly journal: Journal | undefined
}

export const keptOf = ({ reading }: LocalSettings, { value, journal }: Ended): unknown =>
  reading && journal ? reading(journal.inOrder()) : value
