// Programs that look at a sample only through its order run on the ranks of its points.
import { wholeNumber } from '../../errors/checks.js'
import { GiryError, isRefusal } from '../../errors/giry-error.js'
import { type ExactOptions, law as lawOfMeasure } from '../../exact/index.js'
import { closedForm, sure } from '../../laws/answer.js'
import type { Answer, Law } from '../../laws/results.js'
import { Measure, nodeOf } from '../../measure/measure.js'
import { map } from '../../measure/monad.js'
import type { Real } from '../../measure/unknown.js'
import { iid } from '../../measure/vec.js'
import type { Vec } from '../../measure/vector.js'
import { Rational } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import { probability } from '../queries.js'
import { onlyCompares } from './check.js'
import { meanOnScale } from './mean.js'
import { Ranked, RankedVec } from './ranked.js'
import { scaleMetBy } from './regions.js'
import { needsMoreThanRank, Scale } from './scale.js'
import { asMappedPoint } from './shape.js'

/** Beside a density, up to this many atoms are listed. */
const FEW_ATOMS = 100
/** More atoms than this are known by their ranks alone. The evaluator does well enough on fewer. */
const MANY_ATOMS = 1000

/** Questions about independent draws of one measure, answered on the ranks of its points. */
export interface Ranks<A> {
  /** Whether atoms too are undecided, as they are where there are over 1,000. Compare those with `R.eq`, not `===`. */
  readonly hidesAtoms: boolean
  /**
   * The probability that `count` draws pass a test. The test may compare points, take order statistics and counts,
   * and use `expectationOnRanks`. If it does more, this throws `unsupported`.
   */
  probability(count: number, test: (draws: Vec<A>) => boolean, options?: ExactOptions): Answer
}

/** The first atoms of a law, and one more if it has many. */
const firstAtoms = (law: Law): number[] => {
  const atoms: number[] = []
  for (const { value } of law.atoms) if (atoms.push(value) > MANY_ATOMS) break
  return atoms
}

const passesCheck = (scale: Scale, f: (x: Real) => unknown): boolean => {
  try {
    return onlyCompares(scale, f)
  } catch {
    // A true fault of `f` is met again by the method that takes over.
    return false
  }
}

/**
 * Prepares questions about draws of `m`: `symbolic(mu)` followed by `map`s, or μ followed by compiled ones. Each
 * point is replaced by its rank, which is uniform whatever μ is, so the work does not grow with the atoms of μ. It gives nothing for any
 * other `m`, if μ has no closed form, or if μ is a few atoms, on which `probability` is as good.
 * @example
 * const ranks = M.ranksOf(M.symbolic(M.uniformInt(1, 1e9)))
 * assert.equal(String(ranks?.probability(3, (v) => M.R.le(M.vec.max(v), 5e8)).rational), '1/8')
 */
export const ranksOf = <A>(m: Measure<A>): Ranks<A> | undefined => {
  const point = asMappedPoint(nodeOf(m, 'ranksOf'))
  if (!point) return undefined
  const { source, f, isSymbolic, follow } = point
  let law: Law
  try {
    law = lawOfMeasure(new Measure<Real>(source))
  } catch (error) {
    // An array of draws has no law on the line.
    if (isRefusal(error) || (error instanceof GiryError && error.code === 'invalid-parameter'))
      return undefined
    throw error
  }
  if ((law.method !== 'exact' && law.method !== 'closed-form') || law.kind === 'unknown') return undefined
  const atoms = firstAtoms(law)
  const hidesAtoms = atoms.length > MANY_ATOMS
  if (!hidesAtoms && (law.kind === 'discrete' || atoms.length > FEW_ATOMS)) return undefined
  const newScale = (): Scale => new Scale(source, law, hidesAtoms ? undefined : atoms)
  if (hidesAtoms && isSymbolic && m.node.kind === 'map' && !passesCheck(newScale(), f)) return undefined
  return {
    hidesAtoms,
    probability: (count, test, options) => {
      const scale = newScale()
      const numbers = new Map<number, number>()
      const element = map(f as (x: Real) => A)(scale.draw((rank) => new Ranked(scale, rank)))
      const passes = follow(test)
      const answer = probability(
        iid(wholeNumber('ranks', 'count', count), element),
        (vector) => passes(new RankedVec(scale, vector, numbers)),
        { ...(law.method !== 'exact' && { weights: 'float' }), ...options, sampling: false }
      )
      return answer.kind === 'exact' && scale.isRounded ? closedForm(answer.value) : answer
    }
  }
}

/**
 * Inside a test of `ranksOf`, the mean of a function that compares a fresh draw of the same μ with the test's
 * undecided points. The mean is then undecided too, unless it does not depend on them. It gives nothing if `f` meets
 * no such point, and `expectation` is the one to use.
 */
export const expectationOnRanks = <A>(m: Measure<A>, f: (a: A) => Real): Answer | Real | undefined => {
  const point = asMappedPoint(nodeOf(m, 'expectationOnRanks'))
  if (!point) return undefined
  const followed = point.follow(f)
  const whole = (x: Real): Real => followed(point.f(x) as A)
  const scale = scaleMetBy(whole)
  if (!scale) return undefined
  if (scale.source !== point.source) throw needsMoreThanRank('points of two laws are compared')
  const mean = meanOnScale(scale, whole)
  if (!(mean instanceof Rational)) return mean
  return scale.isRounded ? closedForm(mean.toNumber()) : sure(Weight.of(mean))
}
