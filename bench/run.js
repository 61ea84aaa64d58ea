// node bench/run.js [SUITE...]: runs each suite in a process of its own, with its time and memory capped.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { fileURLToPath } from 'node:url'

const SECONDS_PER_SUITE = 600
const HEAP_MEGABYTES = 4096

const folder = fileURLToPath(new URL('suites/', import.meta.url))
const all = readdirSync(folder).map((file) => file.replace(/\.js$/, ''))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`)
for (const suite of chosen) {
  console.log(`\n## ${suite}`)
  const { status, error } = spawnSync(
    process.execPath,
    [`--max-old-space-size=${HEAP_MEGABYTES}`, `${folder}${suite}.js`],
    { stdio: 'inherit', timeout: SECONDS_PER_SUITE * 1000 }
  )
  if (status !== 0) {
    console.error(`${suite} failed: ${error?.message ?? `status ${status}`}. Suites: ${all.join(', ')}.`)
    process.exitCode = 1
  }
}
