// How reading a CSV file grows with its length, and how quickly the command starts.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { agree, figure } from '../lib/measure.js'

const SIZES = [100_000, 1_000_000]
const ROUNDS = 3
const STARTS = 21
const main = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))
const self = fileURLToPath(import.meta.url)

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
const valueAt = (row) => ((row * 7919) % 10_000) / 100

const timed = (...args) => {
  const start = performance.now()
  const output = execFileSync(process.execPath, args, { encoding: 'utf8', timeout: 60_000 })
  return { ms: performance.now() - start, output }
}

/** Runs in a process of its own, so that the peak of memory is this reading's. */
const measureReading = async (file) => {
  const { readColumn } = await import('../../dist/codec/index.js')
  const [before, start] = [process.memoryUsage().rss, performance.now()]
  const values = readColumn(readFileSync(file), 'length').right
  const ms = performance.now() - start
  const megabytes = (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20
  assert.ok(values.every((x, row) => x === valueAt(row)))
  console.log(JSON.stringify({ ms, megabytes, rows: values.length }))
}

const report = (label, unit, [small, large]) =>
  console.log(
    `${label}: 100,000 rows ${figure(small)} ${unit}, a million ${figure(large)} ${unit}: ${figure(large / small)}x (at most 12x)`
  )

const compareSizes = (folder) => {
  const files = SIZES.map((size) => {
    const file = join(folder, `${size}.csv`)
    const rows = Array.from({ length: size }, (_, row) => `${row},${valueAt(row)},"plot ${row % 97}, north"`)
    writeFileSync(file, `id,length,site\n${rows.join('\n')}\n`)
    return file
  })
  const rounds = Array.from({ length: ROUNDS }, () =>
    files.map((file, i) => {
      const reading = JSON.parse(timed(self, file).output)
      assert.equal(reading.rows, SIZES[i])
      const problem = ['--target', '50', '--epsilon', '0.1', '--delta', '0.05', '--json']
      const { ms, output } = timed(main, 'pac', '--data', file, '--column', 'length', ...problem)
      // Of 10,000 equally likely values, the 1,001 from 40 to 50 are close enough to the target.
      agree('success', JSON.parse(output).success.value, 1 - 0.8999 ** 29)
      return { ...reading, commandMs: ms }
    })
  )
  const medians = (key) => SIZES.map((_, i) => median(rounds.map((round) => round[i][key])))
  report('readColumn, time', 'ms', medians('ms'))
  report('readColumn, added memory', 'MB', medians('megabytes'))
  report('giry pac --data', 'ms', medians('commandMs'))
}

const compareStarts = () => {
  // The two take turns, so that a busy moment slows both.
  const rounds = Array.from({ length: STARTS }, () => [timed('-e', '0').ms, timed(main, '--help').ms])
  const [bare, help] = [0, 1].map((side) => median(rounds.map((round) => round[side])))
  console.log(
    `start Node ${figure(bare)} ms, giry --help ${figure(help)} ms: ${figure(help / bare)}x (at most 3x)`
  )
}

if (process.argv.length > 2) await measureReading(process.argv[2])
else {
  const folder = mkdtempSync(join(tmpdir(), 'giry-bench-'))
  try {
    compareSizes(folder)
  } finally {
    rmSync(folder, { recursive: true })
  }
  compareStarts()
}
