import type { Option } from 'fp-ts/lib/Option.js'
import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { threshold } from './learner.js'
import { compareMass, isAtom, nextMass, undecidedThreshold } from './ties.js'

/** A step, in ratio, that is well past the rounding of a threshold. */
const GAP_PROBE = 1e-7

/** Refuses an ε or a δ outside (0, 1). */
export const proportion = (name: string, value: M.Scalar): M.Rational => {
  const size = value instanceof M.Rational ? value.toNumber() : value
  if (typeof size === 'number' && size > 0 && size < 1) return M.ratio(value)
  throw invalid('stump', name, value, 'in (0, 1)')
}

/** Compares an answer with a number: in fractions where it is exact, since ties are common with atoms. */
export const compareAnswer = ({ value, rational }: M.Answer, level: M.Rational): number =>
  rational ? rational.compare(level) : Math.sign(value - level.toNumber())

/** The law of μ, which must have no negative values. */
export const lawOfExamples = (mu: M.Measure<number>, law: M.Law = M.law(mu)): M.Law => {
  const negative = law.measure(M.sets.ioo(-Infinity, 0)).value
  if (negative > 0)
    throw invalid('stump', 'the mass of mu below 0', negative, '0: truncate mu to sets.ico(0, Infinity)')
  return law
}

/** Lean's `error_set`: the points that the hypothesis `h` and the target label differently. */
export const errorSet = (target: number, h: number): M.BorelSet =>
  M.sets.ioc(Math.min(threshold('the target', target), threshold('h', h)), Math.max(target, h))

/** Lean's `error`: the probability that `h` mislabels a fresh draw. */
export const error = (mu: M.Measure<number>, target: number, h: number): M.Answer =>
  lawOfExamples(mu).measure(errorSet(target, h))

/**
 * The least threshold in [0, target] whose error is below ε or, with `allowTie`, at most ε. It is a fraction
 * where the law is rational around it.
 */
const leastThreshold = (law: M.Law, target: number, epsilon: M.Rational, allowTie: boolean): M.Scalar => {
  const errorAt = (h: M.Scalar): M.Answer => law.measure(M.sets.ioc(h, target))
  const found = M.leastWhere((h) => compareAnswer(errorAt(h), epsilon) < (allowTie ? 1 : 0), 0, target)
  if (law.method !== 'exact' || found === 0 || isAtom(law, found)) return found
  // Within a uniform piece the error is linear, so two fractions on one side of the crossing locate it.
  for (const side of [1, -1]) {
    const [near, far] = [1e-9, 2e-9].map((offset) =>
      M.ratio(Number((found * (1 + side * offset)).toPrecision(12)))
    )
    const [a, b] = [near, far].map((h) => errorAt(h).rational)
    if (!a || !b || a.equals(b)) continue
    const crossing = near.add(far.sub(near).mul(epsilon.sub(a).div(b.sub(a))))
    if (Math.abs(crossing.toNumber() - found) <= 1e-14 * found && errorAt(crossing).rational?.equals(epsilon))
      return crossing
  }
  return found
}

/** `theta`, from the law of μ. */
export const thetaOf = (law: M.Law, target: number, epsilon: M.Scalar): Option<number> => {
  const level = proportion('epsilon', epsilon)
  if (compareMass(law.measure(M.sets.icc(0, threshold('the target', target))), level) < 0)
    return { _tag: 'None' }
  const isTied = (h: number): boolean => compareMass(law.measure(M.sets.ioc(h, target)), level) === 0
  if (isTied(0)) return { _tag: 'Some', value: nextMass(law, 0, target) }
  const found = leastThreshold(law, target, level, false)
  if (typeof found !== 'number') return { _tag: 'Some', value: found.toNumber() }
  // Where the error stays at ε across a gap in μ, rounding may stop the search at the near side of the gap.
  const beyond = Math.min(found * (1 + GAP_PROBE), target)
  const next = isTied(beyond) ? nextMass(law, beyond, target) : found
  return { _tag: 'Some', value: next > beyond * (1 + GAP_PROBE) ? next : found }
}

/** θ = sup {d ≥ 0 : μ[d, target] ≥ ε}. There is none if μ[0, target] < ε. */
export const theta = (mu: M.Measure<number>, target: number, epsilon: M.Scalar): Option<number> =>
  thetaOf(lawOfExamples(mu), target, epsilon)

/** The least hypothesis whose error is at most ε. */
export interface LeastGood {
  readonly least: M.Scalar
  /** Whether its error is so near ε that floats cannot tell if it succeeds. It is counted as a tie, which does. */
  readonly isUndecided: boolean
}

export const leastGood = (law: M.Law, target: number, epsilon: M.Scalar): LeastGood => {
  const level = proportion('epsilon', epsilon)
  const undecided = undecidedThreshold(law, threshold('the target', target), level)
  if (undecided !== undefined) return { least: undecided, isUndecided: true }
  const least = leastThreshold(law, target, level, true)
  if (typeof least === 'number' && least > 0 && law.kind !== 'unknown') {
    // The true end lies between this double and the one before, so the mass between them must not matter.
    const before = least - Math.max(Number.MIN_VALUE, (least * Number.EPSILON) / 2)
    if (law.measure(M.sets.ioo(before, least)).lower > 1e-6 * level.toNumber())
      throw new M.GiryError(
        'unsupported',
        `stump: mu is too concentrated near ${least} for doubles to tell which thresholds succeed. ` +
          'Rescale mu, or give that mass as an atom with dirac.'
      )
  }
  return { least, isUndecided: false }
}

/** The hypotheses up to the target whose error is at most ε: Lean's `error_measurable` says it is an interval. */
export const successSet = (mu: M.Measure<number>, target: number, epsilon: M.Scalar): M.BorelSet =>
  M.sets.icc(leastGood(lawOfExamples(mu), target, epsilon).least, target)
