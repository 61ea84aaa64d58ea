import Module, { register } from 'node:module'
import { hasDirective } from './directive.js'
import type { HookSettings } from './hooks.js'
import { compiledBy, requireCompiler, warn } from './in-node.js'

/** Node has no public hook for `require` before 22.15, so every loader wraps this method. */
interface Script {
  _compile: (this: Script, source: string, path: string, format?: string) => unknown
}

/** Makes this thread compile the files that it loads from now on, and show their own lines in stack traces. */
export const install = (settings: HookSettings = {}): void => {
  process.setSourceMapsEnabled(true)
  register(new URL('./hooks.js', import.meta.url), { data: settings })
  const scripts = Module.prototype as unknown as Script
  const run = scripts._compile
  scripts._compile = function (source, path, ...rest) {
    if (!hasDirective(source)) return run.call(this, source, path, ...rest)
    const input = {
      source,
      path,
      isScript: rest[0] === 'commonjs',
      warn: settings.isQuiet ? (): void => undefined : warn
    }
    return run.call(this, compiledBy(requireCompiler(), input), path, ...rest)
  }
}
