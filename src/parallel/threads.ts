// Apart from `pool.ts`, so that the public declarations do not need Node's types through Piscina's.
import { Piscina } from 'piscina'
import { GiryError } from '../errors/giry-error.js'
import { printable } from '../errors/show.js'
import type { Job, Reply } from './job.js'

export const MAX_WORKERS = 1024

export type Threads = Piscina<Job, Reply>

export const threadsOf = (count: number): Threads =>
  new Piscina({
    filename: new URL('./worker.js', import.meta.url).href,
    minThreads: count,
    maxThreads: count
  })

export const died = (operation: string, error: unknown): GiryError =>
  new GiryError(
    'invalid-input',
    `${operation}: a worker died (${printable(error instanceof Error ? error.message : String(error))}). Check ` +
      'that the model does not exit, throw from a timer or run out of memory.'
  )
