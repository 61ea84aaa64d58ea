import { GiryError } from '../../errors/giry-error.js'
import type { Polynomial } from '../../measure/polynomial.js'
import { Weight } from '../../numeric/weight.js'
import type { BorelSet } from '../../sets/borel.js'
import { closedForm, type Doubt, withNotes } from '../answer.js'
import { type Point, roughly } from '../continuous/point.js'
import type { Answer, Atom, Kind, Law } from '../results.js'
import { mixedMean, mixedVariance, type PartMoments } from './moments.js'
import { LawBase } from './summary.js'

/** Floats cannot give a variance that is less than this share of the mean square. */
const CANCELLATION = 1e-7

const NEVER_STOPS = 'A loop may never stop, so the mean is infinite.'

const noMean = (): GiryError =>
  new GiryError(
    'invalid-parameter',
    'mean: a loop may go on for ever adding amounts of both signs, so its total has none. Make it stop, or use a quantile.'
  )

/** 1 for a mean alone, and 2 for a variance too. */
export type MomentOrder = 1 | 2

/** Stands for a number of which only the first moments are known, as an outcome that no function is given. */
export class Moments {
  private constructor(
    /** Its mean, and its mean square if that was asked for. */
    readonly means: ReadonlyArray<Weight>,
    /** Of a total that never ends: an infinity, or NaN if its amounts have both signs. */
    readonly limit: number | undefined
  ) {}

  static finite(means: ReadonlyArray<Weight>): Moments {
    return new Moments(means, undefined)
  }

  static endless(limit: number): Moments {
    return new Moments([], limit)
  }

  /** Those of a polynomial of it. A square uses up two moments for one. */
  through(polynomial: Polynomial): Moments {
    const { means, limit } = this
    if (limit !== undefined) {
      const degree = polynomial.findLastIndex((term, power) => power > 0 && !term.isZero)
      if (degree > 0) return Moments.endless(polynomial[degree].sign * limit ** degree)
      return Moments.finite([polynomial[0], polynomial[0].mul(polynomial[0])])
    }
    const meanOf = (terms: Polynomial): Weight =>
      Weight.sum(terms.map((term, power) => (power === 0 ? term : term.mul(means[power - 1]))))
    if (polynomial.length > 2 || means.length < 2) return Moments.finite([meanOf(polynomial)])
    const [a, b = Weight.ZERO] = polynomial
    return Moments.finite([meanOf(polynomial), meanOf([a.mul(a), a.add(a).mul(b), b.mul(b)])])
  }

  mean(): Point {
    const { means, limit } = this
    return limit === undefined ? { value: means[0].toNumber(), exact: means[0].toRational() } : roughly(limit)
  }

  /** Nothing if rounding has taken its digits. */
  variance(): number | undefined {
    const [mean, square] = this.means
    const variance = square.sub(mean.mul(mean))
    const isLost = !variance.exact && variance.toNumber() < CANCELLATION * square.toNumber()
    return isLost ? undefined : variance.toNumber()
  }
}

/** A part of a law of which only moments are known. */
export interface KnownPart {
  readonly moments: Moments
  readonly weight: Weight
}

/** The mean and the variance of a law. The variance is absent if rounding has taken its digits. */
export interface MeanAndVariance {
  mean(): Answer
  variance(): Answer | undefined
}

/** Those of a law that has such parts beside its others. Its doubt must be none, unless a total is endless. */
export const meanAndVariance = (
  known: ReadonlyArray<KnownPart>,
  others: () => ReadonlyArray<PartMoments>,
  exact: boolean,
  doubt: Doubt
): MeanAndVariance => {
  const all = (): PartMoments[] => [
    ...others(),
    ...known.map(({ moments, weight }) => ({
      weight,
      mean: moments.mean(),
      error: 0,
      variance: () => ({ value: moments.variance() as number, error: 0 })
    }))
  ]
  const isEndless = known.some(({ moments }) => moments.limit !== undefined)
  return {
    mean: () => {
      if (known.some(({ moments }) => Number.isNaN(moments.limit))) throw noMean()
      return withNotes(mixedMean(all(), exact, doubt, [-Infinity, Infinity]), isEndless ? [NEVER_STOPS] : [])
    },
    variance: () => {
      if (isEndless) return closedForm(Infinity)
      return known.some(({ moments }) => moments.variance() === undefined)
        ? undefined
        : mixedVariance(all(), doubt)
    }
  }
}

/** A law whose mean and variance are known. The rest of it is worked out only if it is asked for. */
export class LawOfKnownMoments extends LawBase {
  private found: LawBase | undefined = undefined

  constructor(
    private readonly known: MeanAndVariance,
    private readonly solve: () => LawBase
  ) {
    super()
  }

  private get whole(): LawBase {
    return (this.found ??= this.solve())
  }

  meanAnswer(): Answer {
    return this.known.mean()
  }

  varianceAnswer(): Answer {
    return this.known.variance() ?? this.whole.varianceAnswer()
  }

  get kind(): Law['kind'] {
    return this.whole.kind
  }

  get method(): Kind {
    return this.whole.method
  }

  override get unexplored(): number {
    return this.whole.unexplored
  }

  get atoms(): Iterable<Atom> {
    return this.whole.atoms
  }

  cdf(x: number): number {
    return this.whole.cdf(x)
  }

  sf(x: number): number {
    return this.whole.sf(x)
  }

  mass(x: number): number {
    return this.whole.mass(x)
  }

  logMass(x: number): number {
    return this.whole.logMass(x)
  }

  density(x: number): number {
    return this.whole.density(x)
  }

  logDensity(x: number): number {
    return this.whole.logDensity(x)
  }

  measure(set: BorelSet): Answer {
    return this.whole.measure(set)
  }

  quantileAnswer(p: number): Answer {
    return this.whole.quantileAnswer(p)
  }

  override quantile(p: number): number {
    return this.whole.quantile(p)
  }

  override roughQuantile(p: number): number {
    return this.whole.roughQuantile(p)
  }
}
