import type { Rng } from '../numeric/random.js'

/** How many scattered runs a chain tries, when neither the prior nor the origin gives it a start. */
export const SCATTERED_ATTEMPTS = 20_000
/** The last attempts reach up to 2 to this power. */
const DOUBLINGS = 24

/**
 * One attempt at a start far out in the prior, in coordinates on the whole line. Later attempts reach further,
 * so the first to succeed is not much further out than it must be.
 */
export class Scatter {
  private readonly distance: number
  /** 1 or −1 to move every coordinate one way, as when many bounds must all clear the data; otherwise 0. */
  private readonly direction: number
  private readonly fromPrior: boolean

  constructor(
    private readonly rng: Rng,
    attempt: number
  ) {
    this.distance = 2 ** ((2 + (DOUBLINGS - 2) * (attempt / SCATTERED_ATTEMPTS) ** 2) * rng.unit())
    this.direction = Math.floor(3 * rng.unit()) - 1
    this.fromPrior = rng.unit() < 0.5
  }

  /** A coordinate, around the origin or around the prior. Two draws of the prior give its place and its scale. */
  coordinate(draw: () => number): number {
    const { rng, direction, distance } = this
    const offset = distance * (direction === 0 ? 2 * rng.unit() - 1 : (direction * (1 + rng.unit())) / 2)
    if (!this.fromPrior) return offset
    const centre = draw()
    const coordinate = centre + offset * Math.abs(draw() - centre)
    return Number.isFinite(coordinate) ? coordinate : offset
  }
}
