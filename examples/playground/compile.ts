// The page's side of the compiler. Its worker runs no program, so it is kept from one run to the next.
import type { Compiled } from './protocol.js'
import { openSandbox, type Sandbox } from './sandbox.js'

let sandbox: Sandbox | undefined
let deliver: ((compiled: Compiled) => void) | undefined

const start = (script: string): Sandbox =>
  openSandbox(script, {
    onMessage: (compiled) => deliver?.(compiled as Compiled),
    onCrash: (message) => {
      sandbox = undefined
      deliver?.({ fault: { message } })
    }
  })

/** Compiles one program at a time: abort the last before asking for another. */
export const compile = async (source: string, signal: AbortSignal): Promise<Compiled> => {
  const { default: script } = await import('worker-script:compiler')
  signal.throwIfAborted()
  return new Promise((resolve, reject) => {
    const abandon = (): void => {
      sandbox?.close()
      sandbox = deliver = undefined
      reject(signal.reason)
    }
    signal.addEventListener('abort', abandon)
    deliver = (compiled) => {
      signal.removeEventListener('abort', abandon)
      resolve(compiled)
    }
    sandbox ??= start(script)
    sandbox.send(source)
  })
}
