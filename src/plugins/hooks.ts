// Node's hooks for `import`. Before Node 26 they run on a thread of their own, and are asynchronous.
import type { InitializeHook, LoadFnOutput, LoadHook, ResolveHook, ResolveHookContext } from 'node:module'
import { fileURLToPath } from 'node:url'
import { hasDirective } from './directive.js'
import { compiledBy, requireCompiler, warn } from './in-node.js'
import { isAlwaysLent, isLentIfMissing } from './lending.js'

/** How files are loaded on one thread. */
export interface HookSettings {
  /** Whether every import of the library gets this copy, wherever the importing file is. */
  readonly lendsLibrary?: boolean
  /** Whether warnings are left to another thread that loads the same files. */
  readonly isQuiet?: boolean
}

const fromHere = (context: ResolveHookContext): ResolveHookContext => ({
  ...context,
  parentURL: import.meta.url
})

const compiled = (url: string, loaded: LoadFnOutput, { isQuiet }: HookSettings): LoadFnOutput => {
  const { format, source: bytes } = loaded
  if (!url.startsWith('file:') || !bytes || !/^(module|commonjs)/.test(format ?? '')) return loaded
  const source = typeof bytes === 'string' ? bytes : new TextDecoder().decode(bytes)
  if (!hasDirective(source)) return loaded
  const input = {
    source,
    path: fileURLToPath(url),
    isScript: format?.startsWith('commonjs'),
    warn: isQuiet ? (): void => undefined : warn
  }
  return { ...loaded, source: compiledBy(requireCompiler(), input) }
}

// Node gives the settings to one hook, and nothing to the others.
let settings: HookSettings = {}

export const initialize: InitializeHook<HookSettings> = (given) => {
  settings = given
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (isAlwaysLent(specifier, settings)) return next(specifier, fromHere(context))
  try {
    return await next(specifier, context)
  } catch (error) {
    if (isLentIfMissing(specifier, settings)) return next(specifier, fromHere(context))
    throw error
  }
}

export const load: LoadHook = async (url, context, next) => compiled(url, await next(url, context), settings)

/** The same hooks for `registerHooks`. A file is never compiled twice, since its output has no directive. */
export const synchronousHooks = (own: HookSettings): object => ({
  resolve: (
    specifier: string,
    context: ResolveHookContext,
    next: (...args: unknown[]) => unknown
  ): unknown => {
    if (isAlwaysLent(specifier, own)) return next(specifier, fromHere(context))
    try {
      return next(specifier, context)
    } catch (error) {
      if (isLentIfMissing(specifier, own)) return next(specifier, fromHere(context))
      throw error
    }
  },
  load: (url: string, context: object, next: (...args: unknown[]) => LoadFnOutput): LoadFnOutput =>
    compiled(url, next(url, context), own)
})
