// TypeScript for the command and the workers, which Node 20 cannot load by itself.
import { createJiti, type Jiti, type JitiOptions } from 'jiti'
import type { SourceMap } from 'node:module'
import { hasDirective } from './directive.js'
import { compiledBy, requireCompiler, warn } from './in-node.js'
import { libraryModules, peerFolders } from './lending.js'
import { inlineMapOf, originOf } from './source-maps.js'

/** Loads a model through jiti, against this copy of the library, and compiles the files that have the directive. */
export class Loader {
  readonly jiti: Jiti
  /** Node never sees these, since jiti runs the code itself. */
  private readonly maps: Map<string, SourceMap> = new Map()

  constructor(parent: string, options: JitiOptions = {}, isQuiet: boolean = false) {
    // Its cache knows a file only by its text, and so would outlive a new release of the compiler.
    const uncached = { ...options, fsCache: false }
    const plain = createJiti(parent, uncached)
    this.jiti = createJiti(parent, {
      ...uncached,
      virtualModules: libraryModules(),
      alias: peerFolders(),
      tsconfigPaths: true,
      transform: (file) => {
        const { source, filename: path = parent } = file
        if (!hasDirective(source)) return { code: plain.transform(file) }
        const compiled = compiledBy(requireCompiler(), {
          source,
          path,
          warn: isQuiet ? () => undefined : warn
        })
        const code = plain.transform({
          ...file,
          source: compiled,
          babel: { sourceMaps: 'inline', sourceFileName: path }
        })
        const map = inlineMapOf(code)
        if (map) this.maps.set(path, map)
        return { code }
      }
    })
  }

  /** Rewrites the stack of an error to name the user's own lines. */
  locate(error: unknown): void {
    if (!(error instanceof Error) || typeof error.stack !== 'string') return
    const frame = /^( +at .*):(\d+):(\d+)(?=\)?$)/gm
    const stack = error.stack.replace(frame, (whole, before: string, line: string, column: string) => {
      const [, map] = [...this.maps].find(([path]) => before.endsWith(path)) ?? []
      const origin = map && originOf(map, { line: Number(line), column: Number(column) - 1 })
      return origin ? `${before}:${origin.line}:${origin.column + 1}` : whole
    })
    Reflect.set(error, 'stack', stack)
  }
}
