// How often the interval of a rare event holds the truth, and how wide it is. RUNS is the option `n`.
import assert from 'node:assert/strict'
import * as M from '../../dist/index.js'
import { rareEvents } from '../../test/support/rare-events.js'
import { figure } from '../lib/measure.js'

const seeds = Number(process.env.SEEDS ?? 20)
const n = Number(process.env.RUNS ?? 100_000)

let [allCovered, allAsked] = [0, 0]
for (const [name, ask] of Object.entries(rareEvents(M))) {
  const start = process.cpuUsage()
  const answers = Array.from({ length: seeds }, (_, seed) => ask({ seed, n }))
  const seconds = process.cpuUsage(start).user / 1e6 / seeds
  const [[, truth]] = answers
  const covered = answers.filter(([{ lower, upper }]) => lower <= truth && truth <= upper).length
  const worst = Math.max(...answers.map(([{ value }]) => Math.abs(value / truth - 1)))
  console.log(
    `${name}, ${truth.toPrecision(2)}: ${covered} of ${seeds}, off by at most ${figure(100 * worst)}%, ${figure(seconds)} s`
  )
  allCovered += covered
  allAsked += seeds
}
console.log(`${((100 * allCovered) / allAsked).toFixed(1)}% of ${allAsked} intervals hold the truth`)
assert.ok(allCovered >= 0.9 * allAsked, 'the intervals miss too often')
