import { integrate } from '../../numeric/quadrature.js'
import { logComplement } from '../../numeric/special/logs.js'

/** Terms this near an end of a long sum are added one by one. */
const EDGE = 1024

/** A walk along a tail hands over to `sumSmooth` after this many terms. */
const MAX_WALK = 50_000

/**
 * f(from) + … + f(to), for an `f` on the reals that changes slowly away from the ends. The middle of a long
 * sum is an integral, by Euler and Maclaurin's formula; `landmarks` bracket any peak there.
 */
export const sumSmooth = (
  f: (k: number) => number,
  from: number,
  to: number,
  landmarks: ReadonlyArray<number> = []
): number => {
  let sum = 0
  if (to - from < 4 * EDGE) {
    for (let i = 0; i <= to - from; i++) sum += f(from + i)
    return sum
  }
  for (let i = 0; i < EDGE; i++) sum += f(from + i) + f(to - i)
  const first = from + EDGE
  const last = to - EDGE
  const points = [first - 0.5, last + 0.5, ...landmarks.filter((k) => k > first && k < last)]
  for (let step = EDGE; step < (last - first) / 2; step *= 2) points.push(first + step, last - step)
  points.sort((a, b) => a - b)
  const slopes = f(last + 1) - f(last) - f(first) + f(first - 1)
  return sum + integrate(f, points, { relative: 1e-11, absolute: 1e-13 * Math.abs(sum) }).value - slopes / 24
}

/** Masses on finitely many whole numbers, which rise and then fall, or fall and then rise. */
export interface Terms {
  readonly lo: number
  readonly hi: number
  mean(): number
  /** Smooth in k, which need not be whole. */
  logMass(k: number): number
  /** The mass of k + 1 divided by that of k. */
  ratio(k: number): number
}

/** The log of the masses from `start` to an end of the support, added outwards until the rest is nothing. */
const logWalk = (terms: Terms, start: number, upper: boolean): number => {
  const end = upper ? terms.hi : terms.lo
  const logFirst = terms.logMass(start)
  const last = Math.exp(terms.logMass(end) - logFirst)
  let sum = 1
  for (let k = start, term = 1; k !== end; k += upper ? 1 : -1) {
    if (Math.abs(k - start) > MAX_WALK) {
      const f = (x: number): number => Math.exp(terms.logMass(x) - logFirst)
      return logFirst + Math.log(upper ? sumSmooth(f, start, end) : sumSmooth(f, end, start))
    }
    const factor = upper ? terms.ratio(k) : 1 / terms.ratio(k - 1)
    sum += term *= factor
    if (factor < 1 && Math.max(term, last) * Math.abs(end - k) < 1e-17 * sum) break
  }
  return logFirst + Math.log(sum)
}

/** What a search for a quantile costs, in steps of a run, when each tail is a walk and a step is ten terms. */
export const stepsOfWalks = (variance: number): number => {
  const sd = Math.sqrt(variance)
  return ((4 + 2 * Math.log2(1 + sd)) * Math.min(5 * sd, MAX_WALK)) / 10
}

/** log P(X > k) if `upper`, and otherwise log P(X ≤ k), for a law with no formula for its tails. */
export const logTailBySum = (terms: Terms, k: number, upper: boolean): number => {
  let side = k >= terms.mean()
  let outer = logWalk(terms, side ? k + 1 : k, side)
  if (outer > -0.01) {
    side = !side
    outer = logWalk(terms, side ? k + 1 : k, side)
  }
  return side === upper ? outer : logComplement(outer)
}
