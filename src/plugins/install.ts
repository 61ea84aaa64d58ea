import Module, { register } from 'node:module'
import { hasDirective } from './directive.js'
import { type HookSettings, synchronousHooks } from './hooks.js'
import { compiledBy, requireCompiler, warn } from './in-node.js'
import { lendToRequire } from './lending.js'

/** Node has no public hook for `require` before 22.15, so every loader wraps this method. */
interface Script {
  _compile: (this: Script, source: string, path: string, format?: string) => unknown
}

/** From this version on, `register` prints a warning. */
const REGISTER_IS_DEPRECATED = 26

interface Registrar {
  registerHooks: (hooks: object) => void
}

/** Makes this thread compile the files that it loads from now on, and show their own lines in stack traces. */
export const install = (settings: HookSettings = {}): void => {
  process.setSourceMapsEnabled(true)
  if (parseInt(process.versions.node) < REGISTER_IS_DEPRECATED)
    register(new URL('./hooks.js', import.meta.url), { data: settings })
  else (Module as unknown as Registrar).registerHooks(synchronousHooks(settings))
  if (settings.lendsLibrary) lendToRequire()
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
