// A worker inside a sandboxed frame. The frame has no origin, so it shares no storage with the page, and its
// content security policy allows no request.
import { html } from '../site/dom.js'
import frameSource from './frame.html?raw'

const PULSE_MS = 1000
/** A frame that misses this many pulses has died with its process. */
const MAX_MISSED = 8

export interface Sandbox {
  readonly send: (message: unknown) => void
  /** Ends the worker, whatever it is doing. Nothing more is heard from it. */
  readonly close: () => void
}

export interface Listener {
  readonly onMessage: (message: unknown) => void
  readonly onCrash: (reason: string) => void
}

export const openSandbox = (script: string, { onMessage, onCrash }: Listener): Sandbox => {
  const [worker, control] = [new MessageChannel(), new MessageChannel()]
  const frame = html('iframe', { sandbox: 'allow-scripts', hidden: '', srcdoc: frameSource })
  let missed = 0

  const pulse = setInterval(() => {
    control.port1.postMessage(null)
    if (++missed > MAX_MISSED) crash('The browser ended the program, most likely for using too much memory.')
  }, PULSE_MS)

  const close = (): void => {
    clearInterval(pulse)
    for (const { port1 } of [worker, control]) {
      port1.onmessage = null
      port1.close()
    }
    frame.remove()
  }

  const crash = (reason: string): void => {
    close()
    onCrash(reason)
  }

  worker.port1.onmessage = ({ data }) => onMessage(data)
  control.port1.onmessage = ({ data }) => (data === null ? (missed = 0) : crash(String(data)))
  frame.addEventListener(
    'load',
    () => frame.contentWindow?.postMessage(script, '*', [worker.port2, control.port2]),
    { once: true }
  )
  document.body.append(frame)
  return { send: (message) => worker.port1.postMessage(message), close }
}
