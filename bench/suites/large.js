// NUTS on many rows and on a large matrix, each in a process of its own.
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import * as M from '../../dist/index.js'
import { load } from '../lib/load.js'
import { agree, cpuSeconds, figure, peakMegabytes } from '../lib/measure.js'

const fitHere = async (name, size, chains) => {
  const { model, truth } = (await load(new URL('../lib/large-models.js', import.meta.url)))[name](size)
  const start = cpuSeconds()
  const posterior = M.infer(model, { method: 'nuts', seed: 1, chains })
  const seconds = cpuSeconds() - start
  const sizes = truth.map((expected, i) => {
    const { mean, sd, ess } = posterior.summary((draw) => draw[i])
    agree(`${name}, parameter ${i}`, mean, expected, 5 * sd)
    return ess
  })
  return { seconds, megabytes: peakMegabytes(), ess: Math.min(...sizes) }
}

const fitApart = (name, size, chains) => {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), name, String(size), String(chains)]
  const { seconds, megabytes, ess } = JSON.parse(execFileSync(process.execPath, args, { timeout: 450_000 }))
  console.log(
    `${name} of ${size}, ${chains} chains: ${figure(seconds)} s, ${megabytes} MB, least ESS ${figure(ess)}`
  )
  return { seconds, megabytes }
}

const [name, size, chains] = process.argv.slice(2)
if (name !== undefined) console.log(JSON.stringify(await fitHere(name, Number(size), Number(chains))))
else {
  fitApart('gaussianProcess', 100, 2)
  const [small, large] = [10_000, 100_000].map((rows) => fitApart('logisticRegression', rows, 4))
  console.log(
    `Ten times the rows take ${figure(large.seconds / small.seconds)} times the time, and ` +
      `${figure(large.megabytes / small.megabytes)} times the memory`
  )
}
