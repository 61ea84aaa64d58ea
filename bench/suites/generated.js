// node bench/suites/generated.js [FROM] [TO]: checks the generated programs of the seeds from FROM up to TO.
// A seed always names the same program, so a long search can be run in parts. A failure prints as an expression in
// M, R, vec and pipe, which `build` in test/differential/generate.ts runs.
import { loadChecks } from '../lib/checks.js'

const [from = 0, to = from + 10_000] = process.argv.slice(2).map(Number)
const { kindNames, surveyKind } = loadChecks('test/differential/kinds.ts')
const seeds = Array.from({ length: to - from }, (_, i) => from + i)
const VERDICTS = ['compared', 'constant', 'impossible', 'failed']
let [judged, failed] = [0, 0]

for (const name of kindNames) {
  const start = process.cpuUsage()
  const { counts, failures } = surveyKind(name, seeds)
  const { user, system } = process.cpuUsage(start)
  const listed = Object.entries(counts).map(([note, count]) => `${count} ${note}`)
  console.log(`${name}: ${listed.join(', ')} (${((user + system) / 1e6).toFixed(1)} s of CPU)`)
  for (const failure of failures) console.log(failure)
  for (const verdict of VERDICTS) judged += counts[verdict] ?? 0
  failed += failures.length
}
console.log(`Seeds ${from} up to ${to}: ${judged} programs got a verdict, and ${failed} failed`)
if (failed > 0) process.exitCode = 1
