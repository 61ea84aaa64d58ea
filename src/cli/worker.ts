import { availableParallelism } from 'node:os'
import { wholeNumber } from '../errors/checks.js'
import { show } from '../errors/show.js'
import { MAX_WORKERS } from '../parallel/threads.js'
import { addressOf } from '../queue/connection.js'
import { serve } from '../queue/server.js'
import type { WorkerOptions } from './options.js'
import { note } from './output.js'

/** `giry worker`. */
export const workerCommand = async ({
  redis,
  root,
  threads = availableParallelism()
}: WorkerOptions): Promise<void> => {
  await serve({
    redis,
    root,
    threads: wholeNumber('worker', '--threads', threads, 1, MAX_WORKERS),
    log: note
  })
  note(
    `ready: serving ${addressOf('worker', redis)} with the models under ${show(root)}, ${threads} at a time`
  )
}
