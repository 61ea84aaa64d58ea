// Apart from `pool.ts`, so that the public declarations do not need Node's types through Piscina's.
import type { Piscina } from 'piscina'
import { GiryError } from '../errors/giry-error.js'
import { printable } from '../errors/show.js'
import { installed } from './installed.js'
import type { Job, Reply } from './job.js'

export const MAX_WORKERS = 1024

export type Threads = Piscina<Job, Reply>

/** Threads for the model at the URL `model`, if that is known yet. */
export const threadsOf = (operation: string, count: number, model?: string): Threads => {
  const library = installed(operation, model)
  // Piscina finds its own worker beside itself, so a bundler must not move it.
  const { Piscina } = library.require('piscina') as typeof import('piscina')
  return new Piscina({
    filename: library.fileAt('parallel/perform.cjs'),
    name: 'reply',
    minThreads: count,
    maxThreads: count
  })
}

export const died = (operation: string, error: unknown): GiryError =>
  new GiryError(
    'invalid-input',
    `${operation}: a worker died (${printable(error instanceof Error ? error.message : String(error))}). Check ` +
      'that the model does not exit, throw from a timer or run out of memory.'
  )
