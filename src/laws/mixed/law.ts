import { invalid } from '../../errors/checks.js'
import { leastWhere } from '../../numeric/roots.js'
import { Weight } from '../../numeric/weight.js'
import { BorelSet, type Interval } from '../../sets/borel.js'
import {
  closedForm,
  type Doubt,
  kindOf,
  meanAnswer,
  probabilityAnswer,
  sure,
  withNotes,
  zero
} from '../answer.js'
import { densityAt } from '../continuous/blend.js'
import { meanOf, varianceOf } from '../continuous/moments.js'
import { type Point, pointAt, roughly, weightOf } from '../continuous/point.js'
import { LOG_OF_INFINITE_DENSITY } from '../continuous/primitive.js'
import type { Answer, Atom, Kind, Law } from '../results.js'
import {
  atomsOf,
  checkAffordable,
  continuousMass,
  countBelow,
  latticeMass,
  type Parts,
  roundingAtAll
} from './parts.js'
import { checkedLevel, checkedPoint, existing, LawBase } from './summary.js'

/** A float cdf this close to a level, in ratio, counts as reaching it. */
const TIE = 4 * Number.EPSILON

const INTEGRATED_MEAN = 'The law is known, but its mean has no formula here, so it is integrated numerically.'

const halfLine = (x: number, upper: boolean): Interval =>
  upper
    ? { lo: x, hi: Infinity, loClosed: false, hiClosed: true }
    : { lo: -Infinity, hi: x, loClosed: true, hiClosed: true }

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
    private readonly parts: Parts,
    private readonly doubt: Doubt,
    rational: boolean,
    private readonly budget: number
  ) {
    super()
    const { atoms, lattices, pieces } = parts
    const hasAtoms = atoms.values.length + lattices.length > 0
    this.kind = pieces.length === 0 ? 'discrete' : hasAtoms ? 'mixed' : 'continuous'
    const weights = [...atoms.weights, ...[...lattices, ...pieces].map(({ weight }) => weight)]
    this.exact = rational && weights.every((weight) => weight.exact)
    const isRational =
      this.exact &&
      pieces.every(({ law }) => law.isRational) &&
      lattices.every(({ distribution: d }) => d.masses(d.lo, d.lo, true)[0].exact)
    this.method = kindOf(isRational, doubt)
  }

  override get unexplored(): number {
    return this.doubt.unexplored ?? 0
  }

  /** What the unexplored mass would add to a moment if it lay as far out as any part, as a share of the moment. */
  tailShare(order: 1 | 2): number {
    const { atoms, lattices, pieces } = this.parts
    const parts = [
      ...atoms.values.map((x, i) => ({ weight: atoms.weights[i], ends: [x, x] })),
      ...lattices.map(({ distribution, weight }) => ({
        weight,
        ends: [0.25, 0.75].map((p) => distribution.quantile(p))
      })),
      ...pieces.map(({ law, weight }) => ({
        weight,
        ends: [false, true].map((upper) => law.quantile({ upper, mass: 0.25 }))
      }))
    ].map(({ weight, ends }) => ({ share: weight.toNumber(), ends }))
    const centre = order === 1 ? 0 : parts.reduce((sum, { share, ends }) => sum + share * ends[0], 0)
    const sizes = parts.map(({ ends }) => Math.max(...ends.map((x) => Math.abs(x - centre))))
    const largest = sizes.reduce((a, b) => Math.max(a, b), 0)
    if (largest === 0 || largest === Infinity) return this.unexplored
    return (
      this.unexplored / parts.reduce((sum, { share }, i) => sum + share * (sizes[i] / largest) ** order, 0)
    )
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
    for (const { distribution, weight } of this.parts.lattices)
      mass = mass.add(weight.mul(latticeMass(distribution, interval, exact)))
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

  private ends(): readonly [number, number] {
    const { atoms, lattices, pieces } = this.parts
    const ends = [
      ...atoms.values.slice(0, 1),
      ...atoms.values.slice(-1),
      ...lattices.flatMap(({ distribution }) => [distribution.lo, distribution.hi]),
      ...pieces.flatMap(({ law }) => [law.lo.value, law.hi.value])
    ]
    return [ends.reduce((a, b) => Math.min(a, b), Infinity), ends.reduce((a, b) => Math.max(a, b), -Infinity)]
  }

  /** The least x whose cdf over the resolved mass reaches p; infinite if none does. */
  private leastReaching(p: number): number {
    const [lo, hi] = this.ends()
    if (p <= 0) return lo
    const resolved = 1 - this.doubt.unresolved
    if (p >= resolved) return p === resolved ? hi : Infinity
    const { atoms, lattices, pieces } = this.parts
    const upper = p > 0.5 && resolved === 1
    if (atoms.values.length + lattices.length === 0 && pieces.length === 1 && pieces[0].law.depth === 1)
      return pieces[0].law.quantile({ upper, mass: upper ? 1 - p : p / resolved })
    const reaches = (x: number, exact: boolean): boolean => {
      const level = upper ? Weight.ONE.sub(Weight.of(p, exact)) : Weight.of(p, exact)
      const tail = this.massOf(halfLine(x, upper), exact)
      const excess = (upper ? level.sub(tail) : tail.sub(level)).div(level)
      return excess.exact ? excess.sign >= 0 : excess.toNumber() >= (pieces.length === 0 || exact ? -TIE : 0)
    }
    const x = leastWhere((at) => reaches(at, false), lo, hi)
    if (this.kind === 'continuous') return x
    // A level that falls just on a jump is decided in fractions, at the atoms on either side.
    const place = countBelow(atoms.values, x, false)
    const near = [...atoms.values.slice(Math.max(0, place - 1), place + 2)]
    if (lattices.length > 0) near.push(Math.ceil(x) - 1, Math.ceil(x), Math.ceil(x) + 1)
    const first = near.sort((a, b) => a - b).find((at) => reaches(at, this.exact))
    return first !== undefined && (first <= x || pieces.length === 0) ? first : x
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

  /** Each part's weight, its mean, the error of that, and its variance. */
  private moments(): ReadonlyArray<{ weight: Weight; mean: Point; error: number; variance: () => number }> {
    const { atoms, lattices, pieces } = this.parts
    checkAffordable(
      'mean',
      pieces.filter(({ law }) => !law.mean()),
      this.budget
    )
    return [
      ...atoms.values.map((x, i) => ({
        weight: atoms.weights[i],
        mean: pointAt(x, this.exact),
        error: 0,
        variance: () => 0
      })),
      ...lattices.map(({ distribution, weight }) => ({
        weight,
        mean: roughly(distribution.mean() ?? NaN),
        error: distribution.numerics?.meanError() ?? 0,
        variance: () => distribution.variance() ?? NaN
      })),
      ...pieces.map(({ law, weight }) => {
        const { value, error } = meanOf(law)
        return { weight, mean: law.mean() ?? roughly(value), error, variance: () => varianceOf(law, value) }
      })
    ]
  }

  meanAnswer(range: readonly [number, number] = [-Infinity, Infinity]): Answer {
    const moments = this.moments()
    const unbounded = moments.reduce(
      (sum, { mean }) => sum + (Number.isFinite(mean.value) ? 0 : mean.value),
      0
    )
    if (unbounded !== 0) return closedForm(existing('mean', unbounded))
    const sum = zero(this.exact).add(
      Weight.sum(moments.map(({ weight, mean }) => weight.mul(weightOf(mean))))
    )
    const size = moments.reduce((most, { mean }) => Math.max(most, Math.abs(mean.value)), 0)
    const own = moments.reduce((total, { weight, error }) => total + weight.toNumber() * error, 0)
    const error = own + 2 * size * this.doubt.error
    const answer = meanAnswer(sum, { ...this.doubt, error, numeric: this.doubt.numeric || own > 0 }, range, 1)
    return withNotes(answer, own > 0 ? [INTEGRATED_MEAN] : [])
  }

  variance(): number {
    const moments = this.moments()
    const mean = moments.reduce((sum, part) => sum + part.weight.toNumber() * part.mean.value, 0)
    if (!Number.isFinite(mean)) return existing('variance', Math.abs(mean))
    const spread = ({ weight, mean: own, variance }: (typeof moments)[number]): number =>
      weight.toNumber() * (variance() + (own.value - mean) ** 2)
    return existing(
      'variance',
      moments.reduce((sum, part) => sum + spread(part), 0)
    )
  }
}
