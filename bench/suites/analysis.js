// Quick fits beside NUTS, leave-one-out on a large model, and two queue workers beside one.
// node bench/suites/analysis.js [fits|loo|queue]. The first needs the folder `shared`, and the last redis-server.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { loo } from '../../dist/bayes/index.js'
import * as M from '../../dist/index.js'
import { sampleQueued } from '../../dist/queue/index.js'
import { startRedis, startWorker } from '../../test/queue/servers.js'
import { load } from '../lib/load.js'
import { agree, figure, inTurns, peakMegabytes, time } from '../lib/measure.js'

const ONCE = { leastRuns: 1, mostRuns: 1 }

const fits = async () => {
  const file = new URL('../../../shared/race/wells.json', import.meta.url)
  if (!existsSync(file)) return console.log('wells: skipped, for want of its data')
  const { wells } = await load(new URL('../../test/density/race-models.js', import.meta.url))
  const model = wells(JSON.parse(readFileSync(file, 'utf8')).data)
  const meanBy = (method) => (seed) => M.infer(model, { method, seed }).summary(([a]) => a)
  const ways = {
    nuts: meanBy('nuts'),
    optimize: (seed) => ({ mean: M.optimize(model, { seed }).value[0] }),
    laplace: meanBy('laplace'),
    variational: meanBy('variational')
  }
  const times = inTurns(Object.values(ways), 7)
  const [nuts] = times
  Object.keys(ways).forEach((name, i) => {
    agree(name, times[i].value.mean, nuts.value.mean, 0.2 * nuts.value.sd)
    console.log(
      `wells by ${name}: ${figure(times[i].ms)} ms, ${figure(times[i].ms / nuts.ms)} of NUTS's time`
    )
  })
}

const leaveOneOut = async () => {
  const { model, truth } = (
    await load(new URL('../lib/large-models.js', import.meta.url))
  ).logisticRegression(10_000)
  const posterior = M.infer(model, { method: 'nuts', seed: 1 })
  const { ms, value } = time(() => loo(posterior), ONCE)
  // With so much data, the effective number of parameters is their count.
  agree('pLoo', value.pLoo, truth.length, 2)
  console.log(`loo of 10,000 rows and 4,000 draws: ${figure(ms / 1000)} s, ${peakMegabytes()} MB`)
}

const queue = async () => {
  const root = fileURLToPath(new URL('../lib', import.meta.url))
  const server = await startRedis()
  const running = [server]
  const run = async (n) => {
    const start = performance.now()
    const draws = await sampleQueued(
      { module: `${root}/sampling-models.js`, export: 'walk' },
      { redis: server.url, root, n, seed: 1 }
    )
    return { ms: performance.now() - start, sum: draws.reduce((a, b) => a + b) }
  }
  try {
    const runs = []
    while (runs.length < 2) {
      running.push(await startWorker(server.url, root))
      await run(6400)
      runs.push(await run(128_000))
    }
    agree('queue', runs[0].sum, runs[1].sum, 0)
    console.log(
      `one queue worker: ${figure(runs[0].ms / 1000)} s; two are ${figure(runs[0].ms / runs[1].ms)}x as fast`
    )
  } finally {
    await Promise.all(running.map((each) => each.kill()))
  }
}

const parts = { fits, loo: leaveOneOut, queue }
if (process.argv[2]) await parts[process.argv[2]]()
else
  for (const name of Object.keys(parts))
    execFileSync(process.execPath, [...process.execArgv, process.argv[1], name], {
      stdio: 'inherit',
      timeout: 180_000
    })
