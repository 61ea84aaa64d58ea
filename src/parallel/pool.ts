import { availableParallelism } from 'node:os'
import { wholeNumber } from '../errors/checks.js'
import { type Done, doneOrThrow, type Progress, type Source, type Work } from './job.js'
import { died, MAX_WORKERS, threadsOf } from './threads.js'

/** How a parallel run uses its threads. None of it changes the result. */
export interface PoolOptions {
  /** The most threads to start. The default is one for each core. */
  readonly workers?: number
  /** Stops every thread. The run then rejects with the signal's reason. */
  readonly signal?: AbortSignal
  /** Called with the share of the work that is done, rising to 1. */
  readonly onProgress?: (fraction: number) => void
}

/** Runs the jobs on threads of its own, which are all gone by the time it settles. */
export const runJobs = async (
  operation: string,
  source: Source,
  works: ReadonlyArray<Work>,
  { workers = availableParallelism(), signal, onProgress }: PoolOptions
): Promise<Done[]> => {
  const threads = Math.min(wholeNumber(operation, 'workers', workers, 1, MAX_WORKERS), works.length)
  signal?.throwIfAborted()
  if (threads === 0) return []
  const pool = threadsOf(operation, threads, source.url)
  let stop: (reason: unknown) => void = () => undefined
  const stopped = new Promise<never>((_, reject) => (stop = reject))
  const abort = (): void => stop(signal?.reason)
  const shares = works.map(() => 0)
  let open = true
  const report = ({ job, fraction }: Progress): void => {
    if (!open || !(fraction > shares[job])) return
    shares[job] = fraction
    try {
      onProgress?.(shares.reduce((sum, share) => sum + share) / shares.length)
    } catch (error) {
      stop(error)
    }
  }
  const run = async (work: Work, index: number): Promise<Done> => {
    const reply = await pool.run({ source, work, index }).catch((error: unknown) => {
      throw died(operation, error)
    })
    const done = doneOrThrow(reply)
    report({ job: index, fraction: 1 })
    return done
  }
  pool.on('message', (message: Progress | null | undefined) => message && report(message))
  pool.on('error', (error: unknown) => stop(died(operation, error)))
  signal?.addEventListener('abort', abort)
  try {
    return await Promise.race([stopped, Promise.all(works.map(run))])
  } finally {
    open = false
    signal?.removeEventListener('abort', abort)
    await pool.destroy()
  }
}
