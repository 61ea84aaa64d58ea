import { invalid } from '../../errors/checks.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { type Decay, powerLaw } from '../../numeric/decay.js'
import type { Rational, Scalar } from '../../numeric/rational.js'
import { logOf, logRatio, TINY } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Continuous } from '../core/continuous.js'
import { end, isPositive } from '../core/parameters.js'

const logDensityAt = (x: number, lo: number, mode: number, hi: number): number => {
  if (!(x >= lo && x <= hi)) return -Infinity
  const height = x < mode ? (x - lo) / (mode - lo) : x > mode ? (hi - x) / (hi - mode) : 1
  return logRatio(2 * height, hi - lo)
}

class Triangular extends Continuous {
  private readonly left: number
  private readonly mode: number
  private readonly right: number

  constructor(lo: Scalar, mode: Scalar, hi: Scalar) {
    super()
    this.left = end('triangular', 'lo', lo)
    this.mode = end('triangular', 'mode', mode)
    this.right = end('triangular', 'hi', hi)
    if (!isPositive(this.right - this.left))
      throw invalid('triangular', 'hi', hi, `above lo, which is ${String(lo)}, by a finite width`)
    if (this.mode < this.left || this.mode > this.right)
      throw invalid('triangular', 'mode', mode, `in [${String(lo)}, ${String(hi)}]`)
  }

  get name(): string {
    return 'triangular'
  }

  get params(): ReadonlyArray<number> {
    return [this.left, this.mode, this.right]
  }

  override get lo(): number {
    return this.left
  }

  override get hi(): number {
    return this.right
  }

  logDensity(x: number): number {
    return logDensityAt(x, this.left, this.mode, this.right)
  }

  decay(upper: boolean): Decay {
    return powerLaw(this.mode === (upper ? this.right : this.left) ? 1 : 2)
  }

  mean(): number {
    return (this.left + this.mode + this.right) / 3
  }

  variance(): number {
    const rise = this.mode - this.left
    const fall = this.right - this.mode
    return (rise * rise + rise * fall + fall * fall) / 18
  }

  protected override tail(x: number, upper: boolean): number {
    const { left, mode, right } = this
    const distance = upper ? right - x : x - left
    const near = upper ? right - mode : mode - left
    if (distance <= near) return (distance / near) * (distance / (right - left))
    const past = Math.abs(x - mode)
    const far = upper ? mode - left : right - mode
    return Math.min(1, (near + past * (2 - past / far)) / (right - left))
  }

  protected logTail(x: number, upper: boolean): number {
    const { left, mode, right } = this
    const tail = this.tail(x, upper)
    if (tail > TINY) return logOf(tail, this.tail(x, !upper))
    const distance = upper ? right - x : x - left
    const near = upper ? right - mode : mode - left
    return logRatio(distance, right - left) + (near > 0 ? logRatio(distance, near) : Math.LN2)
  }

  protected invert(p: number, upper: boolean): number {
    const { left, mode, right } = this
    const near = (upper ? right - mode : mode - left) / (right - left)
    const share =
      p <= near ? Math.sqrt(p * near) : (p + near * (1 - p)) / (1 + Math.sqrt((1 - p) * (1 - near)))
    return upper ? right - share * (right - left) : left + share * (right - left)
  }
}

const family: Family<number> = {
  name: 'triangular',
  make: (params) => new Triangular(params[0], params[1], params[2]),
  ends: { lo: 0, hi: 2 },
  formula: {
    margins: (f, [lo, mode, hi]) => [f.sub(mode, lo), f.sub(hi, mode)],
    logDensity(f, x: Real, [lo, mode, hi]) {
      const rising = mode === lo ? Infinity : f.div(f.sub(x, lo), f.sub(mode, lo))
      const falling = mode === hi ? Infinity : f.div(f.sub(hi, x), f.sub(hi, mode))
      return f.sub(f.add(f.log(f.min(rising, falling)), Math.LN2), f.log(f.sub(hi, lo)))
    },
    logTail(f, x, [lo, mode, hi], upper) {
      // Areas under a triangle of height 2, on the side of the mode where the tail starts and on the other.
      const [near, far] = upper ? [hi, lo] : [lo, hi]
      const reach = (foot: Real): Real =>
        foot === mode ? 0 : f.max(f.min(f.div(f.sub(x, foot), f.sub(mode, foot)), 1), 0)
      const first = f.mul(f.sub(mode, near), f.square(reach(near)))
      const second = f.mul(f.sub(far, mode), f.sub(1, f.square(reach(far))))
      return f.log(f.div(f.add(first, second), f.sub(far, near)))
    }
  }
}

/** The law whose density rises in a straight line from `lo` to `mode`, and falls in one to `hi`. */
export const triangular = (
  lo: Real | Rational,
  mode: Real | Rational,
  hi: Real | Rational
): Measure<number> => {
  if (!isUnknown(lo) && !isUnknown(mode) && !isUnknown(hi))
    return primitive(new Triangular(lo, mode, hi), family)
  for (const [name, x] of Object.entries({ lo, mode, hi })) if (!isUnknown(x)) end('triangular', name, x)
  return dependent(family, [lo, mode, hi], null)
}
