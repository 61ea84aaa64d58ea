// The error of a threshold can equal ε. Fractions decide such a tie; floats cannot tell it from a near miss.
import * as M from '../index.js'

/** A float mass this close to ε, in ratio, may equal it. */
const ROUNDING = 1e-12

/** The sign of a mass less ε. It is 0 for a float that rounding may have moved off ε. */
export const compareMass = ({ value, rational }: M.Answer, epsilon: M.Rational): number => {
  if (rational) return rational.compare(epsilon)
  const level = epsilon.toNumber()
  return Math.abs(value - level) <= ROUNDING * level ? 0 : Math.sign(value - level)
}

export const isAtom = (law: M.Law, x: number): boolean => law.kind !== 'unknown' && law.mass(x) > 0

/**
 * A threshold that the learner gives with positive probability, and whose error floats cannot tell from ε. Only
 * an atom can be one, or 0, which is learned from a sample with no positive example.
 */
export const undecidedThreshold = (law: M.Law, target: number, epsilon: M.Rational): number | undefined => {
  const errorAt = (h: number): M.Answer => law.measure(M.sets.ioc(h, target))
  const hasFloatAtoms = law.method !== 'exact' && (law.kind === 'discrete' || law.kind === 'mixed')
  const least = hasFloatAtoms ? M.leastWhere((h) => compareMass(errorAt(h), epsilon) <= 0, 0, target) : 0
  const error = errorAt(least)
  const isUndecided = !error.rational && compareMass(error, epsilon) === 0
  return isUndecided && (least === 0 || isAtom(law, least)) ? least : undefined
}

/** Where μ next has mass after `from`. Up to there, every threshold has the same error. */
export const nextMass = (law: M.Law, from: number, target: number): number => {
  // A mass may underflow where the log of the density still shows it.
  const hasMass = (x: number): boolean =>
    x > from &&
    (law.measure(M.sets.ioc(from, x)).value > 0 || (law.kind !== 'unknown' && law.logDensity(x) > -Infinity))
  const found = M.leastWhere(hasMass, from, target)
  return found === Number.MIN_VALUE && !isAtom(law, found) ? 0 : found
}
