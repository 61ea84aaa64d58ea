import { cauchy, gamma, normal } from '../../distributions/index.js'
import { type Decay, jointly, ofSum } from '../../numeric/decay.js'
import { integrate } from '../../numeric/quadrature.js'
import { Weight } from '../../numeric/weight.js'
import { corners } from './blend.js'
import { ascending, Density } from './density.js'
import { plus, type Point, roughly } from './point.js'
import { lawOfPrimitive } from './primitive.js'
import { Tabulated, TooRough } from './tabulated.js'
import { UniformSum } from './uniform-sum.js'

const ERROR = 1e-10
const MAX_KINKS = 32
const LOG_OF_SHARP = 50

/** The sum of two independent draws, by quadrature. */
class Convolution extends Density {
  constructor(
    private readonly a: Density,
    private readonly b: Density
  ) {
    super(plus(a.lo, b.lo), plus(a.hi, b.hi), [a, b], a.error + b.error + ERROR)
  }

  /** The mean of `f(x - B)`, which has no units, over the stretch that holds B's mass. */
  private against(x: number, f: (rest: Point) => Weight, absolute: number): number {
    const own = this.b.landmarks()
    const others = this.a.landmarks().map((mark) => x - mark)
    const inner = others.filter((y) => y > this.b.lo.value && y < this.b.hi.value)
    const integrand = (y: number): number => {
      const product = f(roughly(x - y))
        .mul(this.b.density(roughly(y)))
        .toNumber()
      // A node can round onto an end where the density is infinite.
      return product < Infinity ? product : 0
    }
    const { value, error } = integrate(integrand, ascending([...own, ...inner]), {
      relative: ERROR / 10,
      absolute
    })
    if (!(error <= this.error * Math.max(1, value))) throw new TooRough()
    return value
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    const noise = (this.a.error + this.b.error) / 100
    return Weight.float(
      Math.min(
        1,
        this.against(x.value, (rest) => this.a.tail(rest, upper), noise)
      )
    )
  }

  protected densityInside(x: Point): Weight {
    const unit = Weight.float(this.spread())
    return Weight.float(this.against(x.value, (rest) => this.a.density(rest).mul(unit), this.error / 10)).div(
      unit
    )
  }

  override terms(): ReadonlyArray<Density> {
    return [...this.a.terms(), ...this.b.terms()]
  }

  override spread(): number {
    return Math.hypot(this.a.spread(), this.b.spread())
  }

  decay(upper: boolean): Decay | undefined {
    const [a, b] = [this.a, this.b].map((law) => law.decay(upper))
    const [isOpenA, isOpenB] = [this.a, this.b].map((law) => !Number.isFinite(law.end(upper).value))
    if (isOpenA !== isOpenB) return isOpenA ? a : b
    if (isOpenA) return ofSum(a, b)
    // Both draws must be near their ends. Only for power laws is that as likely as each being so.
    return a?.logs === 1 && b?.logs === 1 ? jointly(a, b) : undefined
  }

  override kinks(): ReadonlyArray<number> {
    const sums = ascending(corners(this.a).flatMap((x) => corners(this.b).map((y) => x + y)))
    return sums.length <= MAX_KINKS ? sums : []
  }

  override mean(): Point | undefined {
    const [a, b] = [this.a.mean(), this.b.mean()]
    return a && b && plus(a, b)
  }

  override variance(): number | undefined {
    const [a, b] = [this.a.variance(), this.b.variance()]
    return a === undefined || b === undefined ? undefined : a + b
  }
}

const withinFamily = (first: Density, second: Density): Density | undefined => {
  if (first instanceof UniformSum && second instanceof UniformSum) return first.plus(second)
  const [a, b] = [first.closedFamily, second.closedFamily]
  if (a?.family === 'normal' && b?.family === 'normal')
    return lawOfPrimitive(normal(a.location + b.location, Math.hypot(a.scale, b.scale)))
  if (a?.family === 'cauchy' && b?.family === 'cauchy')
    return lawOfPrimitive(cauchy(a.location + b.location, a.scale + b.scale))
  if (a?.family === 'gamma' && b?.family === 'gamma' && a.rate === b.rate)
    return lawOfPrimitive(gamma(a.shape + b.shape, a.rate))
  return undefined
}

const quickToEvaluate = (law: Density): Density =>
  law.error > 0 || law.depth > 6 || (law instanceof UniformSum && law.widths.length > 1)
    ? (law.tabulated ??= new Tabulated(law))
    : law

/** Whether the density grows without bound at an end, which quadrature handles better in the cdf. */
const isSharp = (law: Density): boolean =>
  law.error === 0 &&
  [law.lo, law.hi].some((end) => law.density(end).log() + Math.log(law.spread()) > LOG_OF_SHARP)

/** The law of the sum of two independent draws: closed within a family, and numeric otherwise. */
export const sumOf = (first: Density, second: Density): Density => {
  const closed = withinFamily(first, second)
  if (closed) return closed
  const a = quickToEvaluate(first)
  const b = second === first ? a : quickToEvaluate(second)
  return isSharp(b) || (b.error > a.error && !isSharp(a)) ? new Convolution(b, a) : new Convolution(a, b)
}
