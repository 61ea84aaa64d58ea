/**
 * What the observations of a program say at one point, in the order in which they were made. The integrand can
 * be all but 0 on both sides of a narrow peak, while these change slowly enough to lead to it.
 */
export interface Clues {
  /** Log likelihoods. A peak lies where one is highest. */
  readonly fits: ReadonlyArray<number>
  /** How far each observed value is from the values that are possible: 0 if it is one of them. */
  readonly distances: ReadonlyArray<number>
}

/** `steep`: a peak may lie beside the middle point. `spike`: the clue falls away on both sides, so it is no jump. */
export type Summit = 'none' | 'steep' | 'spike'

/** A normal peak falls by more than this between nodes that are over two standard deviations apart. */
const STEEP_DROP = 2
const STEEP_RATIO = 1.5

/** What three points in a row show of a peak between the outer two. */
export const summitAt = (left: Clues, middle: Clues, right: Clues): Summit => {
  let summit: Summit = 'none'
  for (let k = 0; k < middle.fits.length; k++) {
    const a = middle.fits[k] - left.fits[k]
    const b = middle.fits[k] - right.fits[k]
    if (!(a > 0 && b > 0)) continue
    if (Math.min(a, b) > STEEP_DROP) return 'spike'
    // The edge of a support is a jump, which needs no search.
    if (Math.max(a, b) > STEEP_DROP && Math.max(a, b) < Infinity) summit = 'steep'
  }
  for (let k = 0; k < middle.distances.length; k++) {
    const a = left.distances[k] / middle.distances[k]
    const b = right.distances[k] / middle.distances[k]
    if (!(a > 1 && b > 1 && Math.max(a, b) > STEEP_RATIO)) continue
    if (Math.min(a, b) > 1.001) return 'spike'
    summit = 'steep'
  }
  return summit
}

/** Whether the middle two of four points tie for a steep summit, as steps on either side of a peak may. */
export const isTiedSummit = (a: Clues, b: Clues, c: Clues, d: Clues): boolean =>
  b.fits.some((fit, k) => fit === c.fits[k] && fit - Math.max(a.fits[k], d.fits[k]) > STEEP_DROP) ||
  b.distances.some(
    (gap, k) =>
      gap > 0 && gap === c.distances[k] && Math.min(a.distances[k], d.distances[k]) > STEEP_RATIO * gap
  )

/** The best that each clue gets at any of these points. */
export const bestClues = (points: ReadonlyArray<{ readonly clues?: Clues }>): Clues | undefined => {
  const fits: number[] = []
  const distances: number[] = []
  for (const { clues } of points) {
    if (!clues) continue
    for (let k = 0; k < clues.fits.length; k++)
      if (k === fits.length || clues.fits[k] > fits[k]) fits[k] = clues.fits[k]
    for (let k = 0; k < clues.distances.length; k++)
      if (k === distances.length || clues.distances[k] < distances[k]) distances[k] = clues.distances[k]
  }
  return fits.length + distances.length > 0 ? { fits, distances } : undefined
}

/** Keeps the `count` greatest numbers that it is given, greatest first. */
export const keepGreatest = (kept: number[], x: number, count: number): void => {
  if (kept.length === count && !(x > kept[count - 1])) return
  let place = Math.min(kept.length, count - 1)
  for (; place > 0 && kept[place - 1] < x; place--) kept[place] = kept[place - 1]
  kept[place] = x
}

const WATCHED = 16
const HIDDEN_DROP = 8

/** Tells from scattered points whether a peak lies between them: the best few then differ far too much. */
export class PeakWatch {
  private readonly fits: number[][] = []
  private readonly nearness: number[][] = []

  add(clues: Clues | undefined): void {
    clues?.fits.forEach((fit, k) => keepGreatest((this.fits[k] ??= []), fit, WATCHED))
    clues?.distances.forEach((gap, k) => keepGreatest((this.nearness[k] ??= []), -gap, WATCHED))
  }

  get suspectsPeak(): boolean {
    // Far out on the side of a peak the points differ much too, but little beside their own size.
    const isSteep = (best: ReadonlyArray<number>): boolean => {
      const drop = best[0] - best[WATCHED - 1]
      return drop < Infinity && drop > HIDDEN_DROP && drop > -best[0] / 2
    }
    const isClosingIn = (best: ReadonlyArray<number>): boolean =>
      best[0] < 0 && best[WATCHED - 1] < 2 * best[0]
    return this.fits.some(isSteep) || this.nearness.some(isClosingIn)
  }
}
