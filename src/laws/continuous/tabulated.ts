import { GiryError } from '../../errors/giry-error.js'
import { type Decay } from '../../numeric/decay.js'
import { Weight } from '../../numeric/weight.js'
import { Density } from './density.js'
import { type Point, roughly } from './point.js'

const DEGREE = 16
const TOLERANCE = 1e-11
const MAX_PANELS = 250

/** The cdf on one interval, as a Chebyshev series, with the series of its derivative. */
interface LocalSeries {
  readonly lo: number
  readonly hi: number
  readonly cdf: ReadonlyArray<number>
  readonly slope: ReadonlyArray<number>
}

/** The refusal of a numeric law that cannot reach the accuracy it states. */
export class TooRough extends GiryError {
  constructor() {
    super(
      'unsupported',
      'law: arithmetic on two continuous draws gives a density too sharp to integrate. Use sample, or a query.'
    )
  }
}

const fit = (f: (x: number) => number, lo: number, hi: number): LocalSeries => {
  const angles = Array.from({ length: DEGREE + 1 }, (_, j) => (Math.PI * j) / DEGREE)
  const halfAtEnds = (j: number): number => (j === 0 || j === DEGREE ? 0.5 : 1)
  const values = angles.map((angle) => f(lo + ((hi - lo) * (1 + Math.cos(angle))) / 2))
  const cdf = angles.map(
    (_, k) =>
      ((2 * halfAtEnds(k)) / DEGREE) *
      values.reduce((sum, value, j) => sum + halfAtEnds(j) * value * Math.cos(k * angles[j]), 0)
  )
  const slope = new Array<number>(DEGREE + 2).fill(0)
  for (let k = DEGREE; k > 0; k--) slope[k - 1] = slope[k + 1] + (4 * k * cdf[k]) / (hi - lo)
  slope[0] /= 2
  return { lo, hi, cdf, slope }
}

const clenshaw = (series: ReadonlyArray<number>, t: number): number => {
  let next = 0
  let after = 0
  for (let k = series.length - 1; k > 0; k--) {
    const current = series[k] + 2 * t * next - after
    after = next
    next = current
  }
  return series[0] + t * next - after
}

/** A numeric law, interpolated once so that further integrals over it do not nest. */
export class Tabulated extends Density {
  private fitted: ReadonlyArray<LocalSeries> | undefined

  constructor(private readonly law: Density) {
    super(law.lo, law.hi, [law], law.error + 10 * TOLERANCE)
    this.cost = 1
  }

  private fitAll(): ReadonlyArray<LocalSeries> {
    const cdf = (x: number): number => this.law.tail(roughly(x), false).toNumber()
    const marks = this.law.landmarks()
    const waiting = marks
      .slice(1)
      .map((hi, i) => [marks[i], hi])
      .reverse()
    const panels: LocalSeries[] = []
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [lo, hi] = next
      const panel = fit(cdf, lo, hi)
      const rest = Math.max(...panel.cdf.slice(-3).map(Math.abs))
      if (rest <= TOLERANCE + this.law.error / 10) panels.push(panel)
      else waiting.push([(lo + hi) / 2, hi], [lo, (lo + hi) / 2])
      if (panels.length + waiting.length > MAX_PANELS) throw new TooRough()
    }
    return panels
  }

  private at(x: number, series: 'cdf' | 'slope'): number {
    const panels = (this.fitted ??= this.fitAll())
    let [from, to] = [0, panels.length - 1]
    if (x < panels[from].lo) return 0
    if (x > panels[to].hi) return series === 'cdf' ? 1 : 0
    while (from < to) {
      const middle = (from + to) >> 1
      if (x > panels[middle].hi) from = middle + 1
      else to = middle
    }
    const { lo, hi } = panels[from]
    return clenshaw(panels[from][series], (2 * (x - lo)) / (hi - lo) - 1)
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    const below = Math.min(1, Math.max(0, this.at(x.value, 'cdf')))
    return Weight.float(upper ? 1 - below : below)
  }

  protected densityInside(x: Point): Weight {
    return Weight.float(Math.max(0, this.at(x.value, 'slope')))
  }

  decay(upper: boolean): Decay | undefined {
    return this.law.decay(upper)
  }

  override terms(): ReadonlyArray<Density> {
    return this.law.terms()
  }

  override spread(): number {
    return this.law.spread()
  }

  override kinks(): ReadonlyArray<number> {
    return this.law.kinks()
  }

  override landmarks(): ReadonlyArray<number> {
    return this.law.landmarks()
  }

  override mean(): Point | undefined {
    return this.law.mean()
  }

  override variance(): number | undefined {
    return this.law.variance()
  }
}
