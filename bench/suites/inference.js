// Eight schools by least effective draws a second, warm-up included, with one estimator for all; and a filter.
import * as M from '../../dist/index.js'
import { hasJags, jags } from '../lib/jags.js'
import { agree, figure, time } from '../lib/measure.js'
import { effects, errors, filter, schools } from '../lib/sampling-models.js'
import { webppl } from '../lib/webppl.js'
import { summary } from '../peers/ess.cjs'

const MEAN_MU = 4.41
const SD_MU = 3.3
const FILTER_LOG_EVIDENCE = -141.717406

const median = (runs) => runs.toSorted((a, b) => a.minEssPerSecond - b.minEssPerSecond)[runs.length >> 1]

const nuts = (model, n) =>
  [1, 2, 3].map((seed) => {
    const start = performance.now()
    const { draws } = M.infer(model, { method: 'nuts', seed, n, chains: 1 })
    const ms = performance.now() - start
    const columns = draws[0].map((_, i) => draws.map((draw) => draw[i]))
    return summary(columns, ms)
  })

const byJags = (seed) => {
  const model = `model {
    mu ~ dnorm(0, 1 / 25)
    tau ~ dt(0, 1 / 25, 1) T(0,)
    for (j in 1:8) {
      z[j] ~ dnorm(0, 1)
      theta[j] <- mu + tau * z[j]
      y[j] ~ dnorm(theta[j], 1 / sigma[j] ^ 2)
    }
  }`
  const data = { y: effects, sigma: errors }
  const { ms, columns } = jags({
    model,
    data,
    monitors: ['mu', 'tau', 'theta'],
    warmup: 1000,
    n: 100_000,
    seed
  })
  return summary(columns, ms)
}

const smc = (steps) =>
  time((seed) => M.infer(filter(steps), { method: 'smc', seed, n: 1000 }), { seconds: 2 })
const [short, long, theirs] = [
  smc(100),
  smc(1000),
  webppl("Infer({method: 'SMC', particles: 1000, model: linearGaussian})")
]
agree('filter', short.value.logEvidence, FILTER_LOG_EVIDENCE, 1.5)
agree('filter in WebPPL', theirs.logZ, FILTER_LOG_EVIDENCE, 1.5)
console.log(
  `filter: ${figure(short.ms)} ms, ${figure(theirs.ms / short.ms)} times as fast as WebPPL; ` +
    `ten times the steps take ${figure(long.ms / short.ms)} times as long`
)

const contenders = {
  'nuts on Real': nuts(schools(M.symbolic), 100_000),
  'nuts on plain numbers': nuts(
    schools((m) => m),
    3000
  ),
  'WebPPL MH': webppl("chain(50000, 'MH')").chains,
  'WebPPL HMC, tuned': webppl('chain(2000, {HMC: {steps: 5, stepSize: 0.4}})').chains
}
if (hasJags()) contenders.JAGS = [1, 2, 3].map(byJags)
else console.log('JAGS: skipped, since jags is not on the path')

const ours = median(contenders['nuts on Real']).minEssPerSecond
const rows = {}
for (const [name, runs] of Object.entries(contenders)) {
  const { mu, minEss, minEssPerSecond } = median(runs)
  agree(`schools, ${name}`, mu, MEAN_MU, 0.15 + (5 * SD_MU) / Math.sqrt(minEss))
  rows[name] = {
    'least ESS/s': figure(minEssPerSecond),
    'nuts on Real over this': figure(ours / minEssPerSecond)
  }
}
console.table(rows)
