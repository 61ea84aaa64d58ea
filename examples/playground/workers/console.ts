import { format } from 'node-inspect-extracted'
import { MAX_PRINTED_CHARACTERS, MAX_PRINTED_LINES } from '../protocol.js'

/** Sends what a program logs, as Node would print it, up to a limit. `notice` is given the values themselves. */
export const captureConsole = (print: (text: string) => void, notice: (values: unknown[]) => void): void => {
  let [calls, room] = [MAX_PRINTED_LINES, MAX_PRINTED_CHARACTERS]
  const isFull = (): boolean => calls <= 0 || room <= 0
  const log = (...values: unknown[]): void => {
    notice(values)
    if (isFull()) return
    const text = String(format(...values))
    print(text.slice(0, room))
    calls--
    room -= text.length
    if (isFull()) print('… The rest of the output is not shown.')
  }
  for (const name of ['log', 'info', 'warn', 'error', 'debug', 'dir', 'table'] as const) console[name] = log
}
