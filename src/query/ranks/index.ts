// Programs that look at a sample only through its order run on the ranks of its points.
import { wholeNumber } from '../../errors/checks.js'
import type { ExactOptions } from '../../exact/index.js'
import { closedForm, sure, withNotes } from '../../laws/answer.js'
import type { Answer, Law } from '../../laws/results.js'
import { type Measure, nodeOf } from '../../measure/measure.js'
import { map } from '../../measure/monad.js'
import type { Node } from '../../measure/node.js'
import type { Real } from '../../measure/unknown.js'
import { iid } from '../../measure/vec.js'
import type { Vec } from '../../measure/vector.js'
import { Rational } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import { probability } from '../queries.js'
import { onlyCompares } from './check.js'
import { mayMistakeAtoms } from './following.js'
import { isFixed, lineOf } from './line.js'
import { meanOnScale } from './mean.js'
import { Ranked, RankedVec } from './ranked.js'
import { scaleMetBy } from './regions.js'
import { needsMoreThanRank, Scale } from './scale.js'
import { asMappedPoint } from './shape.js'

/** Questions about independent draws of one measure, answered on the ranks of its points. */
export interface Ranks<A> {
  /** The law of a point. */
  readonly law: Law
  /** Whether atoms too are undecided, as they are where there are over 1,000. */
  readonly hidesAtoms: boolean
  /**
   * The probability that `count` draws pass a test. The test may compare points, take order statistics and counts,
   * and use `expectationOnRanks`. If it does more, this throws `unsupported`.
   */
  probability(count: number, test: (draws: Vec<A>) => boolean, options?: ExactOptions): Answer
}

const ON_TRUST =
  'Functions that are not compiled were given undecided atoms. The answer holds if all that they call compares ' +
  "points through R, with R.eq for ===. Start the file with 'use giry' to be sure."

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
 * point is replaced by its rank, which is uniform whatever μ is, so the work does not grow with the atoms of μ. It
 * gives nothing for any other `m`, if μ has no closed form, or if μ is a few atoms, on which `probability` is as good.
 * @example
 * const ranks = M.ranksOf(M.symbolic(M.uniformInt(1, 1e9)))
 * assert.equal(String(ranks?.probability(3, (v) => M.R.le(M.vec.max(v), 5e8)).rational), '1/8')
 */
export const ranksOf = <A>(m: Measure<A>): Ranks<A> | undefined => {
  const point = asMappedPoint(nodeOf(m, 'ranksOf'))
  if (!point) return undefined
  const { source, f, unchecked, follow } = point
  const line = lineOf(source)
  if (!line) return undefined
  const { law, atoms } = line
  const hidesAtoms = !atoms
  const newScale = (): Scale => new Scale(source, law, atoms)
  if (hidesAtoms && unchecked().length > 0 && !passesCheck(newScale(), f)) return undefined
  return {
    law,
    hidesAtoms,
    probability: (count, test, options) => {
      const ofMaps = new Set(unchecked())
      const onTrust = hidesAtoms ? unchecked(test).filter((each) => !ofMaps.has(each)) : []
      // The evaluator lists the likely atoms of an endless law well enough.
      if (onTrust.length > 0 && (law.method !== 'exact' || onTrust.some(mayMistakeAtoms)))
        throw needsMoreThanRank('a function that is not compiled may compare atoms with ===')
      const scale = newScale()
      const numbers = new Map<number, number>()
      const element = map(f as (x: Real) => A)(scale.draw((rank) => new Ranked(scale, rank)))
      const passes = follow(test)
      const answer = probability(
        iid(wholeNumber('ranks', 'count', count), element),
        (vector) => passes(new RankedVec(scale, vector, numbers)),
        { ...(law.method !== 'exact' && { weights: 'float' }), ...options, sampling: false }
      )
      const rounded = answer.kind === 'exact' && scale.isRounded ? closedForm(answer.value) : answer
      return withNotes(rounded, onTrust.length > 0 ? [ON_TRUST] : [])
    }
  }
}

const answerOf = (scale: Scale, mean: Rational): Answer =>
  scale.isRounded ? closedForm(mean.toNumber()) : sure(Weight.of(mean))

/** The mean of a function that compares its point with plain numbers, if that is all it does. */
const plainMean = (source: Node, f: (x: Real) => Real, isTrusted: boolean): Answer | undefined => {
  const line = isFixed(source) ? lineOf(source) : undefined
  if (!line) return undefined
  const scale = new Scale(source, line.law, line.atoms)
  try {
    const mean = meanOnScale(scale, f)
    const isSound = line.atoms !== undefined || isTrusted || onlyCompares(scale, f)
    return isSound && mean instanceof Rational ? answerOf(scale, mean) : undefined
  } catch {
    // A true fault of `f` is met again by `expectation`.
    return undefined
  }
}

/**
 * The mean of a function that only compares its point, for an `m` that `ranksOf` takes. Inside a test of `ranksOf`
 * it may compare with the test's undecided points, and the mean is then undecided too. Where it gives nothing,
 * `expectation` is the one to use.
 */
export const expectationOnRanks = <A>(m: Measure<A>, f: (a: A) => Real): Answer | Real | undefined => {
  const point = asMappedPoint(nodeOf(m, 'expectationOnRanks'))
  if (!point) return undefined
  const followed = point.follow(f)
  const whole = (x: Real): Real => followed(point.f(x) as A)
  const scale = scaleMetBy(whole)
  if (!scale) return plainMean(point.source, whole, point.unchecked(f).length === 0)
  if (scale.source !== point.source) throw needsMoreThanRank('points of two laws are compared')
  const mean = meanOnScale(scale, whole)
  return mean instanceof Rational ? answerOf(scale, mean) : mean
}
