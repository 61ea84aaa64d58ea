// The exact interpreters against WebPPL's best form of each workload. Our side is the natural program.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from '../../dist/index.js'
import { denot } from '../../dist/stump/index.js'
import { agree, figure, peakMegabytes, time } from '../lib/measure.js'
import { webppl } from '../lib/webppl.js'

const FLOAT = { weights: 'float' }
const WARM = { seconds: 1.5, mostRuns: 500 }

/** Reads every entry, so that the time includes reducing each fraction. */
const meanOf = (m, options) =>
  M.enumerate(m, options).entries.reduce((sum, { value, probability }) => sum + value * probability, 0)

const total = (items) => items.reduce((sum, item) => sum + item, 0)
const stump = (draws) => denot(M.uniformInt(1, 100), 50, draws - 1)
const hmm = (steps) =>
  M.iterate(steps, true, (state, t) =>
    pipe(
      M.bernoulli(state ? 0.7 : 0.3),
      M.tap((next) => M.observe(M.bernoulli(next ? 0.9 : 0.1), t % 3 !== 2))
    )
  )
const flip = pipe(M.bernoulli(0.5), M.map(Number))

const workloads = [
  ['stump', 'stumpStaged(459)', () => meanOf(stump(459))],
  ['sum', 'diceSumStaged(100)', () => meanOf(M.map(M.vec.sum)(M.vec.iid(100, M.uniformInt(1, 6))))],
  [
    'keep',
    'keep3Staged(10)',
    () => meanOf(M.map((v) => total(M.vec.highest(v, 3)))(M.vec.iid(10, M.uniformInt(1, 10))))
  ],
  ['paths', 'exact(heads(20))', () => meanOf(M.map(total)(M.replicate(20, flip)))],
  ['hmm, floats', 'staged(1000, true, hmmStep)', () => meanOf(hmm(1000), FLOAT)]
]

const withPeers = !process.env.OURS_ONLY
for (const [name, expression, run] of workloads) {
  const ours = time(run, WARM)
  const peer = withPeers ? webppl(expression) : undefined
  if (peer) agree(name, ours.value, peer.mean, 1e-7)
  const against = peer ? `; WebPPL ${figure(peer.ms)} ms; ${figure(peer.ms / ours.ms)}x as fast` : ''
  console.log(`${name}: ${figure(ours.ms)} ms (first call ${figure(ours.firstMs)})${against}`)
}

const scaling = (name, run, small, large) => {
  const [a, b] = [small, large].map((size) => time(() => run(size), WARM).ms)
  console.log(`${name}: ${figure(a)} ms at ${small}, ${figure(b)} ms at ${large}: ${figure(b / a)}x the cost`)
  return a
}
scaling('stump, fractions', (draws) => meanOf(stump(draws)), 459, 4590)
scaling(
  '  its 51 powers alone',
  (draws) => Array.from({ length: 51 }, (_, k) => BigInt(50 + k) ** BigInt(draws)),
  459,
  4590
)
scaling('stump, floats', (draws) => meanOf(stump(draws), FLOAT), 459, 4590)
scaling('hmm, floats', (steps) => meanOf(hmm(steps), FLOAT), 1000, 10_000)

const continuous = (n) => M.law(denot(M.exponential(1), 1, n))
const closedForm = scaling('closed-form denot, law and cdf', (n) => continuous(n).cdf(0.9), 21, 1_000_000)
if (withPeers) {
  const peer = webppl('forwardRuns(100000, stump(22, 1, exp1))')
  const mean = time(() => continuous(21).mean(), WARM)
  agree('stump-sampled', mean.value, peer.mean, 0.002)
  console.log(
    `  WebPPL's 100,000 samples: ${figure(peer.ms)} ms; ${figure(peer.ms / closedForm)}x as fast, ` +
      `and ${figure(peer.ms / mean.ms)}x for the mean, which is integrated (${figure(mean.ms)} ms)`
  )
}
console.log(`peak memory: ${peakMegabytes()} MB`)
