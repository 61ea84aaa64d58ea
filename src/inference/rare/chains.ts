// Markov chains that stay within the event. They carry the points that the search found to where its mass is.
import { drawIndex } from '../../distributions/draws/integer.js'
import { drawNormal } from '../../distributions/draws/normal.js'
import type { Rng } from '../../numeric/random.js'
import { mostExtreme, type Point, type PointRuns } from './runs.js'

/** Changes a point in a way that leaves the standard normal law as it is. `size` is in (0, 1]. */
type Move = (point: Point, size: number, rng: Rng) => void

const nudge: Move = (point, size, rng) => {
  const kept = Math.sqrt(1 - size * size)
  for (let i = 0; i < point.length; i++) point[i] = kept * point[i] + size * drawNormal(rng)
}

const redraw: Move = (point, size, rng) => {
  for (let count = Math.ceil(size * point.length); count > 0; count--)
    point[drawIndex(rng, point.length)] = drawNormal(rng)
}

/** An event often has parts that mirror each other, or that differ in which draw is extreme. */
const jump: Move = (point, _, rng) => {
  const extreme = mostExtreme(point)
  const [kind, other] = [drawIndex(rng, 4), drawIndex(rng, point.length)]
  if (kind === 0) for (let i = 0; i < point.length; i++) point[i] = -point[i]
  else if (kind === 1) point[extreme] = -point[extreme]
  else [point[extreme], point[other]] = [point[other], point[extreme]]
}

const MOVES: ReadonlyArray<Move> = [nudge, redraw, nudge, redraw, nudge, redraw, jump]
const ACCEPTANCE = 0.35
const ADAPTATION = 0.3
/** How many points are kept from the second half of each chain. */
const KEPT = 8

/** The points that a chain of so many steps visits, once it has had time to settle. */
export const settled = (runs: PointRuns, start: Point, steps: number): Point[] => {
  const { noise } = runs
  const sizes = new Map(MOVES.map((move) => [move, 0.4]))
  const kept: Point[] = []
  let [point, proposal] = [start.slice(), start.slice()]
  let logShare = runs.logShareAt(point)
  for (let step = 1; step <= steps; step++) {
    const move = MOVES[step % MOVES.length]
    const size = sizes.get(move) as number
    proposal.set(point)
    move(proposal, size, noise)
    const proposed = runs.logShareAt(proposal)
    const isTaken = Math.log(noise.unit()) < proposed - logShare
    if (isTaken) [point, proposal, logShare] = [proposal, point, proposed]
    sizes.set(move, Math.min(1, size * Math.exp(ADAPTATION * (Number(isTaken) - ACCEPTANCE))))
    if (2 * KEPT * step >= (KEPT + kept.length + 1) * steps && logShare > -Infinity) kept.push(point.slice())
  }
  return kept
}
