import { invalid } from '../../errors/checks.js'
import { Weight } from '../../numeric/weight.js'
import { BorelSet, type Interval } from '../../sets/borel.js'
import { closedForm, type Doubt, kindOf, probabilityAnswer, sure, withNotes, zero } from '../answer.js'
import { densityAt } from '../continuous/blend.js'
import { roughly } from '../continuous/point.js'
import { LOG_OF_INFINITE_DENSITY } from '../continuous/primitive.js'
import type { Answer, Atom, Kind, Law } from '../results.js'
import { mixedMean, mixedVariance, momentsOfParts, unexploredShare } from './moments.js'
import {
  atomsOf,
  checkAffordable,
  continuousMass,
  countBelow,
  halfLine,
  integerMass,
  type LawParts,
  roundingAtAll
} from './parts.js'
import { leastReaching } from './quantile.js'
import { checkedLevel, checkedPoint, LawBase } from './summary.js'

const runningTotals = (weights: ReadonlyArray<Weight>): Weight[] => {
  const totals = [Weight.ZERO]
  for (const weight of weights) totals.push(totals[totals.length - 1].add(weight))
  return totals
}

/** A law whose atoms and density are known. The weights of its parts are shares of the whole. */
export class MixedLaw extends LawBase {
  readonly kind: Law['kind']
  readonly method: Kind
  private readonly exact: boolean
  private tails: readonly [Weight[], Weight[]] | undefined

  /** `rational` says whether fractions are wanted. `budget` is the work allowed for each question. */
  constructor(
    private readonly parts: LawParts,
    private readonly doubt: Doubt,
    rational: boolean,
    private readonly budget: number
  ) {
    super()
    const { atoms, integerParts, pieces } = parts
    const hasAtoms = atoms.values.length + integerParts.length > 0
    this.kind = pieces.length === 0 ? 'discrete' : hasAtoms ? 'mixed' : 'continuous'
    const weights = [...atoms.weights, ...[...integerParts, ...pieces].map(({ weight }) => weight)]
    this.exact = rational && weights.every((weight) => weight.exact)
    const isRational =
      this.exact &&
      pieces.every(({ law }) => law.isRational) &&
      integerParts.every(({ distribution: d }) => d.masses(d.lo, d.lo, true)[0].exact)
    this.method = kindOf(isRational, doubt)
  }

  override get unexplored(): number {
    return this.doubt.unexplored ?? 0
  }

  /** Whether all its explored mass is on one number. */
  get isOneValue(): boolean {
    const { atoms, integerParts, pieces } = this.parts
    return atoms.values.length === 1 && integerParts.length + pieces.length === 0
  }

  unexploredShare(order: 1 | 2): number {
    return unexploredShare(this.parts, this.unexplored, order)
  }

  get atoms(): Iterable<Atom> {
    const { parts, exact } = this
    return {
      *[Symbol.iterator](): Iterator<Atom> {
        for (const [value, weight] of atomsOf(parts, exact)) {
          const rational = exact ? weight.toRational() : undefined
          yield { value, probability: weight.toNumber(), ...(rational && { rational }) }
        }
      }
    }
  }

  private discreteMass(interval: Interval, exact: boolean): Weight {
    const { values, weights } = this.parts.atoms
    const from = countBelow(values, interval.lo, !interval.loClosed)
    const to = countBelow(values, interval.hi, interval.hiClosed)
    let mass: Weight
    if (from > 0 && to < values.length) mass = Weight.sum(weights.slice(from, to))
    else {
      this.tails ??= [runningTotals(weights), runningTotals(weights.toReversed())]
      mass = from === 0 ? this.tails[0][to] : this.tails[1][values.length - from]
    }
    for (const { distribution, weight } of this.parts.integerParts)
      mass = mass.add(weight.mul(integerMass(distribution, interval, exact)))
    return mass
  }

  private massOf(interval: Interval, exact: boolean): Weight {
    return this.discreteMass(interval, exact).add(continuousMass(this.parts.pieces, interval, exact))
  }

  measure(set: BorelSet): Answer {
    if (!(set instanceof BorelSet))
      throw invalid('law.measure', 'the set', set, 'made with sets, such as sets.ioc(0, 1)')
    const masses = set.intervals.map((interval) => this.massOf(interval, this.exact))
    const ends = set.intervals.flatMap(({ lo, hi }) => [lo, hi])
    const { movesMass, error } = roundingAtAll(this.parts.pieces, ends, this.exact)
    const doubt = error > 0 ? { ...this.doubt, error: this.doubt.error + error, numeric: true } : this.doubt
    return probabilityAnswer(zero(this.exact && !movesMass).add(Weight.sum(masses)), doubt)
  }

  /** Checks a point, and that doubles can tell it from the points where the mass is. */
  private resolvable(operation: string, x: number): number {
    roundingAtAll(this.parts.pieces, [checkedPoint(operation, x)], false)
    return x
  }

  cdf(x: number): number {
    return Math.min(1, this.massOf(halfLine(this.resolvable('cdf', x), false), false).toNumber())
  }

  sf(x: number): number {
    return Math.min(1, this.massOf(halfLine(this.resolvable('sf', x), true), false).toNumber())
  }

  private atomAt(x: number): Weight {
    return this.discreteMass({ lo: checkedPoint('mass', x), hi: x, loClosed: true, hiClosed: true }, false)
  }

  mass(x: number): number {
    return this.atomAt(x).toNumber()
  }

  logMass(x: number): number {
    return this.atomAt(x).log()
  }

  density(x: number): number {
    return densityAt(this.parts.pieces, roughly(checkedPoint('density', x))).toNumber()
  }

  logDensity(x: number): number {
    const log = densityAt(this.parts.pieces, roughly(checkedPoint('logDensity', x))).log()
    return log > LOG_OF_INFINITE_DENSITY / 2 ? Infinity : log
  }

  private leastReaching(p: number): number {
    const { parts, exact, doubt } = this
    return leastReaching(
      { parts, resolved: 1 - doubt.unresolved, isExact: exact, massOf: this.massOf.bind(this) },
      p
    )
  }

  quantileAnswer(p: number): Answer {
    checkAffordable('quantile', this.parts.pieces, this.budget)
    const value = this.resolvable('quantile', this.leastReaching(checkedLevel(p)) + 0)
    const { unresolved, error } = this.doubt
    if (this.method === 'bounded' || this.method === 'numeric') {
      const lower = p - unresolved - error > 0 ? this.leastReaching(p - unresolved - error) : -Infinity
      const upper = error > 0 ? this.leastReaching(p + error) : value
      return withNotes({ value, kind: this.method, lower, upper }, this.doubt.notes ?? [])
    }
    if (this.method !== 'exact' || !Number.isFinite(value)) return closedForm(value)
    if (p === 0 || p === 1 || !this.atomAt(value).isZero) return sure(Weight.of(value))
    const short = Number(value.toPrecision(12))
    const missed = this.massOf(halfLine(short, false), true).sub(Weight.of(p))
    return missed.exact && missed.isZero ? sure(Weight.of(short)) : closedForm(value)
  }

  meanAnswer(range: readonly [number, number] = [-Infinity, Infinity]): Answer {
    return mixedMean(momentsOfParts(this.parts, this.exact, this.budget), this.exact, this.doubt, range)
  }

  varianceAnswer(): Answer {
    return mixedVariance(momentsOfParts(this.parts, this.exact, this.budget), this.doubt)
  }
}
