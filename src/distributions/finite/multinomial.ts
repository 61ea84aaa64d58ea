import { wholeNumber } from '../../errors/checks.js'
import type { Family, FiniteDistribution, Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { compareScalars, type Rational, type Scalar, toNumber } from '../../numeric/rational.js'
import { logBinomialTerm } from '../../numeric/special/terms.js'
import { Weight } from '../../numeric/weight.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { checkListable } from '../core/listing.js'
import { checkList, isCount } from '../core/parameters.js'
import { choose } from '../core/products.js'
import { checkWeight, floatShares, isWorkable, noWeight, sharesOf } from '../core/weights.js'
import { drawBinomial } from '../draws/binomial.js'

type Counts = ReadonlyArray<number>

/** Whether `x` is so many counts, with this total. */
const isSplit = (x: unknown, parts: number, total: number): x is Counts =>
  Array.isArray(x) &&
  x.length === parts &&
  (x as Counts).every(isCount) &&
  (x as Counts).reduce((sum, count) => sum + count) === total

class Multinomial implements FiniteDistribution<Counts> {
  private readonly n: number
  private shares: ReadonlyArray<number> | undefined = undefined
  private fractions: ReadonlyArray<Weight> | undefined = undefined
  private rests: Float64Array | undefined = undefined

  /** It keeps the array. */
  constructor(
    n: number,
    private readonly weights: ReadonlyArray<Scalar>
  ) {
    this.n = wholeNumber('multinomial', 'n', n) + 0
    if (!weights.map((weight, i) => checkWeight('multinomial', i, weight)).includes(true))
      throw noWeight('multinomial')
  }

  get kind(): 'finite' {
    return 'finite'
  }

  get name(): string {
    return 'multinomial'
  }

  get params(): ReadonlyArray<number> {
    return [this.n, ...this.weights.map(toNumber)]
  }

  get size(): number {
    let size = 1
    for (let i = 1, parts = this.possible().length; i < parts; i++) size = (size * (this.n + i)) / i
    return size
  }

  // Each count is a binomial among the trials that are left.
  draw(rng: Rng): Counts {
    const [shares, rests] = this.splits()
    let left = this.n
    return shares.map((share, i) => {
      const count = left === 0 ? 0 : drawBinomial(rng, left, share / rests[i], rests[i + 1] / rests[i])
      left -= count
      return count
    })
  }

  logDensity(x: Counts): number {
    if (!isSplit(x, this.weights.length, this.n)) return -Infinity
    const [shares, rests] = this.splits()
    let sum = 0
    for (let i = 0, left = this.n; left > 0 && sum > -Infinity; left -= x[i++])
      sum += logBinomialTerm(x[i], left - x[i], shares[i] / rests[i], rests[i + 1] / rests[i])
    return sum
  }

  mass(x: Counts, exact: boolean): Weight {
    const shares = exact ? (this.fractions ??= sharesOf(this.weights, true)) : undefined
    if (!shares?.[0].exact || !isWorkable(shares[0].bits * this.n, 1))
      return Weight.fromLog(this.logDensity(x))
    if (!isSplit(x, this.weights.length, this.n) || x.some((count, i) => count > 0 && shares[i].isZero))
      return Weight.ZERO
    let top = 1n
    for (let i = 0, left = this.n; left > 0; left -= x[i++])
      top *= choose(left, x[i]) * shares[i].numerator ** BigInt(x[i])
    return Weight.fraction(top, shares[0].denominator ** BigInt(this.n), shares[0].bits * this.n)
  }

  support(exact: boolean): Support<Counts> {
    checkListable(this, this.weights.length)
    const places = this.possible()
    const last = places[places.length - 1]
    const counts = this.weights.map(() => 0)
    counts[places[0]] = this.n
    const values = [counts.slice()]
    while (counts[last] < this.n) {
      const at = places.findLastIndex((place) => place !== last && counts[place] > 0)
      const carried = counts[last] + 1
      counts[places[at]]--
      counts[last] = 0
      counts[places[at + 1]] = carried
      values.push(counts.slice())
    }
    const bits = exact ? (this.fractions ??= sharesOf(this.weights, true))[0].bits * this.n : Infinity
    return { values, weights: values.map((value) => this.mass(value, isWorkable(bits, values.length))) }
  }

  private possible(): number[] {
    return this.weights.flatMap((weight, i) => (compareScalars(weight, 0) > 0 ? [i] : []))
  }

  /** The probability of each category, and of each with all that follow it. */
  private splits(): readonly [ReadonlyArray<number>, Float64Array] {
    const shares = (this.shares ??= floatShares(this.weights).map((share) => share.toNumber()))
    if (!this.rests) {
      this.rests = new Float64Array(shares.length + 1)
      for (let i = shares.length - 1; i >= 0; i--) this.rests[i] = shares[i] + this.rests[i + 1]
    }
    return [shares, this.rests]
  }
}

const family: Family<Counts> = {
  name: 'multinomial',
  make: (params) => new Multinomial(params[0], params.slice(1)),
  formula: {
    margins: (_, params) => params,
    logDensity(f, x, [n, ...weights]) {
      if (!isSplit(x, weights.length, n as number)) return -Infinity
      const total = weights.reduce((sum, weight) => f.add(sum, weight))
      const start = f.sub(f.logGamma(f.add(n, 1)), f.timesLog(n, total))
      return x.reduce(
        (sum, count, i) => f.add(sum, f.sub(f.timesLog(count, weights[i]), f.logGamma(count + 1))),
        start
      )
    }
  }
}

/**
 * How many of `n` independent trials fall in each category. The probabilities `ps` are normalised.
 * @example
 * const isEven = (counts: ReadonlyArray<number>) => counts.every((count) => count === 1)
 * assert.equal(String(M.probability(M.multinomial(3, [1, 1, 1]), isEven).rational), '2/9')
 */
export const multinomial = (
  n: number,
  ps: ReadonlyArray<Real | Rational>
): Measure<ReadonlyArray<number>> => {
  checkList('multinomial', 'ps', ps)
  if (ps.some(isUnknown)) return dependent(family, [wholeNumber('multinomial', 'n', n), ...ps])
  return primitive(new Multinomial(n, [...ps] as Scalar[]), family)
}
