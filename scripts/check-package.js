// Checks the package as users get it: packed, and from a git URL (which installs the last commit).
// Each argument is the path of another Node under which to use the packed one.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { toolchainChecks } from './check-toolchains.js'
import { checkNodesWaysIn, checkWaysIn } from './check-ways-in.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const iris = join(root, '../shared/data/iris.csv')
/** It is no development dependency, since whoever installs from Git would have to fetch it. */
const JEST = 'jest@30.5'
const PROBLEM = ['--target', '2.5', '--epsilon', '0.1', '--delta', '0.05']

const run = (cwd, command, ...args) =>
  execFileSync(command, args, {
    cwd,
    encoding: 'utf8',
    timeout: 900_000,
    stdio: ['ignore', 'pipe', 'inherit']
  })
const tool = (name) => join(root, 'node_modules/.bin', name)

const installIn = (folder, what) =>
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', what)

const step = (name, check) => {
  check()
  console.log(`ok  ${name}`)
}

const DENOT = 'console.log(String(M.probability(denot(M.uniformInt(1, 6), 4, 4), (h) => h >= 3).rational))'
const subpaths = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith('.json'))
  .map((path) => `giry-ts${path.slice(1)}`)

const FILES = {
  'package.json': '{ "private": true, "type": "module" }',
  'denot.mjs': `import * as M from 'giry-ts'\nimport { denot } from 'giry-ts/stump'\n${DENOT}`,
  'denot.cjs': `const M = require('giry-ts')\nconst { denot } = require('giry-ts/stump')\n${DENOT}`,
  'subpaths.cjs': `const namesOf = (module) => Object.keys(module).sort().join()
    for (const name of ${JSON.stringify(subpaths)})
      import(name).then((loaded) => console.log(namesOf(loaded) === namesOf(require(name)) || name))`,
  'data.csv': 'id;Length\r\n1;1,5\r\n2;2\r\n3;3\r\n',
  'model.ts': `import { pipe } from 'fp-ts/lib/function.js'
    import * as M from 'giry-ts'
    const model: M.Measure<boolean> = pipe(M.Do, M.bind('die', () => M.uniformInt(1, 6)), M.map(({ die }) => die > 4))
    export default model`,
  'user.ts': `${subpaths.map((name, i) => `export * as subpath${i} from '${name}'`).join('\n')}
    import * as t from 'io-ts'
    import * as M from 'giry-ts'
    import { type MeasureSpec, TableCodec } from 'giry-ts/codec'
    import { text } from 'giry-ts/plot'
    import giry from 'giry-ts/plugin'
    import model from './model.js'
    export const plugin: { name: string } = giry.vite()
    export const spec: MeasureSpec = ['mixture', [[['dirac', 0], '1/3'], [['uniform', 0, 1], 0.7]]]
    export const saved: boolean = TableCodec(t.boolean).encode(M.enumerate(model)).entries[0].value
    export const charts: string[] = [text(M.enumerate(model)), text(M.law(M.normal(0, 1))), text(M.infer(model, { method: 'mh', seed: 1 }))]
    // @ts-expect-error The outcome is a boolean.
    export const wrong: M.Measure<number> = model`
}

const checkInstall = (label, folder, source) => {
  mkdirSync(folder)
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content)
  const install = (what) => installIn(folder, what)
  const node = (file) => run(folder, process.execPath, file)
  const giry = (...args) => JSON.parse(run(folder, join(folder, 'node_modules/.bin/giry'), ...args, '--json'))
  const checkPac = (file, column, misses, total) => {
    const { n, success } = giry('pac', '--data', file, '--column', column, ...PROBLEM, '--plot', 'pac.svg')
    assert.deepEqual([n, success.rational], [28, `${total ** 29n - misses ** 29n}/${total ** 29n}`])
    assert.match(readFileSync(join(folder, 'pac.svg'), 'utf8'), /^<svg/)
  }
  step(`${label}: installs`, () => install(source))
  step(`${label}: import and require`, () => {
    for (const file of ['denot.mjs', 'denot.cjs']) assert.equal(node(file), '211/243\n')
  })
  step(`${label}: giry pac`, () => checkPac('data.csv', 'length', 2n, 3n))
  if (existsSync(iris)) step(`${label}: giry pac on iris`, () => checkPac(iris, 'petal_length', 62n, 75n))
  step(`${label}: giry run`, () => assert.equal(giry('run', 'model.ts').result.entries[1].rational, '1/3'))
  // Only giry-ts/testing may need this optional peer, so all the above ran without it.
  install(`fast-check@${manifest.devDependencies['fast-check']}`)
  step(`${label}: every subpath has the same names for import and require`, () =>
    assert.equal(node('subpaths.cjs'), 'true\n'.repeat(subpaths.length))
  )
  step(`${label}: types`, () =>
    run(folder, tool('tsc'), '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', 'user.ts')
  )
}

const scratch = mkdtempSync(join(tmpdir(), 'giry-package-'))
try {
  step('packs', () => run(root, 'npm', 'pack', '--loglevel=error', '--pack-destination', scratch))
  const tarball = join(scratch, readdirSync(scratch)[0])
  step('publint', () => run(root, tool('publint'), 'run', tarball, '--strict'))
  step('attw', () => run(root, tool('attw'), tarball))
  checkInstall('packed', join(scratch, 'packed'), tarball)
  checkWaysIn(join(scratch, 'packed'), (name, check) => step(`packed: ${name}`, check))
  installIn(join(scratch, 'packed'), JEST)
  const checkUnder = toolchainChecks(join(scratch, 'packed'))
  for (const binary of [process.execPath, ...process.argv.slice(2)]) {
    const version = run(root, binary, '--version').trim()
    const stepUnder = (name, check) => step(`Node ${version}: ${name}`, check)
    checkUnder(binary, stepUnder)
    if (binary !== process.execPath) checkNodesWaysIn(join(scratch, 'packed'), binary, stepUnder)
  }
  checkInstall('git URL', join(scratch, 'git'), `git+${pathToFileURL(root).href.replace(/\/$/, '')}`)
} catch (error) {
  console.error(error.stdout ?? '', error.message)
  process.exitCode = 1
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
