import { withNotes } from '../../../laws/answer.js'
import type { Answer } from '../../../laws/results.js'
import { PeakWatch } from '../../../numeric/cube/clues.js'
import { retreatsFrom } from '../../../numeric/cube/ends.js'
import { LATTICES, latticePoints } from '../../../numeric/cube/lattice.js'
import type { Attempt } from '../../core/attempt.js'
import { notIntegrable, sliverNote } from './failures.js'
import type { Integration } from './integration.js'

const SHIFTS = 16

/** One outcome at one point. */
interface Dot {
  readonly value: number
  readonly log: number
  readonly shift: number
  /** Whether it rests on a draw that doubles cannot tell from the end of its support. */
  readonly isUnsettled: boolean
}

/** The outcomes at the points of shifted lattices, and whether a peak of the likelihood may lie between them. */
const scatter = (integration: Integration): { dots: Dot[]; suspectsPeak: boolean } => {
  const watch = new PeakWatch()
  const fits = ({ size }: { size: number }): boolean =>
    integration.dimensions > 1 && size * SHIFTS <= integration.probes
  const lattice = [LATTICES.large, LATTICES.medium].find(fits) ?? LATTICES.small
  const { cloudPoints } = integration.integrand.limits
  const dots: Dot[] = []
  for (let shift = 0; shift < SHIFTS && dots.length < cloudPoints; shift++)
    for (const point of latticePoints(lattice, shift)) {
      const { values, weights, clues, site } = integration.sliceAt(point)
      const others = retreatsFrom(point, site.saturated).map((other) => integration.sliceAt(other).values)
      watch.add(clues)
      for (const [i, value] of (values as ReadonlyArray<number>).entries()) {
        const isUnsettled = others.some(
          (moved) => !(Math.abs((moved[i] as number) - value) <= 1e-9 * Math.abs(value) + 1e-270)
        )
        dots.push({ value, log: weights[i].log(), shift, isUnsettled })
      }
    }
  return { dots, suspectsPeak: watch.suspectsPeak }
}

/** A program's outcomes on shifted lattices, from which quantiles are read without integrating again. */
export class Cloud {
  private readonly points: ReadonlyArray<Dot>
  private readonly weights: ReadonlyArray<number>
  private readonly effectiveSize: number

  private constructor(
    dots: ReadonlyArray<Dot>,
    readonly dimensions: number,
    private readonly notes: ReadonlyArray<string>
  ) {
    const top = dots.reduce((most, { log }) => Math.max(most, log), -Infinity)
    const total = dots.reduce((sum, { log }) => sum + Math.exp(log - top), 0)
    this.points = dots.filter(({ log }) => log > -Infinity).sort((a, b) => a.value - b.value)
    this.weights = this.points.map(({ log }) => Math.exp(log - top) / total)
    this.effectiveSize = 1 / this.weights.reduce((sum, weight) => sum + weight ** 2, 0)
  }

  static of(integration: Integration): Attempt<Cloud> {
    const attempt = integration.steadily(() => scatter(integration))
    if (!('solved' in attempt)) return attempt
    const { dots, suspectsPeak } = attempt.solved
    const cloud = new Cloud(dots, integration.dimensions, [...integration.notes])
    const { cloudPoints, leastEffectiveSize } = integration.integrand.limits
    const isSpread = cloud.points.length > 0 && cloud.effectiveSize >= leastEffectiveSize
    if (isSpread && dots.length < cloudPoints && !suspectsPeak) return { solved: cloud }
    return { declined: notIntegrable(integration.integrand.operation, 'concentrated') }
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
    if (this.points[place].isUnsettled && error < Math.min(p, 1 - p))
      throw notIntegrable('quantile', 'unsettled')
    const at = (level: number): number =>
      level <= 0 ? -Infinity : level >= 1 ? Infinity : this.points[this.placeOf(level)].value
    return withNotes(
      { value: this.points[place].value, kind: 'numeric', lower: at(p - error), upper: at(p + error) },
      [...this.notes, sliverNote(10 / this.effectiveSize)]
    )
  }
}
