// Runs the library in a worker, so that no input can freeze the page.
import type { Question, Reply } from './analysis.js'

const PATIENCE_SECONDS = 15
/** How long a question may keep a newer one waiting. */
const OVERTAKE_MS = 2000

/**
 * Returns a function that asks a question. While the worker is busy, only the newest question waits.
 * `isLatest` tells whether a reply is to the last question asked.
 */
export const solver = (
  onReply: (reply: Reply, isLatest: boolean) => void
): ((question: Question) => void) => {
  let worker: Worker | undefined
  let waiting: Question | undefined
  let deadline: number | undefined
  let overtake: number | undefined

  const finish = (reply: Reply): void => {
    clearTimeout(deadline)
    clearTimeout(overtake)
    deadline = overtake = undefined
    const isLatest = waiting === undefined
    sendWaiting()
    onReply(reply, isLatest)
  }

  const abandon = (reason: string): void => {
    worker?.terminate()
    worker = undefined
    finish({ complaints: { result: reason } })
  }

  const start = (): Worker => {
    const started = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    started.onmessage = ({ data }: MessageEvent<Reply>) => finish(data)
    started.onerror = ({ message }) =>
      abandon(`The computation failed: ${message ?? 'it could not be loaded'}.`)
    return started
  }

  const sendWaiting = (): void => {
    if (!waiting || deadline !== undefined) return
    worker ??= start()
    worker.postMessage(waiting)
    waiting = undefined
    const reason = `This took over ${PATIENCE_SECONDS} seconds. Try fewer atoms, a larger ε or a smaller n.`
    deadline = setTimeout(() => abandon(reason), PATIENCE_SECONDS * 1000)
  }

  return (question) => {
    waiting = question
    if (deadline !== undefined)
      overtake ??= setTimeout(() => abandon('The values have changed.'), OVERTAKE_MS)
    sendWaiting()
  }
}
