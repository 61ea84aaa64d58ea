// Node's hooks for `import`. They run on a thread of their own.
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module'
import { fileURLToPath } from 'node:url'
import { hasDirective } from './directive.js'
import { compiledBy, warn } from './in-node.js'

/** How files are loaded on one thread. */
export interface HookSettings {
  /** Whether every import of the library gets this copy, wherever the importing file is. */
  readonly lendsLibrary?: boolean
  /** Whether warnings are left to another thread that loads the same files. */
  readonly isQuiet?: boolean
}

const LIBRARY = /^giry-ts(\/|$)/
const PEERS = /^(fp-ts|io-ts)(\/|$)/
const RUNTIME = 'giry-ts/runtime'

// Node gives the settings to one hook, and nothing to the others.
let settings: HookSettings = {}

export const initialize: InitializeHook<HookSettings> = (given) => {
  settings = given
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  const fromHere = { ...context, parentURL: import.meta.url }
  if (settings.lendsLibrary && LIBRARY.test(specifier)) return next(specifier, fromHere)
  try {
    return await next(specifier, context)
  } catch (error) {
    // A compiled helper needs the runtime even if it lies where the library is not installed.
    if (specifier === RUNTIME || (settings.lendsLibrary && PEERS.test(specifier)))
      return next(specifier, fromHere)
    throw error
  }
}

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context)
  const { format, source: bytes } = loaded
  if (!url.startsWith('file:') || !bytes || !/^(module|commonjs)/.test(format ?? '')) return loaded
  const source = typeof bytes === 'string' ? bytes : new TextDecoder().decode(bytes)
  if (!hasDirective(source)) return loaded
  const input = {
    source,
    path: fileURLToPath(url),
    isScript: format?.startsWith('commonjs'),
    warn: settings.isQuiet ? (): void => undefined : warn
  }
  return { ...loaded, source: compiledBy(await import('./compile.js'), input) }
}
