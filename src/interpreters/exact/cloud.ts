import { GiryError } from '../../errors/giry-error.js'
import type { Answer } from '../../laws/results.js'
import { LATTICES, latticePoints } from '../../numeric/cube/lattice.js'
import type { Integration } from './integrate.js'

const SHIFTS = 16
const LEAST_EFFECTIVE_SIZE = 300
const MAX_POINTS = 1_000_000

interface Point {
  readonly value: number
  readonly log: number
  readonly shift: number
}

/** A program's outcomes on shifted lattices, from which quantiles are read without integrating again. */
export class Cloud {
  readonly dimensions: number
  private readonly points: ReadonlyArray<Point>
  private readonly weights: ReadonlyArray<number>
  private readonly effectiveSize: number

  constructor(integration: Integration) {
    const points = integration.steadily(() => {
      const fits = ({ size }: { size: number }): boolean =>
        integration.dimensions > 1 && size * SHIFTS <= integration.probes
      const lattice = [LATTICES.large, LATTICES.medium].find(fits) ?? LATTICES.small
      const found: Point[] = []
      for (let shift = 0; shift < SHIFTS && found.length < MAX_POINTS; shift++)
        for (const point of latticePoints(lattice, shift)) {
          const { values, weights } = integration.outcomesAt(point)
          values.forEach((value, i) => found.push({ value: value as number, log: weights[i].log(), shift }))
        }
      return found
    })
    const top = points.reduce((most, { log }) => Math.max(most, log), -Infinity)
    const total = points.reduce((sum, { log }) => sum + Math.exp(log - top), 0)
    this.dimensions = integration.dimensions
    this.points = points.filter(({ log }) => log > -Infinity).sort((a, b) => a.value - b.value)
    this.weights = this.points.map(({ log }) => Math.exp(log - top) / total)
    this.effectiveSize = 1 / this.weights.reduce((sum, weight) => sum + weight ** 2, 0)
    if (
      !(this.effectiveSize >= LEAST_EFFECTIVE_SIZE && this.points.length > 0) ||
      points.length >= MAX_POINTS
    )
      throw new GiryError(
        'unsupported',
        "quantile: the program's mass is too concentrated for a lattice. Use infer."
      )
  }

  private placeOf(p: number): number {
    let place = 0
    for (let total = this.weights[0]; total < p && place + 1 < this.points.length;)
      total += this.weights[++place]
    return place
  }

  quantile(p: number): Answer {
    const place = this.placeOf(p)
    const residuals = new Array<number>(SHIFTS).fill(0)
    this.points.forEach(({ shift }, i) => (residuals[shift] += this.weights[i] * (Number(i <= place) - p)))
    const error = 5 * Math.hypot(...residuals) + 4 / this.effectiveSize
    const at = (level: number): number =>
      level <= 0 ? -Infinity : level >= 1 ? Infinity : this.points[this.placeOf(level)].value
    return { value: this.points[place].value, kind: 'numeric', lower: at(p - error), upper: at(p + error) }
  }
}
