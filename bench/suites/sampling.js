// Forward sampling beside a plain loop on the same generator, WebPPL and Squiggle; then memory and threads.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import tychei from 'seedrandom/lib/tychei.js'
import * as M from '../../dist/index.js'
import { sampleParallel } from '../../dist/parallel/index.js'
import { agree, figure, time } from '../lib/measure.js'
import * as models from '../lib/sampling-models.js'
import { webppl } from '../lib/webppl.js'

const N = 100_000
const PEER_N = 30_000
const ROUNDS = 21
const mean = (xs) => xs.reduce((a, b) => a + b, 0) / xs.length

// The loop gets the library's own ziggurat, which is quicker than the usual Box-Muller.
const standard = M.normal(0, 1).node.distribution
const drawNormal = (rng) => standard.draw(rng)

const loops = {
  sprinkler: (rng) => {
    const cloudy = rng.unit() < 0.5
    const rain = rng.unit() < (cloudy ? 0.8 : 0.2)
    const on = rng.unit() < (cloudy ? 0.1 : 0.5)
    const wet = rng.unit() < (rain && on ? 0.99 : rain || on ? 0.9 : 0)
    return rng.unit() < (wet ? 0.7 : 0) ? 1 : 0
  },
  continuous: (rng) =>
    drawNormal(rng) + drawNormal(rng) - Math.log(rng.unit()) * rng.unit() + drawNormal(rng),
  stump: (rng) => {
    let best = 0
    for (let i = 0; i < 22; i++) {
      const x = -Math.log(rng.unit())
      if (x <= 1 && x > best) best = x
    }
    return best
  }
}

/** The library's generator, read as the library reads it: quicker than its own `double`. */
class Stream {
  constructor(seed) {
    this.int32 = tychei(`loop ${seed}`).int32
  }

  unit() {
    return ((this.int32() >>> 11) + (this.int32() >>> 0) / 2 ** 32) / 2 ** 21
  }
}

const byHand = (draw, seed) => {
  const rng = new Stream(seed)
  const draws = new Array(N)
  for (let i = 0; i < N; i++) draws[i] = draw(rng)
  return draws
}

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
  const sides = [(seed) => byHand(loops[kind], seed), (seed) => M.sample(model, { n: N, seed })]
  // The two take turns, so that a slow spell of the machine falls on both.
  const rounds = Array.from({ length: ROUNDS }, (_, seed) =>
    sides.map((run) => time(() => run(seed), { leastRuns: 1, mostRuns: 1 }))
  )
  const [loop, ours] = sides.map((_, side) => ({
    ms: rounds.map((round) => round[side].ms).toSorted((a, b) => a - b)[ROUNDS >> 1],
    mean: mean(rounds[0][side].value)
  }))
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
