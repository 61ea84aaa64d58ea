// Cards, dice and a Kalman filter. icepool's times are a stated baseline, each of one cold call, and not of this run.
// node bench/suites/pools.js [NAME...] runs the named rows only.
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { filteredTrack, TRACK } from '../../test/support/kalman.js'
import { agree, figure, peakMegabytes } from '../lib/measure.js'

const STEPS = 10_000
const PROCESSES = 3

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

/** The milliseconds of one call: by the clock, or on the processors if the machine is so busy that those are fewer. */
const timed = (run) => {
  const [clock, used] = [performance.now(), process.cpuUsage()]
  const answer = run(TRACK, STEPS)
  const { user, system } = process.cpuUsage(used)
  return { answer, ms: Math.min(performance.now() - clock, (user + system) / 1000 || Infinity) }
}

const measureRow = async (url, name) => {
  const run = (await import(url)).default[name]
  const { answer, ms: firstMs } = timed(run)
  const megabytes = peakMegabytes()
  agree(name, answer.value, rows[name][0], 1e-8)
  const count = Math.max(1, Math.min(101, Math.floor(2000 / firstMs)))
  const times = Array.from({ length: count }, () => timed(run).ms).sort((a, b) => a - b)
  return { ms: times[count >> 1], firstMs, kind: answer.kind, megabytes }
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
