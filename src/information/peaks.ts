import { spacingAt } from './arithmetic.js'
import { cellsIn, type Mesh } from './mesh.js'
import { type Integrand, nodesOf } from './quadrature.js'

/** A function's value at a point. */
export interface Sighting {
  readonly x: number
  readonly value: number
  readonly noise: number
}

/** A local maximum, whose place is known to within `width`. */
export interface Peak extends Sighting {
  readonly width: number
}

const MAX_PEAKS = 40
const GOLDEN = 0.3819660112501051
const MAX_STEPS = 72

export const sightingOf = (f: Integrand, x: number): Sighting => {
  const [value, noise] = f(x)
  return { x, value, noise }
}

/** The least that a sighting can be. */
export const surely = ({ value, noise }: Sighting): number => value - noise

/** The function at every node of the mesh, ascending. */
export const survey = (mesh: Mesh, f: Integrand): Sighting[] =>
  cellsIn(mesh)
    .flatMap((cell) => (cell.isSliver ? [] : nodesOf(cell)))
    .filter((x, i, all) => x !== all[i - 1])
    .map((x) => sightingOf(f, x))

/** Golden-section search, which keeps the best point so far between `lo` and `hi`. */
const climb = (f: Integrand, start: number, lo: number, hi: number): Peak => {
  // What holds at a single point, as where two pieces of a density meet, has no mass and must not count.
  const look = (x: number): Sighting => {
    const [here, beside] = [x, x + (x < start ? 1 : -1) * spacingAt(x)].map((at) => sightingOf(f, at))
    return surely(here) <= surely(beside) ? here : { ...beside, x }
  }
  let best = look(start)
  for (let step = 0; step < MAX_STEPS && hi - lo > 8 * spacingAt(best.x); step++) {
    const isAbove = hi - best.x > best.x - lo
    const next = look(best.x + GOLDEN * ((isAbove ? hi : lo) - best.x))
    if (surely(next) > surely(best)) {
      ;[lo, hi] = isAbove ? [best.x, hi] : [lo, best.x]
      best = next
    } else [lo, hi] = isAbove ? [lo, next.x] : [next.x, hi]
  }
  return { ...best, width: Math.max(hi - lo, 8 * spacingAt(best.x)) }
}

/** The highest local maxima of a survey, each followed to its top. */
export const peaksOf = (mesh: Mesh, f: Integrand, seen: ReadonlyArray<Sighting>): Peak[] => {
  const cells = cellsIn(mesh)
  const heights = seen.map(surely)
  const heightAt = (i: number): number => (i >= 0 && i < seen.length ? heights[i] : -Infinity)
  // The nodes on either side of a cut are nearly one point, so a bracket reaches two nodes each way.
  const placeOf = (i: number): number =>
    i < 0
      ? Math.min(cells[0].lo, seen[0].x)
      : i >= seen.length
        ? Math.max(cells[cells.length - 1].hi, seen[seen.length - 1].x)
        : seen[i].x
  const tops = seen.flatMap((_, i) =>
    heights[i] > -Infinity && heights[i] >= Math.max(heightAt(i - 1), heightAt(i + 1)) ? [i] : []
  )
  const standsOut = (i: number): boolean =>
    heights[i] - seen[i].noise > Math.min(heightAt(i - 2), heightAt(i + 2))
  return tops
    .sort((i, j) => heights[j] - heights[i])
    .filter((i, rank) => rank === 0 || standsOut(i))
    .slice(0, MAX_PEAKS)
    .map((i) => climb(f, seen[i].x, placeOf(i - 2), placeOf(i + 2)))
}
