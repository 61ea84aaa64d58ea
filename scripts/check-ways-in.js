// Checks each way of compiling 'use giry', in a folder where the package is installed.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const tool = (name) => fileURLToPath(new URL(`../node_modules/.bin/${name}`, import.meta.url))
const babel = createRequire(import.meta.url).resolve('@babel/core')

// Only the compiler makes craps exact. The forgotten yield* is on line 14, and the throw on line 18.
const model = (type, imports = "import * as M from 'giry-ts'") => `// A comment may come first.
'use giry'
${imports}

const die = M.uniformInt(1, 6)
const roll = () => M.gen(function* () { return (yield* die) + (yield* die) })
const craps = M.gen(function* () {
  const point${type} = yield* roll()
  if (point < 4 || point === 7 || point > 10) return point === 7 || point === 11
  for (let sum = yield* roll(); sum !== 7; sum = yield* roll()) if (sum === point) return true
  return false
})
const careless = M.gen(function* () {
  M.condition(false)
})
const faulty = M.gen(function* () {
  const face${type} = yield* die
  if (face > 0) throw new RangeError('planted')
})
`

const REPORT = `console.log(String(M.probability(craps, (won) => won, { sampling: false }).rational), typeof careless)
try {
  M.sample(faulty, { n: 1, seed: 1 })
} catch (error) {
  console.log(error.stack.split('\\n')[1])
}`

const [JS, TS] = ['', ': number'].map((type) => model(type))

const FILES = {
  'node/game.mjs': JS + REPORT,
  'node/game.cjs': model('', "const M = require('giry-ts')") + REPORT,
  'typed/game.ts': TS + REPORT,
  'script/package.json': '{ "type": "commonjs" }',
  'script/game.ts': TS + REPORT,
  'vitest/game.test.ts': `${TS}it('runs', () => {\n${REPORT}\n})`,
  'vitest.config.js': `import giry from 'giry-ts/plugin'
    export default { plugins: [giry.vite()], test: { globals: true, include: ['vitest/*.test.ts'] } }`,
  'vite.config.js': `import giry from 'giry-ts/plugin'
    const lib = { entry: 'typed/game.ts', formats: ['es'], fileName: 'game' }
    export default { plugins: [giry.vite()], build: { lib, outDir: 'by-vite', sourcemap: true } }`,
  'esbuild.js': `import giry from 'giry-ts/plugin'
    import { build } from ${JSON.stringify(import.meta.resolve('esbuild'))}
    await build({ entryPoints: ['typed/game.ts'], bundle: true, sourcemap: true, outdir: 'by-esbuild', plugins: [giry.esbuild()] })`,
  'babel.cjs': `const options = { plugins: ['giry-ts/babel'], sourceMaps: 'inline' }
    const { code } = require(${JSON.stringify(babel)}).transformFileSync('node/game.mjs', options)
    require('node:fs').writeFileSync('node/by-babel.mjs', code)`,
  'command/game.ts': `${TS}export default craps`,
  'command/faulty.ts': `${TS}export default faulty`,
  'command/game.mjs': `${JS}export { craps, faulty }`,
  'command/helped.ts': "export { craps as default } from './game.mjs'",
  'workers.js': `import { sampleParallel } from 'giry-ts/parallel'
    for (const model of [{ module: 'command/faulty.ts' }, { module: 'command/game.mjs', export: 'faulty' }])
      await sampleParallel(model, { n: 4, seed: 1, workers: 2 }).catch(({ cause }) => console.log(cause.split('\\n')[1]))`,
  'plain.js': `import { createRequire } from 'node:module'
    await import('giry-ts')
    await import('giry-ts/plugin')
    console.log(Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes('@babel')))`
}

const commandsIn = (folder, binary) => {
  const attempt = (...args) => {
    const env = { ...process.env, NO_COLOR: '1', NODE_OPTIONS: '--max-old-space-size=2048' }
    const { status, stdout, stderr } = spawnSync(binary, args, {
      cwd: folder,
      env,
      encoding: 'utf8',
      timeout: 120_000
    })
    return { status, output: stdout + stderr }
  }
  const node = (...args) => {
    const { status, output } = attempt(...args)
    assert.equal(status, 0, output)
    return output
  }
  return { attempt, node }
}

const WARNING = /\.[cm]?[jt]s:14: a measure is dropped/
const checkOutput = (output) => {
  assert.match(output, /244\/495 object/)
  assert.match(output, WARNING)
  assert.match(output, /at .*game(\.test)?\.[cm]?[jt]s:18:\d+/)
}
const MAPPED = '--enable-source-maps'
const REGISTER = ['--import', 'giry-ts/register']

/** The ways in that rest on Node's own hooks, once `checkWaysIn` has written the files. */
export const checkNodesWaysIn = (folder, binary, step) => {
  const { attempt, node } = commandsIn(folder, binary)
  const giry = join(folder, 'node_modules/giry-ts/dist/cli/main.js')
  step('compiles under Node', () => checkOutput(node(...REGISTER, 'node/game.mjs')))
  step('compiles CommonJS under Node', () => checkOutput(node(...REGISTER, 'node/game.cjs')))
  step('compiles for giry run', () => {
    for (const file of ['command/game.ts', 'command/helped.ts'])
      for (const expected of [/244\/495/, WARNING]) assert.match(node(giry, 'run', file), expected)
    assert.match(attempt(giry, 'run', 'command/faulty.ts').output, /faulty\.ts:18: RangeError: planted/)
  })
  step('compiles in workers', () => {
    const output = node('workers.js')
    assert.match(output, /faulty\.ts:18:\d+[^]*game\.mjs:18:\d+/)
    assert.equal(output.split(WARNING).length - 1, 2, output)
  })
  step('loads Babel for no other file', () => assert.equal(node(...REGISTER, 'plain.js'), 'false\n'))
  step('compiles under tsx', () => checkOutput(node(tool('tsx'), ...REGISTER, 'typed/game.ts')))
  step('compiles under esbuild', () => checkOutput(node('esbuild.js') + node(MAPPED, 'by-esbuild/game.js')))
}

/** Calls `step` with a name and a check for each way in. */
export const checkWaysIn = (folder, step) => {
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  const { node } = commandsIn(folder, process.execPath)
  const mapped = (file) => node(MAPPED, file)
  checkNodesWaysIn(folder, process.execPath, step)
  step('compiles CommonJS under tsx', () => checkOutput(node(tool('tsx'), ...REGISTER, 'script/game.ts')))
  step('compiles under Vitest', () =>
    checkOutput(node(tool('vitest'), 'run', '--maxWorkers', '1', '--reporter', 'verbose'))
  )
  step('compiles in a Vite build', () => {
    checkOutput(node(tool('vite'), 'build') + mapped('by-vite/game.js'))
    assert.doesNotMatch(readFileSync(join(folder, 'by-vite/game.js'), 'utf8'), /@babel/)
  })
  step('compiles under Babel', () => checkOutput(node('babel.cjs') + mapped('node/by-babel.mjs')))
}
