// NUTS against CmdStan, by the least bulk effective size for each CPU second of two chains, warm-up included.
// node bench/suites/stan.js [NAME...] runs the named models only.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import * as M from '../../dist/index.js'
import { prepare } from '../lib/load.js'
import { agree, cpuSeconds, figure, median } from '../lib/measure.js'
import { hasStan, stanRate } from '../lib/stan.js'

const NAMES = ['schools', 'garch', 'mixture', 'radon', 'wells', 'items', 'diamonds', 'markov', 'process']
const race = (file) => new URL(`../../../shared/race/${file}`, import.meta.url)
const problem = (name) => JSON.parse(readFileSync(race(`${name}.json`), 'utf8'))

/** Our rate for a model that this process has not met, and then for the same model again. */
const fitHere = async (url, name, seed) => {
  const models = await import(url)
  const fit = async (name, seed) => {
    const { data, reference } = problem(name)
    // V8's own threads are still compiling for the work before this.
    await setTimeout(300)
    const start = cpuSeconds()
    const posterior = M.infer(models[name](data), { method: 'nuts', seed, chains: 2 })
    const seconds = cpuSeconds() - start
    const sizes = reference.map((expected, i) => {
      const { mean, mcse, ess } = posterior.summary((draw) => draw[i])
      agree(`${name}, ${expected.name}`, mean, expected.mean, 5 * Math.hypot(mcse, expected.mcse))
      return ess
    })
    return Math.min(...sizes) / seconds
  }
  await fit(name === 'radon' ? 'garch' : 'radon', 0)
  return [await fit(name, seed), await fit(name, seed + 3)]
}

const fitApart = (url, name, seed) => {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), '--fit', url, name, String(seed)]
  return JSON.parse(execFileSync(process.execPath, args, { timeout: 60_000 }))
}

/** With the diagonal metric diamonds takes minutes, and with the dense one so do the large models. */
const metricsFor = (name, size) =>
  name === 'diamonds' ? ['dense_e'] : size > 50 ? ['diag_e'] : ['diag_e', 'dense_e']

const compare = async (names) => {
  const url = await prepare(race('models.mjs'))
  const rows = {}
  const means = [1, 1]
  for (const name of names) {
    const { data, reference } = problem(name)
    const stan = stanRate(fileURLToPath(race(`${name}.stan`)), data, metricsFor(name, reference.length))
    const runs = [1, 2, 3].map((seed) => fitApart(url, name, seed))
    const [first, again] = [0, 1].map((i) => median(runs.map((rates) => rates[i])))
    means[0] *= (first / stan) ** (1 / names.length)
    means[1] *= (again / stan) ** (1 / names.length)
    rows[name] = {
      'giry-ts': figure(first),
      Stan: figure(stan),
      ratio: figure(first / stan),
      'ratio when fitted again': figure(again / stan)
    }
  }
  console.table(rows)
  console.log(`Geometric mean: ${figure(means[0])} times Stan, and ${figure(means[1])} when fitted again`)
}

const args = process.argv.slice(2)
if (args[0] === '--fit') console.log(JSON.stringify(await fitHere(args[1], args[2], Number(args[3]))))
else if (!existsSync(race('models.mjs')))
  console.log('Skipped, since the folder shared is not beside the checkout')
else if (!hasStan()) console.log('Skipped, since STAN_ENV names no environment with cmdstan')
else await compare(args.length > 0 ? args : NAMES)
