// Variable elimination against pyAgrum, bayesjs and WebPPL. PYTHON names an interpreter that has pyAgrum, and
// NETWORKS a folder with answers.json and each network's JSON file.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import * as M from '../../dist/index.js'
import { fromJson, toMeasure } from '../../dist/networks/index.js'
import { agree, figure, peakMegabytes, time } from '../lib/measure.js'
import { webppl } from '../lib/webppl.js'

const here = (path) => fileURLToPath(new URL(path, import.meta.url))
const folder = process.env.NETWORKS ?? here('../../../shared/networks')
const read = (name) => JSON.parse(readFileSync(`${folder}/${name}.json`, 'utf8'))
const FLOAT = { weights: 'float' }

const hmm = (steps, options) => {
  let program = M.Do
  for (let t = 0; t < steps; t++) {
    const [before, now] = [`x${t - 1}`, `x${t}`]
    program = M.bind(now, (s) => M.bernoulli(t === 0 || s[before] ? 0.7 : 0.3))(program)
    program = M.tap((s) => M.observe(M.bernoulli(s[now] ? 0.9 : 0.1), t % 3 !== 2))(program)
  }
  return M.enumerate(M.map((s) => s[`x${steps - 1}`])(program), options).probability((x) => x).value
}

const chains = () => {
  const peer = webppl('staged(1000, true, hmmStep)')
  console.log(`hmm, 1,000 steps, staged WebPPL: ${figure(peer.ms)} ms`)
  for (const [label, options] of [
    ['floats', FLOAT],
    ['default weights', {}]
  ]) {
    const [short, long] = [1000, 10_000].map((steps) => time(() => hmm(steps, options), { seconds: 2 }))
    for (const { value } of [short, long]) agree('hmm', value, peer.mean)
    console.log(
      `  as a Do chain, ${label}: ${figure(short.ms)} ms, ${figure(peer.ms / short.ms)}x as fast; ` +
        `10,000 steps cost ${figure(long.ms / short.ms)}x as much`
    )
  }
}

const ask = (network, { query, evidence, marginal }, options) => {
  const table = M.enumerate(M.map((s) => s[query])(toMeasure(network, { evidence })), options)
  for (const [state, p] of Object.entries(marginal))
    agree(query, table.probability((s) => s === state).value, p)
}

/** The time of the queries on networks that were just read, and of the same queries again. */
const ours = (queries, options) => {
  const sources = [...new Set(queries.map(({ network }) => network))].map((name) => [name, read(name)])
  const load = () => new Map(sources.map(([name, json]) => [name, fromJson(json)]))
  const askAll = (networks) => queries.forEach((query) => ask(networks.get(query.network), query, options))
  const fresh = Array.from({ length: 7 }, load)
  const first = time(() => askAll(fresh.pop()), { leastRuns: 7, mostRuns: 7 }).ms
  const used = load()
  return { first, again: time(() => askAll(used), { seconds: 2 }).ms }
}

const pyAgrum = (queries) => {
  const run = spawnSync(process.env.PYTHON ?? 'python3', [here('../peers/agrum.py'), folder], {
    timeout: 60_000
  })
  if (run.status !== 0) return undefined
  const results = JSON.parse(run.stdout)
  results.forEach(({ marginal }, i) =>
    Object.entries(queries[i].marginal).forEach(([state, p]) => agree('pyAgrum', marginal[state], p))
  )
  return results.reduce((sum, { ms }) => sum + ms, 0)
}

const bayesjs = (queries) => {
  const { inferences } = createRequire(import.meta.url)('bayesjs')
  const { nodes } = read('alarm')
  const statesOf = Object.fromEntries(nodes.map(({ name, states }) => [name, states]))
  const convert = ({ name, states, parents, table }) => {
    const rows = table.map((row) => Object.fromEntries(states.map((state, i) => [state, row[i]])))
    const cases = parents.reduce(
      (partial, parent) =>
        partial.flatMap((when) => statesOf[parent].map((state) => ({ ...when, [parent]: state }))),
      [{}]
    )
    const cpt = parents.length > 0 ? cases.map((when, i) => ({ when, then: rows[i] })) : rows[0]
    return [name, { id: name, states, parents, cpt }]
  }
  return time(() => {
    const network = Object.fromEntries(nodes.map(convert))
    for (const { query, evidence, marginal } of queries) {
      const given = { ...evidence }
      for (const [state, p] of Object.entries(marginal))
        agree('bayesjs', inferences.junctionTree.infer(network, { [query]: state }, given), p, 1e-6)
    }
  }).ms
}

const compare = (title, queries, peerName, peerMs) => {
  console.log(
    `${title}, ${peerName}: ${peerMs ? `${figure(peerMs)} ms` : 'SKIPPED, it did not run (set PYTHON)'}`
  )
  const against = (ms) => `${figure(ms)} ms${peerMs ? ` (${figure(peerMs / ms)}x as fast)` : ''}`
  for (const [label, options] of [
    ['floats', FLOAT],
    ['default weights', {}]
  ]) {
    const { first, again } = ours(queries, options)
    console.log(`  ${label}: ${against(first)} on networks just read, ${against(again)} again`)
  }
}

chains()
if (existsSync(`${folder}/answers.json`)) {
  const queries = read('answers')
  const onAlarm = queries.filter(({ network }) => network === 'alarm')
  compare(`${queries.length} queries`, queries, 'pyAgrum', pyAgrum(queries))
  compare(`${onAlarm.length} queries on alarm`, onAlarm, 'bayesjs', bayesjs(onAlarm))
} else console.log('networks: SKIPPED, there is no answers.json (set NETWORKS)')
console.log(`peak memory: ${peakMegabytes()} MB`)
