/* eslint-disable @typescript-eslint/ban-ts-comment --
   Only doc comments reach the declarations, which must compile where fast-check is not installed. */
import { GiryError } from '../errors/giry-error.js'

/** @ts-ignore fast-check is optional. */
export type FastCheck = typeof import('fast-check').default

/** @ts-ignore fast-check is optional. */
export type Arbitrary<A> = import('fast-check').Arbitrary<A>

/** Options of everything that needs fast-check. */
export interface FastCheckOptions {
  /** The fast-check module. In Node it is found without this. */
  readonly fc?: FastCheck
}

/** A static import would make fast-check a requirement, and a top-level await would break `require`. */
export const fastCheck = (operation: string, { fc }: FastCheckOptions): FastCheck => {
  if (fc) return fc
  try {
    const { createRequire } = globalThis.process.getBuiltinModule('node:module')
    return createRequire(import.meta.url)('fast-check') as FastCheck
  } catch {
    throw new GiryError(
      'unsupported',
      `${operation}: fast-check could not be loaded. Install it with npm install --save-dev fast-check; outside Node, also pass it as { fc }.`
    )
  }
}
