import { type CubeIntegrand, type Tail, weightedSum } from './sample.js'

/** Less mass than this beside an end is covered by the error of the tail. */
const LEAST_MASS = 1e-12

/** Keeps a point of integration off the ends of a support, where rounding would make up outcomes. */
export const insideEnds = (x: number, lo: number, hi: number, retreats: boolean): number => {
  const [least, share, most] = retreats ? [1e-280, 4e-14, 1e280] : [1e-300, 1e-14, Number.MAX_VALUE]
  const margin = (end: number): number =>
    Number.isFinite(end) ? Math.min((hi - lo) / 4, Math.max(least, share * Math.abs(end))) : 0
  return Math.min(hi - margin(hi), Math.max(most, lo), Math.max(lo + margin(lo), Math.min(-most, hi), x))
}

/** The point once for each of the marked coordinates that has mass behind it, with that coordinate retreating. */
export const retreatsFrom = (point: ReadonlyArray<Tail>, marked: number): Tail[][] =>
  point.flatMap((tail, axis) =>
    marked & (1 << axis) && tail.mass > LEAST_MASS ? [point.with(axis, { ...tail, retreats: true })] : []
  )

/**
 * A draw that doubles cannot tell from the end of its support is evaluated a little way inside. That is sound
 * only if it does not matter how far inside, so this tries a second place, and calls the difference unsettled.
 * It does the same for a draw that is rounded coarsely, as those of normal(1e17, 1) are.
 */
export const withEndsChecked =
  (f: CubeIntegrand): CubeIntegrand =>
  (point) => {
    const probe = f(point)
    const marked = probe.saturated | probe.coarse
    if (marked === 0) return probe
    const others = retreatsFrom(point, marked).map(f)
    if (others.length === 0) return probe
    const log = Math.max(probe.log, ...others.map((other) => other.log))
    const gaps = others.map((other) => weightedSum([probe, other], (i) => (i === 0 ? 1 : -1), undefined, log))
    return {
      ...probe,
      ...weightedSum([probe], () => 1, undefined, log),
      unsettled: weightedSum(
        gaps,
        () => 1,
        ({ values }) => values.map(Math.abs)
      ).values
    }
  }
