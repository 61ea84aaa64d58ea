// node bench/suites/generated.js [FROM] [TO]: checks the generated programs of the seeds from FROM up to TO.
// A seed always names the same program, so a long search can be run in parts. A failure prints as an expression in
// M, R, vec and pipe, which `build` in test/differential/generate.ts runs.
import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'

const [from = 0, to = from + 10_000] = process.argv.slice(2).map(Number)
const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

/** The checks are TypeScript, so they are bundled with the library's source. */
const loadChecks = () => {
  const folder = mkdtempSync(join(tmpdir(), 'giry-generated-'))
  const outfile = join(folder, 'kinds.cjs')
  try {
    buildSync({
      entryPoints: [inProject('test/differential/kinds.ts')],
      alias: { 'giry-ts': inProject('src/index.ts') },
      bundle: true,
      platform: 'node',
      outfile
    })
    return createRequire(import.meta.url)(outfile)
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const { kindNames, surveyKind } = loadChecks()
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
