// A sandbox can load nothing, so each of the playground's workers is handed to it as the text of one script.
// `import('worker-script:runner')` gives that text for playground/workers/runner.ts.
import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build, type Plugin as BundlerPlugin } from 'esbuild'
import type { Plugin } from 'vite'

const PREFIX = 'worker-script:'
const NODE_ONLY = ['./parallel', './queue']

const repository = fileURLToPath(new URL('../..', import.meta.url))

/** The entry points that run in a browser, of those built for bundlers, and the source of each. */
export const entryPoints = (): Record<string, string> => {
  const { name, exports } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'))
  return Object.fromEntries(
    Object.keys(exports)
      .filter((path) => JSON.stringify(exports[path]).includes('"module":') && !NODE_ONLY.includes(path))
      .map((path) => [name + path.slice(1), join(repository, 'src', path, 'index.ts')])
  )
}

/** The source of a module that holds everything a program may import. Each part starts when it is asked for. */
const importable = (): string => {
  const fpTs = readdirSync(join(repository, 'node_modules/fp-ts/lib'))
    .filter((file) => file.endsWith('.js'))
    .map((file) => `fp-ts/lib/${file}`)
  const names = [...Object.keys(entryPoints()), 'io-ts', 'fast-check', ...fpTs]
  return `export default {${names.map((name) => `'${name}': () => require('${name}')`).join()}}`
}

const importableModules: BundlerPlugin = {
  name: 'importable-modules',
  setup: ({ onResolve, onLoad }) => {
    onResolve({ filter: /^importable-modules$/ }, ({ path }) => ({ path, namespace: 'generated' }))
    onLoad({ filter: /./, namespace: 'generated' }, () => ({
      contents: importable(),
      resolveDir: repository
    }))
  }
}

export const workerScripts = (): Plugin => ({
  name: 'worker-scripts',
  resolveId: (id) => (id.startsWith(PREFIX) ? `\0${id}` : undefined),
  async load(id) {
    if (!id.startsWith(`\0${PREFIX}`)) return undefined
    const { outputFiles, metafile } = await build({
      absWorkingDir: repository,
      entryPoints: [`examples/playground/workers/${id.slice(PREFIX.length + 1)}.ts`],
      alias: entryPoints(),
      plugins: [importableModules],
      define: { 'process.env': '{}', 'import.meta.url': '""' },
      bundle: true,
      // Names stay, since they show in messages and in what a program prints.
      minifyWhitespace: true,
      minifySyntax: true,
      write: false,
      metafile: true
    })
    for (const input of Object.keys(metafile.inputs))
      if (/^(src|examples)\//.test(input)) this.addWatchFile(resolve(repository, input))
    return `export default ${JSON.stringify(outputFiles[0].text)}`
  }
})
