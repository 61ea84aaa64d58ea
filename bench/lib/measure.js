import assert from 'node:assert/strict'

/** The median time of `run(index)` in milliseconds, its first time, and its last result. */
export const time = (run, { seconds = 3, leastRuns = 3, mostRuns = 200 } = {}) => {
  const times = []
  let value
  const end = performance.now() + seconds * 1000
  while (times.length < leastRuns || (times.length < mostRuns && performance.now() < end)) {
    const start = performance.now()
    value = run(times.length)
    times.push(performance.now() - start)
  }
  return { ms: times.toSorted((a, b) => a - b)[(times.length - 1) >> 1], firstMs: times[0], value }
}

/** `time` for each of `sides`. They take turns, so that a slow spell of the machine falls on all. */
export const inTurns = (sides, rounds) => {
  const all = Array.from({ length: rounds }, (_, round) =>
    sides.map((run) => time(() => run(round), { leastRuns: 1, mostRuns: 1 }))
  )
  return sides.map((_, side) => ({
    ...all[0][side],
    ms: all.map((round) => round[side].ms).toSorted((a, b) => a - b)[rounds >> 1]
  }))
}

/** Stops the suite unless two answers agree to within `tolerance`. */
export const agree = (name, ours, theirs, tolerance = 1e-9) =>
  assert.ok(Math.abs(ours - theirs) <= tolerance, `${name}: ${ours} differs from ${theirs}`)

/** The most memory this process has held, in megabytes. */
export const peakMegabytes = () => Math.round(process.resourceUsage().maxRSS / 1024)

/** A figure to three significant digits. */
export const figure = (x) => Number(x.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 6 })

/** The processor time of this process so far, on all its threads. */
export const cpuSeconds = () => {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1e6
}

export const median = (xs) => xs.toSorted((a, b) => a - b)[(xs.length - 1) >> 1]
