// The chance that independent draws come out in rising order, and draws given that they do.
import { GiryError } from '../../errors/giry-error.js'
import type { ContinuousDistribution } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'
import { logAdd, sigmoid } from '../../numeric/special/logs.js'
import { logDifference } from '../truncate/pieces.js'

type Laws = ReadonlyArray<ContinuousDistribution>

/** Each law marks this many quantiles on each side of its median, closer in the middle than in the tails. */
const MARKS = 24
const FURTHEST_LOG_ODDS = 300
const MAX_HALVINGS = 6
/** Two estimates that are this close leave the later one far closer. */
const SETTLED = 1e-4
const MAX_TRIES = 10_000

/** Edges of cells in none of which any law has much mass, from -Infinity to Infinity. */
const edgesOf = (laws: Laws): number[] => {
  const step = Math.asinh(FURTHEST_LOG_ODDS) / MARKS
  const levels = Array.from({ length: MARKS + 1 }, (_, k) => sigmoid(-Math.sinh(k * step)))
  const marks = laws.flatMap((law) => levels.flatMap((p) => [law.quantile(p), law.upperQuantile(p)]))
  const ends = laws.flatMap(({ lo, hi }) => [lo, hi])
  return [...new Set([-Infinity, ...marks, ...ends, Infinity])].sort((a, b) => a - b)
}

const halved = (edges: ReadonlyArray<number>): number[] =>
  edges.flatMap((edge, i) => {
    const middle = edges[i - 1] / 2 + edge / 2
    return middle > edges[i - 1] && middle < edge ? [middle, edge] : [edge]
  })

const logMassesOf = (laws: Laws, edges: ReadonlyArray<number>): number[][] =>
  laws.map((law) => edges.slice(1).map((edge, cell) => logDifference(law, edges[cell], edge)[0]))

/** Takes draws that share a cell to be in any order with equal chances, which errs by the square of its width. */
const logChanceOn = (laws: Laws, edges: ReadonlyArray<number>): number => {
  const masses = logMassesOf(laws, edges)
  /** At i, the log chance that the first i draws rise and are in the cells so far. */
  const placed = [0, ...laws.map(() => -Infinity)]
  for (let cell = 0; cell < edges.length - 1; cell++)
    for (let i = laws.length; i > 0; i--)
      for (let first = i - 1, log = 0; first >= 0 && log > -Infinity; first--) {
        log += masses[first][cell] - Math.log(i - first)
        placed[i] = logAdd(placed[i], placed[first] + log)
      }
  return placed[laws.length]
}

const neverRising = (): GiryError =>
  new GiryError(
    'impossible-evidence',
    'ordered: draws from these measures are never in rising order, or too rarely to find. List them from low to high.'
  )

/** The log chance of a rising order, by Romberg's extrapolation from finer and finer grids. */
export const logChanceOfOrder = (laws: Laws): number => {
  let edges = edgesOf(laws)
  let estimates = [logChanceOn(laws, edges)]
  if (estimates[0] === -Infinity) throw neverRising()
  for (let level = 1; ; level++) {
    const finer = [logChanceOn(laws, (edges = halved(edges)))]
    estimates.forEach((coarse, k) => finer.push(finer[k] + (finer[k] - coarse) / (4 ** (k + 1) - 1)))
    if (level === MAX_HALVINGS || (level > 1 && Math.abs(finer[level] - estimates[level - 1]) < SETTLED))
      return finer[level]
    estimates = finer
  }
}

export const isRising = (x: ReadonlyArray<number>): boolean =>
  x.every((value, i) => i === 0 || x[i - 1] < value)

const drawBetween = (law: ContinuousDistribution, from: number, to: number, u: number): number => {
  const above = law.sf(from)
  return above < 0.5
    ? law.upperQuantile(u * above + (1 - u) * law.sf(to))
    : law.quantile(u * law.cdf(from) + (1 - u) * law.cdf(to))
}

/** Draws cells that do not fall, then a point in each, and tries again if two in one cell are out of order. */
export const risingSampler = (laws: Laws): ((rng: Rng) => number[]) => {
  const edges = halved(halved(edgesOf(laws)))
  /** For draw i and a cell: the log chance that the cells up to draw i do not fall, and end there or before. */
  const totals: number[][] = []
  for (const masses of logMassesOf(laws, edges)) {
    let total = -Infinity
    totals.push(masses.map((mass, cell) => (total = logAdd(total, mass + (totals.at(-1)?.[cell] ?? 0)))))
  }
  return (rng) => {
    for (let tries = 0; tries < MAX_TRIES && totals[laws.length - 1][edges.length - 2] > -Infinity; tries++) {
      const x = laws.map(() => 0)
      for (let i = laws.length - 1, cell = edges.length - 2; i >= 0; i--) {
        const level = totals[i][cell] + Math.log(rng.unit())
        while (cell > 0 && totals[i][cell - 1] >= level) cell--
        x[i] = drawBetween(laws[i], edges[cell], edges[cell + 1], rng.unit())
      }
      if (isRising(x) && x.every(Number.isFinite)) return x
    }
    throw neverRising()
  }
}
