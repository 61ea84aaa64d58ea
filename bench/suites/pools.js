// Cards, dice and a Kalman filter. icepool's times are a stated baseline, each of one cold call, and not of this run.
// node bench/suites/pools.js [NAME...] runs the named rows only.
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { filteredTrack, TRACK } from '../../test/support/kalman.js'
import { agree, figure, peakMegabytes, time } from '../lib/measure.js'

const STEPS = 10_000
const PROCESSES = 5

/** The answer, and icepool 2.2.2's milliseconds. */
const rows = {
  straight: [192 / 54145, 5.3],
  matching: [3168 / 128639, 5.8],
  pairs: [11907 / 62500, 12],
  mixed: [10602879 / 409600, 6.2],
  birthday: [0.5072972343239854, 5400],
  risk: [0.6761136326317075, 145],
  bins: [4.2325952388],
  kalman: [filteredTrack(STEPS).mean[0]]
}

const measureRow = async (url, name) => {
  const run = (await import(url)).default[name]
  const { ms, firstMs, value } = time(() => run(TRACK, STEPS), { seconds: 0.5 })
  agree(name, value.value, rows[name][0], 1e-8)
  return { ms, firstMs, kind: value.kind, megabytes: peakMegabytes() }
}

if (process.env.MODELS) console.log(JSON.stringify(await measureRow(process.env.MODELS, process.argv[2])))
else {
  const { prepare } = await import('../lib/load.js')
  const env = { ...process.env, MODELS: await prepare(new URL('../lib/pool-models.js', import.meta.url)) }
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(rows)) {
    const runs = Array.from({ length: PROCESSES }, () =>
      JSON.parse(
        execFileSync(process.execPath, [fileURLToPath(import.meta.url), name], { env, timeout: 60_000 })
      )
    )
    const [ms, firstMs, megabytes] = ['ms', 'firstMs', 'megabytes'].map(
      (field) => runs.map((run) => run[field]).sort((a, b) => a - b)[PROCESSES >> 1]
    )
    const peer = rows[name][1]
    const against = peer
      ? `; icepool ${peer} ms: ${figure(peer / ms)}x as fast, ${figure(peer / firstMs)}x at first`
      : ''
    console.log(
      `${name}: ${figure(ms)} ms (first call ${figure(firstMs)}), ${megabytes} MB, ${runs[0].kind}${against}`
    )
  }
}
