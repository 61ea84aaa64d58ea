/**
 * The compiler as a plugin for bundlers: `plugins: [giry.vite()]`.
 * @module giry-ts/plugin
 */
import { createUnplugin } from 'unplugin'
import { hasDirective } from './directive.js'

/** Makes the plugin for each bundler. The types are loose, so that no other bundler need be installed. */
export interface Plugins {
  /** For Vite and Vitest. */
  vite(): Record<'name', string>
  /** For Rollup. */
  rollup(): Record<'name', string>
  /** For Rolldown. */
  rolldown(): Record<'name', string>
  /** For esbuild. */
  esbuild(): Record<'name', string> & Record<'setup', (build: unknown) => void>
  /** For webpack. */
  webpack(): Record<'apply', (compiler: unknown) => void>
  /** For Rspack. */
  rspack(): Record<'apply', (compiler: unknown) => void>
}

/** Compiles the files that start with 'use giry', and leaves the others as they are. */
const giry = createUnplugin(() => ({
  name: 'giry-ts',
  // Before types are stripped, so that lines are the user's own.
  enforce: 'pre',
  transform: {
    filter: { id: /\.[cm]?[jt]sx?(\?|$)/, code: 'use giry' },
    async handler(source, id) {
      if (!hasDirective(source)) return undefined
      const { compile } = await import('./compile.js')
      const path = id.replace(/\?.*/, '')
      return compile({ source, path, isScript: path.endsWith('.cjs'), warn: (message) => this.warn(message) })
    }
  }
})) as unknown as Plugins

export default giry
