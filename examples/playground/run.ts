// One run of a program: compiled, and then run in a sandbox of its own.
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping'
import { compile } from './compile.js'
import { type Fault, type Job, type Report, RunnerMessage, SCRIPT_NAME, SOURCE_NAME } from './protocol.js'
import { openSandbox } from './sandbox.js'

export interface Watcher {
  readonly onProgress: (activity: string, fraction: number) => void
  readonly onPrinted: (text: string) => void
  readonly onWarnings: (warnings: ReadonlyArray<Fault>) => void
}

export type Ending = { readonly report: Report | undefined } | { readonly fault: Fault }

const FRAME = new RegExp(`${SCRIPT_NAME}:(\\d{1,9}):(\\d{1,9})`, 'g')
const NAMED_LINE = new RegExp(`${SOURCE_NAME}:(\\d{1,9})`)

/**
 * The innermost place of the program in a stack trace. An error with none, such as impossible evidence, arose in
 * solving the default export, unless its message names a line.
 */
const locate = (message: string, stack: string, map: string, source: string): Fault => {
  const trace = new TraceMap(map)
  for (const [, line, column] of stack.matchAll(FRAME)) {
    // The runner puts one line before the program.
    const place = { line: Math.max(1, Number(line) - 1), column: Math.max(0, Number(column) - 1) }
    const found = originalPositionFor(trace, place)
    if (found.line !== null) return { message, line: found.line, column: found.column }
  }
  const named = NAMED_LINE.exec(message)
  if (named) return { message, line: Number(named[1]) }
  const exported = source.split('\n').findIndex((text) => /^\s*export default\b/.test(text))
  return stack !== '' && exported >= 0 ? { message, line: exported + 1 } : { message }
}

/** Rejects only when `signal` is aborted, or if the site's own files cannot be loaded. */
export const run = async (
  source: string,
  width: number,
  watcher: Watcher,
  signal: AbortSignal
): Promise<Ending> => {
  watcher.onProgress('Compiling', 0)
  const [compiled, { default: script }] = await Promise.all([
    compile(source, signal),
    import('worker-script:runner')
  ])
  signal.throwIfAborted()
  if ('fault' in compiled) return compiled
  watcher.onWarnings(compiled.warnings)
  watcher.onProgress('Running', 0)

  return new Promise((resolve, reject) => {
    const end = (ending: Ending): void => {
      sandbox.close()
      resolve(ending)
    }
    const onMessage = (message: unknown): void => {
      if (!RunnerMessage.is(message)) end({ fault: { message: 'The program broke the worker that ran it.' } })
      else if (message.type === 'progress') watcher.onProgress(message.activity, message.fraction)
      else if (message.type === 'printed') watcher.onPrinted(message.text)
      else if (message.type === 'failed')
        end({ fault: locate(message.message, message.stack, compiled.map, source) })
      else end({ report: message.report })
    }
    const sandbox = openSandbox(script, { onMessage, onCrash: (message) => end({ fault: { message } }) })
    signal.addEventListener('abort', () => {
      sandbox.close()
      reject(signal.reason)
    })
    sandbox.send({ code: compiled.code, width } satisfies Job)
  })
}
