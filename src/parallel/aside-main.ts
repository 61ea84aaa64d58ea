// The process that `aside.ts` starts. The model is loaded in a thread, as it was for the inference.
import { createWriteStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { deserialize, serialize } from 'node:v8'
import type { Job } from './job.js'
import { threadsOf } from './threads.js'

const REPLY_PIPE = 3

const answer = async (): Promise<void> => {
  const job = deserialize(await buffer(process.stdin)) as Job
  const thread = threadsOf('inferParallel', 1, job.source.url)
  const reply = await thread.run(job)
  await thread.destroy()
  createWriteStream('', { fd: REPLY_PIPE }).end(serialize(reply))
}

void answer()
