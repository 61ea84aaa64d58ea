// Answers a question about a posterior whose model only workers have loaded. The caller waits, and a thread that died
// could never wake it, so the work is done by a process.
import { spawnSync } from 'node:child_process'
import { deserialize, serialize } from 'node:v8'
import type { Question } from '../bayes/questions.js'
import type { Origin } from '../inference/origin.js'
import { installed } from './installed.js'
import { doneOrThrow, type Job, type Reply, type Source } from './job.js'
import { died } from './threads.js'
import { unpack } from './transport.js'

export const originIn = (source: Source): Origin => ({
  askWorker: (recipe, asked) => {
    const question = asked as Question
    const job: Job = { source, work: { kind: 'study', recipe, question }, index: 1 }
    // The reply has a pipe of its own, since the model may print.
    const { output, error, status, signal } = spawnSync(
      process.execPath,
      [installed(question.operation, source.url).fileAt('parallel/aside-main.cjs')],
      { input: serialize(job), stdio: ['pipe', 'inherit', 'inherit', 'pipe'], maxBuffer: Infinity }
    )
    if (status !== 0) throw died(question.operation, error ?? `it ended with ${signal ?? String(status)}`)
    return unpack([doneOrThrow(deserialize(output[3] as Buffer) as Reply).draws])
  }
})
