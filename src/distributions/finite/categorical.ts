import type { Algebra, Formula } from '../../measure/algebra.js'
import type { Family, Picker, Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import { sameOutcome } from '../../measure/outcome.js'
import type { Real } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import type { Rational, Scalar } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import { dependent, isUnknown, primitive } from '../core/build.js'
import { checkList } from '../core/parameters.js'
import { checkPair, checkWeight, floatShares, noWeight, sharesOf } from '../core/weights.js'
import { GuideTable, scan } from '../draws/weighted.js'
import { type Cache, FEW, Listed } from './listed.js'

/** Scans before a guide table pays for itself. */
const SCANS = 4

/** Weights and sums within these bounds can be divided as doubles with no loss. */
const LEAST_PLAIN = 1e-150
const MOST_PLAIN = 1e150

/** A list of values with weights. */
class Categorical<A> extends Listed<A> {
  protected fractions: Cache<A> | undefined = undefined
  protected floats: Cache<A> | undefined = undefined
  /** Doubles in the proportions of the weights: the weights themselves, where they are plain. */
  private readonly doubles: ReadonlyArray<number>
  private readonly total: number
  private table: GuideTable | undefined = undefined
  private scans: number = 0

  /** It keeps both arrays. */
  constructor(
    protected readonly values: ReadonlyArray<A>,
    private readonly weights: ReadonlyArray<Scalar>
  ) {
    super()
    let total = 0
    for (let i = 0; i < weights.length; i++) {
      const weight = weights[i]
      total += typeof weight === 'number' && (weight > LEAST_PLAIN || weight === 0) ? weight : NaN
    }
    if (total > 0 && total < MOST_PLAIN) this.doubles = weights as ReadonlyArray<number>
    else {
      if (!weights.map((weight, i) => checkWeight('categorical', i, weight)).includes(true))
        throw noWeight('categorical')
      this.doubles = floatShares(weights).map((share) => share.toNumber())
      total = this.doubles.reduce((sum, share) => sum + share)
    }
    this.total = total
  }

  get name(): string {
    return 'categorical'
  }

  get params(): ReadonlyArray<number> {
    return this.doubles
  }

  draw(rng: Rng): A {
    return this.values[this.drawPlace(rng)]
  }

  picker(): Picker<A, number> | undefined {
    if (!this.holdsReferences()) return undefined
    const { values, doubles, total } = this
    return {
      draw: (rng) => this.drawPlace(rng),
      logDensity: (place) => (place < values.length ? Math.log(doubles[place] / total) : -Infinity),
      valueAt: (place) => values[place]
    }
  }

  override logDensity(x: A): number {
    return this.isShortAndPlain() ? Math.log(this.plainMass(x)) : super.logDensity(x)
  }

  override mass(x: A, exact: boolean): Weight {
    return !exact && this.isShortAndPlain() ? Weight.float(this.plainMass(x)) : super.mass(x, exact)
  }

  protected shares(exact: boolean): ReadonlyArray<Weight> {
    if (exact || this.doubles !== this.weights) return sharesOf(this.weights, exact)
    return this.doubles.map((weight) => Weight.float(weight / this.total))
  }

  private drawPlace(rng: Rng): number {
    if (this.table) return this.table.pick(rng.unit())
    if (this.values.length > FEW && ++this.scans > SCANS)
      this.table = new GuideTable(this.doubles, this.total)
    return scan(this.doubles, this.total, rng.unit())
  }

  protected isShortAndPlain(): boolean {
    return this.doubles === this.weights && this.values.length <= FEW
  }

  private plainMass(x: A): number {
    const { values, doubles } = this
    const isSimple = typeof x !== 'object' && x === x
    let sum = 0
    for (let i = 0; i < values.length; i++)
      if (isSimple ? values[i] === x : sameOutcome(values[i], x)) sum += doubles[i]
    return sum / this.total
  }
}

/** A categorical whose probabilities were worked out, and so are fractions only if they were found as such. */
class Solved<A> extends Categorical<A> {
  constructor(private readonly found: Support<A>) {
    super(
      found.values,
      found.weights.map((weight) => weight.toNumber())
    )
  }

  protected override shares(exact: boolean): ReadonlyArray<Weight> {
    return exact ? this.found.weights : this.found.weights.map((weight) => weight.toFloat())
  }

  /** Its doubles may have underflowed. */
  protected override isShortAndPlain(): boolean {
    return false
  }
}

/** The measure with these outcomes and probabilities. */
export const fromSupport = <A>(support: Support<A>): Measure<A> => primitive(new Solved(support))

/** The categorical laws on one list of values, whose parameters are the weights. */
class CategoricalFamily<A> implements Family<A> {
  constructor(readonly choices: ReadonlyArray<A>) {}

  get name(): string {
    return 'categorical'
  }

  make(weights: ReadonlyArray<number>): Categorical<A> {
    return new Categorical(this.choices, weights.slice())
  }

  get formula(): Formula {
    const values = this.choices
    const logShare = (f: Algebra, weights: ReadonlyArray<Real>): ((part: Real) => Real) => {
      const logTotal = f.log(weights.reduce((sum, weight) => f.add(sum, weight)))
      return (part) => f.sub(f.log(part), logTotal)
    }
    return {
      margins: (_, weights) => weights,
      logDensity: (f, x, weights) =>
        logShare(
          f,
          weights
        )(weights.reduce((sum, weight, i) => (sameOutcome(values[i], x) ? f.add(sum, weight) : sum), 0)),
      options: (f, weights) => weights.map(logShare(f, weights)).map((log, i) => [values[i], log])
    }
  }
}

/**
 * One of the listed values, in proportion to its weight. The weights of equal values add up.
 * @example
 * const weather = M.categorical([['sun', 3], ['rain', 1]])
 * assert.equal(String(M.probability(weather, (sky) => sky === 'rain').rational), '1/4')
 */
export const categorical = <const A>(
  entries: ReadonlyArray<readonly [value: A, weight: Real | Rational]>
): Measure<A> => {
  checkList('categorical', 'the list of entries', entries)
  const values = new Array<A>(entries.length)
  const weights = new Array<Real | Rational>(entries.length)
  let undecided = false
  for (let i = 0; i < entries.length; i++) {
    const entry = entries[i]
    checkPair('categorical', i, entry, 'value')
    values[i] = entry[0]
    weights[i] = entry[1]
    undecided ||= isUnknown(entry[1])
  }
  const family = new CategoricalFamily(values)
  return undecided
    ? dependent(family, weights)
    : primitive(new Categorical(values, weights as Scalar[]), family)
}
