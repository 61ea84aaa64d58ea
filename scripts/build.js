// Builds dist/ in two forms of the same code:
// - dist/modules/ has an ES module for each source file, so that a user's bundler can drop whatever is unused;
// - Node loads bundles of those, since it is slow to load so many files. See node-form.js.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, join, relative, sep } from 'node:path'
import { build } from 'esbuild'
import { buildForNode } from './node-form.js'

const require = createRequire(import.meta.url)

const MODULES = 'dist/modules'
const VENDOR = `${MODULES}/vendor`
const VENDORED_IMPORT = /from '(@stdlib\/[\w-]+|flatqueue|fft\.js)'/g

const read = (file) => readFileSync(file, 'utf8')
const pathFrom = (folder, file) => relative(folder, file).split(sep).join('/')

const compile = () => {
  const options = ['-p', 'tsconfig.json', '--outDir', MODULES, '--declarationDir', 'dist']
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), ...options], { stdio: 'inherit' })
}

/** @stdlib's copies of what every supported platform has, and its long tests for that, need not be bundled. */
const natives = {
  name: 'natives',
  setup: ({ onResolve, onLoad }) => {
    onResolve({ filter: /^@stdlib\/array-(uint(8|16|32)|float64)$/ }, ({ path }) => ({
      path: `${path.replace(/^.*-(.)/, (_, first) => first.toUpperCase())}Array`,
      namespace: 'global'
    }))
    onResolve({ filter: /^@stdlib\/math-base-special-(ln|exp|sin|cos|tan)$/ }, ({ path }) => ({
      path: `Math.${path.replace(/^.*-/, '').replace('ln', 'log')}`,
      namespace: 'global'
    }))
    onResolve({ filter: /^@stdlib\/utils-define-property$/ }, () => ({
      path: 'Object.defineProperty',
      namespace: 'global'
    }))
    onLoad({ filter: /./, namespace: 'global' }, ({ path }) => ({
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
    plugins: [natives],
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

rmSync('dist', { recursive: true, force: true })
compile()
const vendored = await vendor()
writeLicences([...vendored, ...(await buildForNode(MODULES))])
// These are programs and build tools, which no bundle holds.
for (const folder of ['cli', 'plugins']) rmSync(join(MODULES, folder), { recursive: true })
