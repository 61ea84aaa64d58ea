// Checks other runners and other versions of Node, in a folder where the package, fast-check and Jest are installed.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'

const tool = (path) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url))

const CRAPS = `const roll = M.gen(function* () { return (yield* M.uniformInt(1, 6)) + (yield* M.uniformInt(1, 6)) })
  const craps = M.gen(function* () {
    const point = yield* roll
    if (point < 4 || point === 7 || point > 10) return point === 7 || point === 11
    for (let sum = yield* roll; sum !== 7; sum = yield* roll) if (sum === point) return true
    return false
  })`

/** A law that fails reports its seed. */
const SEEDED = `fc.configureGlobal({ seed: 4242 })
  assert.throws(() => monadLaws({ instance: { of: () => M.of(0) } }), /seed: 4242,/)`

const JEST_TESTS = `
  test('obeys the seed of fast-check', () => { ${SEEDED} })
  afterEach(() => void (typeof jest !== 'undefined' && jest.resetModules()))
  test('compiles', () => expect(String(M.probability(craps, (won) => won, { sampling: false, budget: 1e6 }).rational)).toBe('244/495'))
  test('merges records', () =>
    expect(M.enumerate(M.map((face) => structuredClone({ odd: face % 2 }))(M.uniformInt(1, 6))).entries).toHaveLength(2))
  test('draws', async () => expect(await svg(M.law(M.normal(0, 1)))).toMatch(/^<svg.*Law/))
  test('uses workers', async () =>
    expect(await sampleParallel({ module: 'lent/model.ts' }, { n: 2, seed: 1, workers: 1 })).toEqual([6, 6]))`

const IMPORTS = {
  assert: 'node:assert',
  fc: 'fast-check',
  '* as M': 'giry-ts',
  '{ sampleParallel }': 'giry-ts/parallel',
  '{ svg }': 'giry-ts/plot',
  '{ monadLaws }': 'giry-ts/testing'
}
const lines = (write) => Object.entries(IMPORTS).map(write).join('\n')
const IMPORTED = lines(([names, from]) => `import ${names} from '${from}'`)
const REQUIRED = lines(([names, from]) => `const ${names.replace('* as ', '')} = require('${from}')`)

const TYPED = `import fc = require('fast-check')
  import M = require('giry-ts')
  import { arbitraryMeasure } from 'giry-ts/testing'
  export const die: M.Measure<number> = M.uniformInt(1, 6)
  export const third: M.Rational = M.ratio(1, 3)
  export const property = fc.property(arbitraryMeasure({ fc }), (m) => M.isMeasure(m))`

const FILES = {
  'jest/package.json': '{}',
  'jest/babel.config.json': '{ "plugins": ["giry-ts/babel"] }',
  'jest/required.test.js': `'use giry'\n${REQUIRED}\n${CRAPS}\n${JEST_TESTS}`,
  'jest/modules/package.json': '{ "type": "module" }',
  'jest/modules/imported.test.js': `'use giry'\n${IMPORTED}\n${CRAPS}\n${JEST_TESTS}`,
  'both.mjs': `${IMPORTED}
    import { createRequire } from 'node:module'
    const required = createRequire(import.meta.url)('giry-ts')
    assert.deepEqual(Object.keys(M), Object.keys(required).sort())
    for (const name of Object.keys(M)) assert.equal(M[name], required[name])
    ${SEEDED}
    assert.equal(fc.stringify([M.normal(0, 1), M.map(String)(M.of(0))]), '[Measure(normal(0, 1)),Measure(map)]')
    assert.match(await svg(M.sample(M.normal(0, 1), { n: 50, seed: 1 })), /^<svg/)
    assert.equal(M.infer(M.normal(0, 1), { method: 'nuts', seed: 1 }).divergences, 0)`,
  'types/required.cts': TYPED,
  'types/imported.mts': `import fc from 'fast-check'
    import type * as M from 'giry-ts'
    import { arbitraryMeasure } from 'giry-ts/testing'
    import { die, third } from './required.cjs'
    export const same: [M.Measure<number>, M.Rational] = [die, third]
    export const property = fc.property(arbitraryMeasure({ fc }), () => true)`,
  // A model whose helpers would each find a copy of the library that is not the running one.
  'lent/node_modules/giry-ts/index.js': "throw new Error('a second copy')",
  'lent/tsconfig.json': '{ "compilerOptions": { "paths": { "@parts/*": ["./parts/*"] } } }',
  'lent/parts/one.ts': "import * as M from 'giry-ts'\nexport const one: M.Measure<number> = M.of(1)",
  'lent/parts/two.mjs': "import * as M from 'giry-ts'\nexport const two = M.of(2)",
  'lent/parts/three.cjs': "exports.three = require('giry-ts').of(3)",
  'lent/model.ts': `'use giry'
    import * as M from 'giry-ts'
    import { one } from '@parts/one'
    import { three } from './parts/three.cjs'
    import { two } from './parts/two.mjs'
    export default M.gen(function* () { return (yield* one) + (yield* two) + (yield* three) })`,
  'server.js': `import * as M from 'giry-ts'
    import { loo } from 'giry-ts/bayes'
    import { inferParallel, sampleParallel } from 'giry-ts/parallel'
    const serve = async () => {
      const [third] = await sampleParallel({ module: process.argv[2], export: 'third' }, { n: 1, seed: 1 })
      const posterior = await inferParallel({ module: process.argv[2] }, { method: 'mh', seed: 1, workers: 1 })
      console.log(third instanceof M.Rational, M.isMeasure(posterior.toMeasure()), loo(posterior) instanceof Object)
    }
    serve().catch(({ message }) => console.log(message))`,
  'served.mjs': `import * as M from 'giry-ts'
    export const third = M.of(M.ratio(1, 3))
    export default M.tap(M.normal(0, 1), (mean) => M.observeAll(M.normal(mean, 1), [0.1, 0.5, 0.9]))`
}

/** Writes the files of the checks, and gives the function that runs them under one Node. */
export const toolchainChecks = (folder) => {
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  const outside = join(folder, '../outside')
  const bundle = (format, outfile) =>
    buildSync({
      entryPoints: [join(folder, 'server.js')],
      bundle: true,
      platform: 'node',
      format,
      outfile,
      metafile: true,
      logLevel: 'error'
    }).metafile
  const { inputs } = bundle('esm', join(folder, 'server/main.mjs'))
  bundle('cjs', join(outside, 'main.cjs'))
  assert.deepEqual(
    Object.keys(inputs).filter((file) => /giry-ts\/dist\/(?!modules)/.test(file)),
    [],
    'a server bundle holds one copy of the library'
  )

  return (binary, step) => {
    const temporary = join(folder, 'temporary')
    mkdirSync(temporary, { recursive: true })
    const node = (...args) => {
      const env = {
        ...process.env,
        NO_COLOR: '1',
        NODE_OPTIONS: '--max-old-space-size=2048',
        TMPDIR: temporary
      }
      const run = spawnSync(binary, args, { cwd: folder, env, encoding: 'utf8', timeout: 120_000 })
      assert.equal(run.status, 0, run.stdout + run.stderr)
      return run.stdout + run.stderr
    }
    const jest = (file, ...flags) => {
      const options = ['--rootDir', 'jest', '--config', '{}', '--cacheDirectory', join(folder, 'cache'), '-i']
      const output = node(...flags, 'node_modules/jest/bin/jest.js', ...options, '--testTimeout=100000', file)
      assert.match(output, /Tests: +5 passed, 5 total/)
    }
    step('import and require give the same objects', () => assert.equal(node('both.mjs'), ''))
    step('Jest', () => jest('required'))
    step('Jest with ES modules', () => jest('imported', '--experimental-vm-modules'))
    step('the command lends its library to helpers', () =>
      assert.match(node('node_modules/giry-ts/dist/cli/main.js', 'run', 'lent/model.ts'), /^[^]*\b6\b.* 1\b/)
    )
    step('leaves no compiled files', () => {
      assert.deepEqual(
        readdirSync(temporary).filter((name) => name.includes('jiti')),
        []
      )
      assert.equal(existsSync(join(folder, 'node_modules/.cache/jiti')), false)
    })
    if (binary !== process.execPath) return
    step('server bundles', () => {
      for (const file of ['server/main.mjs', join(outside, 'main.cjs')])
        assert.equal(node(file, 'served.mjs'), 'true true true\n')
      assert.match(node(join(outside, 'main.cjs'), join(outside, 'model.mjs')), /is part of a bundle/)
    })
    step('types under node16', () => {
      const options = ['--noEmit', '--strict', '--module', 'node16', '--target', 'es2022']
      node(tool('typescript/bin/tsc'), ...options, 'types/imported.mts')
    })
  }
}
