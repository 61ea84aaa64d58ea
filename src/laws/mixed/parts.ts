import { GiryError } from '../../errors/giry-error.js'
import type { IntegerDistribution, Support } from '../../measure/distribution.js'
import { compareScalars, type Scalar, toNumber } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import type { Interval } from '../../sets/borel.js'
import type { Piece } from '../continuous/blend.js'
import { CANCELLATION } from '../continuous/density.js'
import { pointAt } from '../continuous/point.js'
import { tailWeight } from '../tail.js'
import type { Rounding } from '../continuous/threshold.js'

/** An integer primitive, kept whole so that its support need not be listed. */
export interface IntegerPart {
  readonly distribution: IntegerDistribution
  readonly weight: Weight
}

/** A measure on the line, as exact evaluation leaves it. */
export interface LawParts {
  /** Distinct and ascending. */
  readonly atoms: Support<number>
  readonly integerParts: ReadonlyArray<IntegerPart>
  readonly pieces: ReadonlyArray<Piece>
}

const MAX_TERMS_SUMMED = 10_000

/** The numbers above `x` if `upper`, and otherwise those up to and including it. */
export const halfLine = (x: number, upper: boolean): Interval =>
  upper
    ? { lo: x, hi: Infinity, loClosed: false, hiClosed: true }
    : { lo: -Infinity, hi: x, loClosed: true, hiClosed: true }

/** How many of the ascending values are below `x`, or with `inclusive` at most `x`. */
export const countBelow = (values: ReadonlyArray<number>, x: Scalar, inclusive: boolean): number => {
  let [from, to] = [0, values.length]
  while (from < to) {
    const middle = (from + to) >> 1
    if (compareScalars(values[middle], x) < (inclusive ? 1 : 0)) from = middle + 1
    else to = middle
  }
  return from
}

/** The mass of the whole numbers in an interval. */
export const integerMass = (
  distribution: IntegerDistribution,
  interval: Interval,
  exact: boolean
): Weight => {
  const floor = Math.floor(toNumber(interval.lo))
  const ceiling = Math.ceil(toNumber(interval.hi))
  const from = Math.max(
    distribution.lo,
    compareScalars(floor, interval.lo) >= (interval.loClosed ? 0 : 1) ? floor : floor + 1
  )
  const to = Math.min(
    distribution.hi,
    compareScalars(interval.hi, ceiling) >= (interval.hiClosed ? 0 : 1) ? ceiling : ceiling - 1
  )
  if (from > to || from === Infinity) return Weight.ZERO
  if (from === distribution.lo && to === distribution.hi) return Weight.ONE
  const fraction = exact ? distribution.exactMass?.(from, to) : undefined
  if (fraction) return fraction
  if (from === to || (exact && distribution.hi - distribution.lo < MAX_TERMS_SUMMED))
    return Weight.sum(distribution.masses(from, to, exact))
  const below = tailWeight(distribution, to, false)
  if (from === distribution.lo) return below
  const upper = below.toNumber() > 0.5
  const outer = upper ? tailWeight(distribution, from - 1, true) : below
  const mass = outer.sub(tailWeight(distribution, upper ? to : from - 1, upper))
  const isSound = outer.isZero || mass.div(outer).toNumber() > CANCELLATION || to - from > MAX_TERMS_SUMMED
  return isSound ? mass : Weight.sum(distribution.masses(from, to, false))
}

/** The mass that the pieces give an interval. */
export const continuousMass = (
  pieces: ReadonlyArray<Piece>,
  { lo, hi }: Interval,
  exact: boolean
): Weight => {
  const [from, to] = [lo, hi].map((end) => pointAt(end, exact))
  return Weight.sum(pieces.map(({ law, weight }) => weight.mul(law.mass(from, to))))
}

/** What rounding does to the mass that the pieces give the sides of these points. It throws if that is too much. */
export const roundingAtAll = (
  pieces: ReadonlyArray<Piece>,
  points: ReadonlyArray<Scalar>,
  exact: boolean
): Rounding => {
  let [movesMass, error] = [false, 0]
  for (const { law, weight } of pieces)
    for (const x of law.roundingAt ? points : []) {
      const rounding = law.roundingAt?.(pointAt(x, exact))
      movesMass ||= rounding?.movesMass === true
      error += weight.toNumber() * (rounding?.error ?? 0)
    }
  return { movesMass, error }
}

/** About how often each question evaluates a law's tail. */
const EVALUATIONS = { quantile: 100, mean: 3000 } as const
/** A numeric law evaluates its parts about this often for one tail. */
const NODES_OF_QUADRATURE = 150
/** The units of work for one tail of a primitive. */
const TAIL_COST = 2

/** Refuses a question before it is started, if it would take these pieces more than `budget` units of work. */
export const checkAffordable = (
  question: keyof typeof EVALUATIONS,
  pieces: ReadonlyArray<Piece>,
  budget: number
): void => {
  const cost = pieces.reduce((sum, { law }) => sum + law.cost * (law.error > 0 ? NODES_OF_QUADRATURE : 1), 0)
  if (cost * TAIL_COST * EVALUATIONS[question] > budget)
    throw new GiryError(
      'budget-exceeded',
      `${question}: this law is built from too many others for ${budget} units of work. Use vec.iid with a fold, or sample, or raise budget.`
    )
}

/** The atoms, and the points of the integer parts, merged in ascending order. */
export function* atomsOf(
  { atoms, integerParts }: LawParts,
  exact: boolean
): Generator<readonly [number, Weight]> {
  const cursors = integerParts.map(({ distribution }) => distribution.lo)
  for (let listed = 0; ;) {
    const active = integerParts.flatMap(({ distribution }, i) => (cursors[i] <= distribution.hi ? [i] : []))
    const hasListed = listed < atoms.values.length
    if (!hasListed && active.length === 0) return
    const x = active.reduce(
      (least, i) => Math.min(least, cursors[i]),
      hasListed ? atoms.values[listed] : Infinity
    )
    let weight = hasListed && atoms.values[listed] === x ? atoms.weights[listed++] : Weight.ZERO
    for (const i of active) {
      if (cursors[i] !== x) continue
      const { distribution } = integerParts[i]
      const [mass] = distribution.masses(x, x, exact)
      weight = weight.add(integerParts[i].weight.mul(mass))
      cursors[i]++
    }
    if (!weight.isZero) yield [x, weight]
  }
}
