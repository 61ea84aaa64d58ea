// What it costs to load the library: time against a bare start of Node, and bytes in a user's bundle.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { buildSync } from 'esbuild'
import { figure } from '../lib/measure.js'

const ROUNDS = 21
const root = fileURLToPath(new URL('../..', import.meta.url))

/** The environment is empty, since some settings slow the start of Node, which would flatter the ratio. */
const runMs = (args) => {
  const start = performance.now()
  execFileSync(process.execPath, args, { cwd: root, env: {}, timeout: 20_000 })
  return performance.now() - start
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1]

// The two take turns, so that a busy moment slows both.
const rounds = Array.from({ length: ROUNDS }, () => [
  runMs(['-e', '0']),
  runMs(['--input-type=module', '-e', "import { normal } from 'giry-ts'; normal(0, 1)"]),
  runMs(['--input-type=module', '-e', "import * as M from 'giry-ts'; M.enumerate(M.uniformInt(1, 6))"])
])
const [bare, loaded, answered] = [0, 1, 2].map((side) => median(rounds.map((round) => round[side])))
console.log(
  `start Node ${figure(bare)} ms, and import giry-ts ${figure(loaded)} ms: ${figure(loaded / bare)}x (at most 2x)`
)
console.log(`import it and answer a first question ${figure(answered)} ms: ${figure(answered / bare)}x`)

const bundle = (label, contents) => {
  const { outputFiles, metafile } = buildSync({
    stdin: { contents, resolveDir: root },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true
  })
  const [{ inputs }] = Object.values(metafile.outputs)
  const special = Object.entries(inputs).filter(([file]) => file.includes('/vendor/'))
  const specialBytes = special.reduce((sum, [, { bytesInOutput }]) => sum + bytesInOutput, 0)
  const kilobytes = gzipSync(outputFiles[0].contents).length / 1000
  console.log(
    `${label}: ${figure(kilobytes)} KB gzipped; ${figure(specialBytes / 1000)} KB of @stdlib before gzip`
  )
  return kilobytes
}

const whole = bundle('everything', "export * from 'giry-ts'")
for (const interpreter of ['sample', 'enumerate'])
  assert.ok(
    bundle(`dice with ${interpreter}`, `export { flatMap, map, uniformInt, ${interpreter} } from 'giry-ts'`) <
      whole
  )
