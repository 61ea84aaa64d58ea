// Runs one compiled program, and reports its default export, or else the last result that it printed.
import { inspect } from 'node-inspect-extracted'
import { GiryError } from '../../../src/index.js'
import { type Job, type RunnerMessage, SCRIPT_NAME } from '../protocol.js'
import { serve } from './channel.js'
import { captureConsole } from './console.js'
import { requireFor } from './modules.js'
import { throttled } from './progress.js'
import { isResult, reportOn } from './report.js'
import { watchTimers } from './timers.js'

type Send = (message: RunnerMessage) => void
type Script = (require: (name: string) => object, exports: object) => Promise<void>

/** An error's line is in the program, which may be far up the library's stack. */
Error.stackTraceLimit = 300

const failure = (error: unknown): RunnerMessage => {
  if (!(error instanceof Error))
    return { type: 'failed', message: `The program threw ${inspect(error)}.`, stack: '' }
  const message = error instanceof GiryError ? error.message : `${error.name}: ${error.message}`
  return { type: 'failed', message, stack: String(error.stack) }
}

const perform = async ({ code, width }: Job, send: Send): Promise<void> => {
  const progress = throttled((activity, fraction) => send({ type: 'progress', activity, fraction }))
  const timersDone = watchTimers()
  let lastPrinted: unknown
  captureConsole(
    (text) => send({ type: 'printed', text }),
    (values) => (lastPrinted = values.findLast(isResult) ?? lastPrinted)
  )
  const exports: { default?: unknown } = {}
  const script: Script = (0, eval)(
    `(async (require, exports) => {\n${code}\n})\n//# sourceURL=${SCRIPT_NAME}`
  )
  await script(requireFor(progress), exports)
  await timersDone()
  const shown = 'default' in exports ? await exports.default : lastPrinted
  const hasResult = 'default' in exports || shown !== undefined
  send({ type: 'finished', report: hasResult ? await reportOn(shown, width, progress) : undefined })
}

serve<Job, RunnerMessage>((job, send) => {
  let hasFailed = false
  const fail = (error: unknown): void => {
    if (!hasFailed) send(failure(error))
    hasFailed = true
  }
  addEventListener('error', (event) => {
    event.preventDefault()
    fail(event.error)
  })
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault()
    fail(event.reason)
  })
  // A program that closed its worker would seem to run for ever.
  Reflect.deleteProperty(globalThis, 'close')
  perform(job, send).catch(fail)
})
