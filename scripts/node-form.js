// The form of the package that Node loads. The code is CommonJS, which Jest and every Node can `require`. What
// `import` gets only passes its names on, and entry points share chunks, so every class exists once.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, isAbsolute, join, posix, relative, resolve, sep } from 'node:path'
import { build } from 'esbuild'
import { rolldown } from 'rolldown'
import { splitRoot } from './deferred.js'

const COMMAND = 'cli/main'
/** These are loaded by their paths. */
const LOADED_APART = ['parallel/perform', 'parallel/aside-main', 'plugins/hooks', 'plugins/compile']
/** These stay ES modules for `import`, since they load a package that must be imported too. */
const KEPT_AS_MODULES = ['plugins/plugin', 'plugins/directive', 'testing/imported']
/** These have declarations for each module system, since they name a default export or fast-check's classes. */
const DECLARED_TWICE = /^(plugins|testing)\//
/** Vega is made of ES modules, which Jest cannot load, so this file takes a copy of it along. */
const USES_VEGA = 'plot/svg.js'

const read = (file) => readFileSync(file, 'utf8')
const withSlashes = (path) => path.split(sep).join('/')

/** Each entry point as its path in dist/, without an ending. */
const entryPoints = () => {
  const subpaths = Object.entries(JSON.parse(read('package.json')).exports)
  const exported = subpaths
    .filter(([subpath]) => !subpath.endsWith('.json'))
    .map(([subpath, to]) => {
      if (to.require === undefined)
        throw new Error(`The export ${subpath} of package.json needs a "require".`)
      return posix.relative('dist', to.require).replace(/\.cjs$/, '')
    })
  return [...exported, COMMAND, ...LOADED_APART]
}

/** Bundled code sits one folder below dist/. This keeps `import.meta.url` as if it had not been moved. */
const keepLocations = (modules) => ({
  name: 'keep-locations',
  load: (file) =>
    read(file).replaceAll(
      'import.meta.url',
      `new URL('../${withSlashes(relative(modules, file))}', import.meta.url).href`
    )
})

/** Vega's build for browsers, since the one for Node awaits an optional native module as it loads. */
const bundleVega = async (modules) => {
  const { outputFiles, metafile } = await build({
    entryPoints: [join(modules, USES_VEGA)],
    bundle: true,
    minify: true,
    format: 'esm',
    legalComments: 'none',
    write: false,
    metafile: true
  })
  const load = (file) => (file === resolve(modules, USES_VEGA) ? outputFiles[0].text : null)
  return { plugin: { name: 'vega', load }, inputs: Object.keys(metafile.inputs) }
}

/** Each file takes time to load, so all that an entry point needs, and no earlier one, goes into one chunk. */
const chunksFor = async (bundle, names) => {
  const { output } = await bundle.generate({ format: 'cjs', exports: 'named' })
  return names.map((name, i) => {
    const needed = new Set(output.filter((chunk) => chunk.isEntry && chunk.name === name))
    for (const { imports } of needed)
      for (const chunk of output) if (imports.includes(chunk.fileName)) needed.add(chunk)
    const files = new Set([...needed].flatMap((chunk) => (chunk.isEntry ? [] : chunk.moduleIds)))
    return { name, test: (file) => files.has(file), priority: names.length - i }
  })
}

/** The ES module that stands for a CommonJS entry point. */
const facadeOf = ({ name, exports }) => {
  const from = `'./${basename(name)}.cjs'`
  if (exports.length === 0) return `${name === COMMAND ? '#!/usr/bin/env node\n' : ''}import ${from}\n`
  if (exports.includes('default')) return `import all from ${from}\nexport default all.default\n`
  return `export { ${exports.join(', ')} } from ${from}\n`
}

/** Makes the declarations CommonJS too, so that both module systems see the same types. */
const convertDeclarations = (entries) => {
  const RELATIVE = /(?<=['"])(\.\.?\/[^'"]*)\.js(?=['"])/g
  const names = readdirSync('dist', { recursive: true }).filter((name) => name.endsWith('.d.ts'))
  for (const name of names.map((name) => withSlashes(name).slice(0, -'.d.ts'.length))) {
    const file = `dist/${name}.d.ts`
    const text = read(file)
    writeFileSync(`dist/${name}.d.cts`, text.replace(RELATIVE, '$1.cjs'))
    if (DECLARED_TWICE.test(name))
      writeFileSync(
        file,
        text.replace(RELATIVE, (whole, path) => (path.startsWith('../') ? `${path}.cjs` : whole))
      )
    else if (entries.includes(name)) writeFileSync(file, `export * from './${basename(name)}.cjs'\n`)
    else rmSync(file)
  }
}

/** Builds it from the ES modules in a folder. Returns the files of other packages that it holds. */
export const buildForNode = async (modules) => {
  const entries = entryPoints()
  const vega = await bundleVega(modules)
  const root = await splitRoot(modules)
  const bundle = await rolldown({
    input: {
      ...Object.fromEntries(entries.map((entry) => [entry, resolve(modules, `${entry}.js`)])),
      ...root.files
    },
    platform: 'node',
    tsconfig: false,
    external: (name) => name.endsWith('.cjs') || (!name.startsWith('.') && !isAbsolute(name)),
    plugins: [vega.plugin, keepLocations(modules)],
    checks: { pluginTimings: false }
  })
  const { output } = await bundle.write({
    dir: 'dist',
    format: 'cjs',
    exports: 'named',
    esModule: true,
    strict: true,
    comments: false,
    codeSplitting: { groups: await chunksFor(bundle, ['index', 'interpreters']) },
    entryFileNames: '[name].cjs',
    chunkFileNames: 'chunks/[name]-[hash].cjs'
  })
  root.remove()
  for (const chunk of output.filter(({ isEntry, name }) => isEntry && entries.includes(name)))
    writeFileSync(`dist/${chunk.name}.js`, facadeOf(chunk))
  for (const name of KEPT_AS_MODULES) copyFileSync(join(modules, `${name}.js`), `dist/${name}.js`)
  chmodSync(`dist/${COMMAND}.js`, 0o755)
  convertDeclarations(entries)
  return vega.inputs
}
