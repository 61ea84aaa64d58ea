import { invalid } from '../../errors/checks.js'
import { bitLength, lcm } from '../../numeric/bigint.js'
import { Rational, type Scalar } from '../../numeric/rational.js'
import { MAX_EXACT_BITS, Weight } from '../../numeric/weight.js'

/** A list of fractions gives way to floats past this many bits in all: 64 MB. */
const MAX_LIST_BITS = 2 ** 29

/** Whether `count` fractions with denominators of `bits` bits are worth computing. */
export const isWorkable = (bits: number, count: number): boolean =>
  bits <= MAX_EXACT_BITS && bits * count <= MAX_LIST_BITS

/** Throws unless `weight` is finite and not negative. Returns whether it is above 0. */
export const checkWeight = (operation: string, index: number, weight: Scalar): boolean => {
  if (typeof weight === 'number') {
    if (weight >= 0 && weight < Infinity) return weight > 0
  } else if (weight instanceof Rational && weight.numerator >= 0n) return weight.numerator > 0n
  throw invalid(operation, `the weight at index ${index}`, weight, 'a finite number of at least 0')
}

/** The error for weights that are all 0. */
export const noWeight = (operation: string): Error =>
  invalid(operation, 'the sum of the weights', 0, 'above 0')

/** Throws unless the entry at `index` of a list is a pair. */
export const checkPair = (operation: string, index: number, pair: unknown, first: string): void => {
  if (!Array.isArray(pair))
    throw invalid(operation, `the entry at index ${index}`, pair, `[${first}, weight]`)
}

/** Whole numbers in the proportions of `weights`, if all were written and a common denominator is workable. */
export const wholeProportions = (weights: ReadonlyArray<Scalar>): bigint[] | undefined => {
  const fractions: Weight[] = []
  let common = 1n
  for (const weight of weights) {
    const fraction = Weight.of(weight)
    if (!fraction.exact) return undefined
    fractions.push(fraction)
    if (common % fraction.denominator === 0n) continue
    common = lcm(common, fraction.denominator)
    if (!isWorkable(bitLength(common), weights.length)) return undefined
  }
  return fractions.map(({ numerator, denominator }) => numerator * (common / denominator))
}

/** Weights divided by their sum, as floats that neither overflow nor underflow. */
export const floatShares = (weights: ReadonlyArray<Scalar>): Weight[] => {
  const floats = weights.map((weight) => Weight.of(weight, false))
  const total = Weight.sum(floats)
  return floats.map((weight) => weight.div(total))
}

/** Weights divided by their sum: fractions over one denominator where `exact` and the weights allow. */
export const sharesOf = (weights: ReadonlyArray<Scalar>, exact: boolean): Weight[] => {
  const counts = exact ? wholeProportions(weights) : undefined
  if (!counts) return floatShares(weights)
  const whole = Weight.fraction(
    1n,
    counts.reduce((sum, count) => sum + count)
  )
  if (!whole.exact) return floatShares(weights)
  return counts.map((count) => Weight.fraction(count, whole.denominator, whole.bits))
}
