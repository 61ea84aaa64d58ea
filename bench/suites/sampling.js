// Forward sampling beside a plain loop on the same generator, WebPPL and Squiggle; then memory and threads.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import * as M from '../../dist/index.js'
import { sampleParallel } from '../../dist/parallel/index.js'
import { byHand, loops } from '../lib/loops.js'
import { agree, figure, inTurns } from '../lib/measure.js'
import * as models from '../lib/sampling-models.js'
import { webppl } from '../lib/webppl.js'

const N = 100_000
const PEER_N = 30_000
const ROUNDS = 21
const mean = (xs) => xs.reduce((a, b) => a + b, 0) / xs.length

const squiggles = {
  continuous: `a = normal(0, 1)
    b = a + normal(0, 1)
    mean(b + exponential(1) * uniform(0, 1) + normal(0, 1))`,
  stump: `xs = List.make(22, {|| exponential(1) -> SampleSet.map({|x| x <= 1 ? x : 0})})
    mean(List.reduce(xs, xs[0], {|a, b| SampleSet.max(a, b)}))`
}

const timeSquiggle = async (code) => {
  const { run: squiggle } = await import('@quri/squiggle-lang')
  let best = { ms: Infinity }
  for (let seed = 0; seed < 3; seed++) {
    const start = performance.now()
    const output = await squiggle(code, {
      environment: { sampleCount: N, xyPointLength: 1000, seed: `${seed}` }
    })
    const ms = performance.now() - start
    if (ms < best.ms) best = { ms, mean: Number(output.getEndResult().value.toString()) }
  }
  return best
}

const workloads = [
  ['forward, discrete, Do', models.sprinkler, 'sprinkler', 'sprinkler', 0.45297, 0.5],
  ['forward, continuous, Do', models.continuous, 'continuous', 'continuous5', 0.5, 1.9],
  ['forward, continuous, gen', models.continuousGen, 'continuous', 'continuous5', 0.5, 1.9],
  ['stump-sampled', models.stump, 'stump', 'stump(22, 1, exp1)', 0.89295, 0.1]
]

// Each workload runs in a process of its own, as WebPPL's do.
if (process.argv[2] !== undefined) {
  const [, model, kind] = workloads[process.argv[2]]
  const sides = [(seed) => byHand(loops[kind], N, seed), (seed) => M.sample(model, { n: N, seed })]
  const [loop, ours] = inTurns(sides, ROUNDS).map(({ ms, value }) => ({ ms, mean: mean(value) }))
  console.log(JSON.stringify({ loop, ours }))
  process.exit()
}
const inProcess = (index) =>
  JSON.parse(
    execFileSync(process.execPath, [process.argv[1], `${index}`], { encoding: 'utf8', timeout: 60_000 })
  )

const peers = {}
const rows = {}
for (const [index, [name, , kind, program, expected, sd]] of workloads.entries()) {
  const { ours, loop } = inProcess(index)
  const { theirs, vectorised } = (peers[kind] ??= {
    theirs: webppl(`forwardRuns(${PEER_N}, ${program})`),
    vectorised: squiggles[kind] && (await timeSquiggle(squiggles[kind]))
  })
  for (const value of [ours.mean, loop.mean, theirs.mean, vectorised?.mean ?? expected])
    agree(name, value, expected, (5 * sd) / Math.sqrt(PEER_N))
  rows[name] = {
    'draws/s': figure((N / ours.ms) * 1000),
    'cost over a loop': figure(ours.ms / loop.ms),
    'faster than WebPPL': figure(theirs.ms / PEER_N / (ours.ms / N)),
    'faster than Squiggle': vectorised ? figure(vectorised.ms / ours.ms) : '-'
  }
}
console.table(rows)

const next = M.sampler(models.continuous, { seed: 1 })
const heapAfter = (draws) => {
  let least = Infinity
  for (let i = 0; i < draws; i++) {
    next()
    if (i % 50_000 === 0) least = Math.min(least, process.memoryUsage().heapUsed)
  }
  return least / 2 ** 20
}
const [early, , late] = [1e6, 8e6, 1e6].map(heapAfter)
console.log(
  `sampler: the heap holds ${figure(early)} MB in the first million draws, ${figure(late)} MB in the tenth`
)

const onThreads = async (workers) => {
  const model = { module: new URL('../lib/sampling-models.js', import.meta.url), export: 'stump' }
  const start = performance.now()
  const draws = await sampleParallel(model, { n: 4e6, seed: 1, workers })
  return { ms: performance.now() - start, mean: mean(draws) }
}
const ratios = []
for (let round = 0; round < 3; round++) {
  const [one, two] = [await onThreads(1), await onThreads(2)]
  assert.equal(one.mean, two.mean)
  ratios.push(one.ms / two.ms)
}
console.log(
  `parallel: two workers are ${ratios.map(figure).join(', ')} times as fast as one, in three rounds`
)
