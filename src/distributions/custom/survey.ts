import { invalid } from '../../errors/checks.js'
import { GiryError } from '../../errors/giry-error.js'
import type { Univariate } from '../../measure/distribution.js'
import type { Estimate } from '../../numeric/quadrature.js'
import { createRng } from '../../numeric/random.js'
import { logComplement } from '../../numeric/special/logs.js'
import { type Axis, walk } from './axis.js'
import { type LineDefinition, operationOf, wrongTotal } from './definition.js'

/** The law's own draws show where its mass is. The larger number is tried if the smaller misses some. */
const PILOT_DRAWS = [32, 4096]
/** How far the total may be from 1, and the user's cdf from the density's. */
const TOLERANCE = 1e-6
const ROUNDING = 1e-12
/** A cdf has few digits of a tail smaller than this, which therefore comes from the density. */
const LEAST_TAIL_OF_CDF = 1e-4
/** A tail smaller than this is walked from its own start, in units of the density there. */
const FAR_TAIL = 1e-10
/** A moment whose error is more than this share of it may not exist. */
const MOST_MOMENT_ERROR = 1e-4

type Law = Pick<Univariate, 'draw' | 'logDensity'>

/** Ascending points with a smooth density between them, and the mass on either side of each. */
interface Grid {
  readonly points: ReadonlyArray<number>
  readonly below: ReadonlyArray<number>
  readonly above: ReadonlyArray<number>
  readonly total: number
  readonly error: number
  /** The middle of the draws, and their spread. */
  readonly centre: number
  readonly scale: number
}

const runningTotals = (first: number, parts: ReadonlyArray<number>): number[] => {
  const totals = [first]
  for (const part of parts) totals.push(totals[totals.length - 1] + part)
  return totals
}

/** The tails and moments of a user's law, worked out from its density. Making one checks the definition. */
export class Survey {
  private readonly grid: Grid
  private knownMean: Estimate | undefined

  constructor(
    private readonly definition: LineDefinition,
    private readonly law: Law,
    private readonly axis: Axis
  ) {
    const [few, many] = PILOT_DRAWS
    const first = this.gridFrom(few)
    this.grid = Math.abs(first.total - 1) <= 100 * ROUNDING + first.error ? first : this.gridFrom(many)
    const { total, error } = this.grid
    if (!(Math.abs(total - 1) <= TOLERANCE + Math.min(error, 0.01))) throw wrongTotal(definition.name, total)
    this.checkCdf()
  }

  /** A point in the middle of the mass. */
  get centre(): number {
    return this.grid.centre
  }

  /** An estimate of the absolute error of a tail that comes from the density. */
  get error(): number {
    return this.grid.error + 2 * Math.abs(this.grid.total - 1) + ROUNDING
  }

  /** The log of P(X > x) if `upper`, and otherwise of P(X ≤ x). */
  logTail(x: number, upper: boolean): number {
    const cdf = this.givenCdf(x)
    if (cdf !== undefined && Math.min(cdf, 1 - cdf) > LEAST_TAIL_OF_CDF)
      return upper ? Math.log1p(-cdf) : Math.log(cdf)
    const isAbove = x >= this.centre
    const outer = Math.min(0, this.logOuterTail(x, isAbove))
    return isAbove === upper ? outer : logComplement(outer)
  }

  /** Two points on either side of the one where a tail has mass `p`. */
  bracket(p: number, upper: boolean): readonly [number, number] {
    const { points, below, above } = this.grid
    const tails = upper ? above : below
    const [least, most] = [0.9 * p, 1.1 * p]
    const from = points.findLast((_, i) => (upper ? tails[i] > most : tails[i] < least))
    const to = points.find((_, i) => (upper ? tails[i] < least : tails[i] > most))
    return [from ?? this.axis.from, to ?? this.axis.to]
  }

  mean(): Estimate {
    if (this.knownMean) return this.knownMean
    const [below, above] = [false, true].map((upper) => this.sideMoment(this.centre, 1, upper))
    const value = this.centre + (above.value - below.value) / this.grid.total
    const rounding = this.error * (Math.abs(this.centre) + above.value + below.value)
    return (this.knownMean = { value, error: below.error + above.error + rounding })
  }

  variance(): number {
    const { value: mean } = this.mean()
    return (this.sideMoment(mean, 2, false).value + this.sideMoment(mean, 2, true).value) / this.grid.total
  }

  /** The density in units of e^level. A pole holds no mass, so it counts as 0. */
  private height(level: number = 0): (x: number) => number {
    return (x) => {
      const log = this.law.logDensity(x)
      return log < Infinity ? Math.exp(log - level) : 0
    }
  }

  private gridFrom(count: number): Grid {
    const { axis } = this
    const rng = createRng('survey')
    const draws = Array.from({ length: count }, () => this.law.draw(rng)).sort((a, b) => a - b)
    const centre = draws[count / 2]
    const spread = draws[(3 * count) / 4] - draws[count / 4]
    const scale = Math.max(axis.grain, spread || Math.abs(centre) || 1)
    // A draw too near an end leaves the walk from it no room to see how the density behaves there.
    const isInner = (x: number): boolean =>
      axis.grain > 0 ||
      [axis.from, axis.to].every((end) => !(Math.abs(x - end) < 1e-7 * Math.abs(end) + 1e-200))
    const inner = draws.some(isInner) ? draws.filter(isInner) : draws
    const f = this.height()
    const down = walk(axis, f, inner[0], scale, false).points
    const up = walk(axis, f, inner[inner.length - 1], scale, true).points
    const points = [...new Set([...down.filter(isInner).reverse(), ...inner, ...up.filter(isInner)])]
    const parts = points.slice(1).map((to, i) => axis.sum(f, points[i], to, ROUNDING * FAR_TAIL))
    const [first, last] = [points[0], points[points.length - 1]]
    const lowest = walk(axis, f, first, Math.max(scale, centre - first), false)
    const highest = walk(axis, f, last, Math.max(scale, last - centre), true)
    const masses = parts.map(({ value }) => value)
    const below = runningTotals(lowest.value, masses)
    const above = runningTotals(highest.value, masses.toReversed()).reverse()
    const error = parts.reduce((sum, part) => sum + part.error, lowest.error + highest.error)
    return { points, below, above, total: lowest.value + above[0], error, centre, scale }
  }

  private givenCdf(x: number): number | undefined {
    const { cdf, name } = this.definition
    if (!cdf) return undefined
    const p: unknown = cdf(x)
    if (typeof p === 'number' && p >= -TOLERANCE && p <= 1 + TOLERANCE) return p
    throw invalid(operationOf(name), `cdf(${x})`, p, 'in [0, 1]')
  }

  private checkCdf(): void {
    const { points, below, above } = this.grid
    points.forEach((x, i) => {
      const cdf = Math.min(below[i], above[i]) > LEAST_TAIL_OF_CDF ? this.givenCdf(x) : undefined
      if (cdf !== undefined && Math.abs(cdf - below[i]) > TOLERANCE + this.error)
        throw invalid(
          operationOf(this.definition.name),
          `cdf(${x})`,
          cdf,
          `${below[i]} to agree with logDensity`
        )
    })
  }

  /** The log of the tail that leads away from the centre. */
  private logOuterTail(x: number, upper: boolean): number {
    const { points, below, above, total } = this.grid
    const i = upper ? points.findIndex((point) => point >= x) : points.findLastIndex((point) => point <= x)
    if (i >= 0) {
      const [from, to] = upper ? [x, points[i]] : [points[i], x]
      const beyond = (upper ? above : below)[i]
      const tail =
        beyond + this.axis.sum(this.height(), from, to, ROUNDING * Math.max(beyond, FAR_TAIL)).value
      if (tail > FAR_TAIL) return Math.log(tail / total)
    }
    return this.logFarTail(x, upper) - Math.log(total)
  }

  private logFarTail(x: number, upper: boolean): number {
    const { axis, law } = this
    const start = law.logDensity(upper ? x + axis.grain : x)
    const level = Number.isFinite(start) ? start : 0
    // The first stretch must be short enough for the nodes of a quadrature to meet a density that falls fast.
    let step = Math.max(this.grid.scale, Math.abs(x - this.centre))
    const least = Math.max(axis.grain, step * 2 ** -40)
    while (step > least && law.logDensity(upper ? x + step : x - step) < start - 5)
      step = Math.max(least, step / 2)
    return level + Math.log(walk(axis, this.height(level), x, step, upper).value)
  }

  /** The part of E |X − centre|^order that lies on one side of `centre`. */
  private sideMoment(centre: number, order: 1 | 2, upper: boolean): Estimate {
    const { axis, grid } = this
    const height = this.height()
    const f = (x: number): number => (x > centre === upper ? Math.abs(x - centre) ** order * height(x) : 0)
    const middle = axis.grain > 0 ? Math.floor(centre) : centre
    const outer = grid.points.filter((x) => (upper ? x > middle : x < middle))
    const points = upper ? [middle, ...outer] : [...outer, middle]
    const edge = points[upper ? points.length - 1 : 0]
    const parts = [
      ...points.slice(1).map((to, i) => axis.sum(f, points[i], to)),
      walk(axis, f, edge, Math.max(grid.scale, Math.abs(edge - middle)), upper)
    ]
    const value = parts.reduce((sum, part) => sum + part.value, 0)
    const error = parts.reduce((sum, part) => sum + part.error, 0)
    if (value < Infinity && error <= MOST_MOMENT_ERROR * value) return { value, error }
    throw new GiryError(
      'unsupported',
      `${operationOf(this.definition.name)}: its tail is so heavy that the ${order === 1 ? 'mean' : 'variance'} ` +
        'may be infinite. Use a quantile.'
    )
  }
}
