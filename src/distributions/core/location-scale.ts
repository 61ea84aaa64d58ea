import type { Algebra, Formula } from '../../measure/algebra.js'
import type { Real } from '../../measure/unknown.js'
import { Continuous } from './continuous.js'
import { finite, width } from './parameters.js'

/** The law of loc + scale · Z. A family describes Z. */
export abstract class LocationScale extends Continuous {
  protected readonly loc: number
  protected readonly scale: number

  constructor(
    readonly name: string,
    loc: number,
    scale: number
  ) {
    super()
    this.loc = finite(name, 'loc', loc)
    this.scale = width(name, 'scale', scale)
  }

  protected abstract standardLogDensity(z: number): number
  protected abstract standardLogTail(z: number, upper: boolean): number
  protected abstract standardPoint(p: number, upper: boolean): number

  get params(): ReadonlyArray<number> {
    return [this.loc, this.scale]
  }

  logDensity(x: number): number {
    const z = (x - this.loc) / this.scale
    return Number.isFinite(z) ? this.standardLogDensity(z) - Math.log(this.scale) : -Infinity
  }

  protected logTail(x: number, upper: boolean): number {
    return this.standardLogTail((x - this.loc) / this.scale, upper)
  }

  protected invert(p: number, upper: boolean): number {
    return this.loc + this.scale * this.standardPoint(p, upper)
  }
}

/** A location-scale law whose Z has the law of −Z. */
export abstract class Symmetric extends LocationScale {
  /** log P(Z > z), for z ≥ 0. */
  protected abstract logBeyond(z: number): number

  /** The z with P(Z > z) = p, for p below 1/2. */
  protected abstract pointBeyond(p: number): number

  protected standardLogTail(z: number, upper: boolean): number {
    const outer = this.logBeyond(Math.abs(z))
    return upper === z > 0 ? outer : Math.log1p(-Math.exp(outer))
  }

  protected standardPoint(p: number, upper: boolean): number {
    return p === 0.5 ? 0 : upper ? this.pointBeyond(p) : -this.pointBeyond(p)
  }
}

/** The formula of loc + scale · Z, from that of Z. */
export const scaledFormula = (
  logDensity: (f: Algebra, z: Real) => Real,
  logTail: (f: Algebra, z: Real, upper: boolean) => Real
): Formula => ({
  margins: (_, [, scale]) => [scale],
  logDensity: (f, x: Real, [loc, scale]) => f.sub(logDensity(f, f.div(f.sub(x, loc), scale)), f.log(scale)),
  logTail: (f, x, [loc, scale], upper) => logTail(f, f.div(f.sub(x, loc), scale), upper)
})
