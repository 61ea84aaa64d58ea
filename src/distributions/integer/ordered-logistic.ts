import { invalid } from '../../errors/checks.js'
import type { Family } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { logComplement, softplus } from '../../numeric/special/logs.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { Integer } from '../core/integer.js'
import { checkList, finite } from '../core/parameters.js'

const NAME = 'orderedLogistic'

class OrderedLogistic extends Integer {
  private readonly x: number

  /** It keeps the array, which holds x and then the cuts. */
  constructor(readonly params: ReadonlyArray<number>) {
    super()
    this.x = finite(NAME, 'x', params[0])
    for (let i = 1; i < params.length; i++)
      if (!Number.isFinite(params[i]) || (i > 1 && params[i] < params[i - 1]))
        throw invalid(
          NAME,
          'the list of cuts',
          params.slice(1),
          'finite numbers in rising order: draw them with ordered'
        )
  }

  get name(): string {
    return NAME
  }

  get lo(): number {
    return 0
  }

  get hi(): number {
    return this.params.length - 1
  }

  draw(rng: Rng): number {
    const u = rng.unit()
    const latent = this.x + Math.log(u / (1 - u))
    let passed = 0
    while (passed < this.hi && this.params[passed + 1] < latent) passed++
    return passed
  }

  mean(): number {
    return this.moment((k) => k)
  }

  variance(): number {
    const mean = this.mean()
    return this.moment((k) => (k - mean) ** 2)
  }

  // A difference of two logistics is a product, which does not cancel.
  logMass(between: number): number {
    const k = Math.round(between)
    const [below, above] = [
      k === 0 ? -Infinity : this.params[k],
      k === this.hi ? Infinity : this.params[k + 1]
    ]
    return logComplement(below - above) - softplus(below - this.x) - softplus(this.x - above)
  }

  protected logTailAt(k: number, upper: boolean): number {
    return -softplus((upper ? 1 : -1) * (this.params[k + 1] - this.x))
  }

  protected fractions(): undefined {
    return undefined
  }

  private moment(f: (k: number) => number): number {
    return this.params.reduce((sum, _, k) => sum + f(k) * Math.exp(this.logMass(k)), 0)
  }
}

const family: Family<number> = {
  name: NAME,
  make: (params) => new OrderedLogistic(params.slice()),
  formula: {
    margins: (f, params) => params.slice(2).map((cut, i) => f.sub(cut, params[i + 1])),
    logDensity(f, k: number, [x, ...cuts]) {
      if (k > cuts.length) return -Infinity
      const passes = k === 0 ? 0 : f.softplus(f.sub(cuts[k - 1], x))
      const stops = k === cuts.length ? 0 : f.softplus(f.sub(x, cuts[k]))
      return f.sub(
        k === 0 || k === cuts.length ? 0 : f.logComplement(f.sub(cuts[k - 1], cuts[k])),
        f.add(passes, stops)
      )
    },
    logTail: (f, k, [x, ...cuts], upper) =>
      k < cuts.length
        ? f.neg(f.softplus(upper ? f.sub(cuts[k], x) : f.sub(x, cuts[k])))
        : upper
          ? -Infinity
          : 0
  }
}

/**
 * An ordered category, from 0 to the number of `cuts`: how many of those lie below a draw from `logistic(x, 1)`.
 * @example
 * assert.equal(M.law(M.orderedLogistic(2, [-1, 2])).cdf(1).toFixed(3), '0.500')
 */
export const orderedLogistic = (x: Real, cuts: ReadonlyArray<Real>): Measure<number> => {
  checkList(NAME, 'cuts', cuts)
  const params = [x, ...cuts]
  if (!params.some(isUnknown)) return primitive(new OrderedLogistic(params as number[]), family)
  return dependent(family, params, cuts.some(isUnknown) ? null : undefined)
}
