// Compiled programs beside their hand-restructured forms, plain loops and their uncompiled selves.
// node bench/suites/compiler.js [NAME...] runs the named rows only.
import { execFileSync } from 'node:child_process'
import * as M from '../../dist/index.js'
import { prepare } from '../lib/load.js'
import { byHand, loops } from '../lib/loops.js'
import { agree, figure, inTurns, peakMegabytes, time } from '../lib/measure.js'
import restructured from '../lib/restructured.js'

const DRAWS = 100_000
const ROUNDS = 15
const mean = (xs) => xs.reduce((a, b) => a + b, 0) / xs.length
const ratio = (ours, theirs) =>
  `${figure(ours.ms)} ms against ${figure(theirs.ms)} ms, ${figure(ours.ms / theirs.ms)}x`

const natural = (name) => async (urls) => {
  const { run, want } = (await import(urls.natural)).default[name]
  const { firstMs } = time(run, { leastRuns: 1, mostRuns: 1 })
  const megabytes = peakMegabytes()
  const [ours, theirs] = inTurns([run, restructured[name]], ROUNDS)
  for (const { value } of [ours, theirs]) agree(name, value.value, want)
  return `${ratio(ours, theirs)}; first call ${figure(firstMs)} ms and ${megabytes} MB; ${ours.value.kind}`
}

const sampled = (name) => async (urls) => {
  const model = (await import(urls.compiled)).sampled[name]
  const sides = [(seed) => M.sample(model, { n: DRAWS, seed }), (seed) => byHand(loops[name], DRAWS, seed)]
  const [ours, loop] = inTurns(sides, ROUNDS)
  const centre = mean(loop.value)
  const error = Math.sqrt((2 * mean(loop.value.map((x) => (x - centre) ** 2))) / DRAWS)
  agree(name, mean(ours.value), centre, 5 * error)
  return ratio(ours, loop)
}

const numeric = (name) => async (urls) => {
  const modules = await Promise.all([import(urls.compiled), import(urls.uncompiled)])
  const [ours, plain] = inTurns(
    modules.map((module) => module.numeric[name]),
    ROUNDS
  )
  agree(name, ours.value, plain.value, 0)
  return ratio(ours, plain)
}

/** The cost of ten times the steps. */
const growth = (name, steps, ask, want, tolerance) => async (urls) => {
  const model = (await import(urls.compiled))[name]
  const [long, short] = inTurns(
    [10 * steps, steps].map((count) => (seed) => ask(model(count), seed)),
    5
  )
  for (const { value } of [long, short]) agree(name, value, want, tolerance)
  return ratio(long, short)
}

const inFloats = (model) => M.probability(model, (state) => state, { weights: 'float' }).value
const bySmc = (model, seed) => mean(M.infer(model, { method: 'smc', n: 500, seed }).draws)

const rowsOf = (prefix, names, row) =>
  Object.fromEntries(names.map((name) => [`${prefix}${name}`, row(name)]))
const rows = {
  ...rowsOf('', Object.keys(restructured), natural),
  ...rowsOf('sample.', Object.keys(loops), sampled),
  ...rowsOf('numeric.', ['mandelbrot', 'closures'], numeric),
  'growth.chain': growth('hiddenMarkov', 4000, inFloats, 0.8439436809860317, 1e-9),
  'growth.filter': growth('filter', 100, bySmc, 0, 0.3),
  'growth.smoother': growth('smoother', 50, bySmc, 0, 0.3)
}

const [first, ...rest] = process.argv.slice(2)
if (first === '--row') console.log(await rows[rest[0]](JSON.parse(rest[1])))
else {
  const models = new URL('../lib/compiled-models.js', import.meta.url)
  const urls = JSON.stringify({
    natural: await prepare(new URL('../../test/compiler/support/natural.js', import.meta.url)),
    compiled: await prepare(models),
    uncompiled: await prepare(models, { isCompiled: false })
  })
  // Each row has a process of its own, which holds no compiler and has been warmed by no other row.
  for (const name of first ? [first, ...rest] : Object.keys(rows)) {
    const command = [...process.execArgv, process.argv[1], '--row', name, urls]
    console.log(`${name}: ${execFileSync(process.execPath, command, { timeout: 120_000 }).toString().trim()}`)
  }
}
