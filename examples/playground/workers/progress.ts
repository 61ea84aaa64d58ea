/** Says what is being done, and the share of it that is done: 0 where that is not known. */
export type Progress = (activity: string, fraction: number) => void

const INTERVAL_MS = 100
/** This many changes of activity are passed on at once in each interval. */
const BURST = 10

const now = performance.now.bind(performance)

/** A program may call `sample` a million times, and the page need not hear of each. */
export const throttled = (progress: Progress): Progress => {
  let [since, changes, current] = [-Infinity, 0, '']
  return (activity, fraction) => {
    if (now() - since >= INTERVAL_MS) [since, changes] = [now(), 0]
    else if (activity === current || ++changes > BURST) return
    current = activity
    progress(activity, fraction)
  }
}
