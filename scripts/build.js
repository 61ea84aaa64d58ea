// Builds dist/ in two forms of the same code, with one set of declarations:
// - dist/modules/ has a file per source file, so that a user's bundler can drop whatever is unused;
// - the entry points that Node loads are bundled from those, since it is slow to load so many files.
//   They share chunks, so every class exists once whichever subpaths a program imports.
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, join, relative, sep } from 'node:path'
import { build } from 'esbuild'

const require = createRequire(import.meta.url)

const MODULES = 'dist/modules'
const VENDOR = `${MODULES}/vendor`
const COMMAND = 'cli/main.js'
/** These are loaded by their paths. */
const LOADED_APART = [
  'parallel/worker.js',
  'parallel/aside-main.js',
  'plugins/hooks.js',
  'plugins/compile.js'
]
const VENDORED_IMPORT = /from '(@stdlib\/[\w-]+|flatqueue|fft\.js)'/g

const read = (file) => readFileSync(file, 'utf8')
const pathFrom = (folder, file) => relative(folder, file).split(sep).join('/')

const compile = () => {
  const options = ['-p', 'tsconfig.json', '--outDir', MODULES, '--declarationDir', 'dist']
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), ...options], { stdio: 'inherit' })
}

/** Every supported platform has typed arrays, so @stdlib's long tests for them need not be bundled. */
const nativeArrays = {
  name: 'native-arrays',
  setup: ({ onResolve, onLoad }) => {
    onResolve({ filter: /^@stdlib\/array-(uint(8|16|32)|float64)$/ }, ({ path }) => ({
      path: `${path.replace(/^.*-(.)/, (_, first) => first.toUpperCase())}Array`,
      namespace: 'global'
    }))
    onLoad({ filter: /Array$/, namespace: 'global' }, ({ path }) => ({
      contents: `module.exports = ${path}`
    }))
  }
}

/** Points imports of small packages, which are slow to load one by one, at bundled copies. Returns their inputs. */
const vendor = async () => {
  const names = new Set()
  for (const name of readdirSync(MODULES, { recursive: true }).filter((name) => name.endsWith('.js'))) {
    const file = join(MODULES, name)
    const code = read(file).replace(VENDORED_IMPORT, (_, used) => {
      names.add(used)
      return `from './${pathFrom(join(file, '..'), VENDOR)}/${basename(used)}.js'`
    })
    writeFileSync(file, code)
  }
  const { metafile } = await build({
    entryPoints: Object.fromEntries([...names].map((name) => [basename(name), require.resolve(name)])),
    outdir: VENDOR,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    legalComments: 'none',
    plugins: [nativeArrays],
    banner: { js: '// From other packages. See THIRD-PARTY-LICENSES.txt in dist.' },
    metafile: true
  })
  // Splitting leaves imports of chunks for their side effects. They have none, and users' bundlers would warn.
  for (const file of Object.keys(metafile.outputs))
    writeFileSync(file, read(file).replace(/import"\.\/chunk-\w+\.js";/g, ''))
  return Object.keys(metafile.inputs)
}

/** A package with no licence file has its licence in its README. */
const licenceFiles = (folder) => {
  const files = ['LICENSE', 'NOTICE'].map((name) => join(folder, name)).filter(existsSync)
  return files.length > 0 ? files : [join(folder, 'README.md')]
}

/** Each distinct licence and notice of the bundled packages, under the names of those that carry it. */
const writeLicences = (inputs) => {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []))
  const holders = new Map()
  for (const folder of [...folders].sort())
    for (const file of licenceFiles(folder)) {
      const { name, version } = JSON.parse(read(join(folder, 'package.json')))
      holders.set(read(file), [...(holders.get(read(file)) ?? []), `${name} ${version}`])
    }
  const sections = [...holders].map(([text, names]) => `${names.join('\n')}\n\n${text}`)
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', sections.join(`\n${'='.repeat(80)}\n\n`))
}

/** Bundled code sits one folder below dist/. This keeps `import.meta.url` as if it had not been moved. */
const keepLocations = {
  name: 'keep-locations',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.js$/ }, ({ path }) => ({
      contents: read(path).replaceAll(
        'import.meta.url',
        `new URL('../${pathFrom(MODULES, path)}', import.meta.url).href`
      )
    }))
}

const bundleEntries = async () => {
  const exported = Object.values(JSON.parse(read('package.json')).exports).flatMap((to) => to.default ?? [])
  const entries = [...exported.map((file) => pathFrom('dist', file)), COMMAND, ...LOADED_APART]
  await build({
    entryPoints: entries.map((entry) => join(MODULES, entry)).filter(existsSync),
    outbase: MODULES,
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    tsconfigRaw: {},
    plugins: [keepLocations],
    logOverride: { 'ignored-bare-import': 'silent' }
  })
}

rmSync('dist', { recursive: true, force: true })
compile()
writeLicences(await vendor())
await bundleEntries()
// These find files beside themselves and run only in Node, so they have just the one form.
for (const folder of ['cli', 'parallel', 'plugins', 'queue'])
  rmSync(join(MODULES, folder), { recursive: true, force: true })
if (existsSync(`dist/${COMMAND}`)) chmodSync(`dist/${COMMAND}`, 0o755)
