// Loads a model that imports 'giry-ts' by name, from any folder, on the built library.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import giry from '../../dist/plugins/plugin.js'

const inProject = (path) => new URL(`../../${path}`, import.meta.url).href

const packages = {
  name: 'packages of the project',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^(giry-ts|fp-ts)(\/|$)/ }, ({ path }) => ({
      path: path.startsWith('fp-ts')
        ? inProject(`node_modules/${path}`)
        : inProject(`dist${path.slice('giry-ts'.length)}/index.js`),
      external: true
    }))
}

/** Writes the model at `url` as one module, which Node can load without the compiler. It lasts as long as this process. */
export const prepare = async (url, { isCompiled = true } = {}) => {
  const folder = mkdtempSync(join(tmpdir(), 'giry-bench-'))
  process.on('exit', () => rmSync(folder, { recursive: true }))
  const outfile = join(folder, 'model.mjs')
  const plugins = isCompiled ? [packages, giry.esbuild()] : [packages]
  await build({ entryPoints: [fileURLToPath(url)], bundle: true, format: 'esm', outfile, plugins })
  return pathToFileURL(outfile).href
}

/** The exports of the model at `url`. Unless it `isCompiled`, its 'use giry' does nothing. */
export const load = async (url, options) => import(await prepare(url, options))
