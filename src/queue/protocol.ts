// What a client and its workers say to each other.
//
// A run is one key, which holds its `Order` and expires unless the client keeps renewing it. Each piece is a BullMQ
// job. Workers push their messages onto the run's inbox, and never return them from the job, since BullMQ would keep
// a copy in its stream of events. A worker drops a piece as soon as the run's key is gone.
import type { Progress, Reply, Source, Work } from '../parallel/job.js'
import type { Versions } from './versions.js'

export const QUEUE = 'giry'
/** It exists while some worker is alive. */
export const WORKERS_KEY = 'giry:workers'
export const orderKey = (run: string): string => `giry:run:${run}`
export const inboxKey = (run: string): string => `giry:run:${run}:inbox`

/** How long a run outlives a client that has died. */
export const RUN_SECONDS = 60
/** How long a piece stays with a worker that has died. */
export const LOCK_MILLISECONDS = 5000

export interface Order {
  readonly versions: Versions
  /** The model's path from the client's root, with forward slashes. */
  readonly path: string
  readonly source: Source
  readonly works: ReadonlyArray<Work>
}

/** The data of a job. */
export interface Piece {
  readonly run: string
  readonly index: number
}

export type Message = Progress | { readonly job: number; readonly reply: Reply }
