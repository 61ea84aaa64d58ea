import { invalid } from '../../errors/checks.js'
import { GiryError } from '../../errors/giry-error.js'
import { show } from '../../errors/show.js'
import type { Distribution, Family } from '../../measure/distribution.js'
import { describe, Measure, nodeOf } from '../../measure/measure.js'
import type { Real } from '../../measure/unknown.js'
import { Rational } from '../../numeric/rational.js'
import { BorelSet, has, intersection, isEmpty } from '../../sets/borel.js'
import { isUnknown } from '../core/build.js'
import { continuousPieces, TruncatedContinuous } from './continuous.js'
import { TruncatedFinite } from './finite.js'
import { integerPieces, TruncatedInteger } from './integer.js'

const impossible = (what: string, set: BorelSet): GiryError =>
  new GiryError(
    'impossible-evidence',
    `truncate: ${what} gives probability 0 to ${String(set)}. Choose a set that it can fall in.`
  )

const isIn = (set: BorelSet, outcome: unknown): boolean => {
  if (typeof outcome === 'number' || outcome instanceof Rational) return has(set, outcome)
  throw invalid('truncate', 'an outcome', outcome, 'a number; for other outcomes, use filter')
}

/** The restriction of a primitive, or nothing if the set has mass 0. */
const restrict = (law: Distribution, set: BorelSet, family?: Family): Distribution | undefined => {
  switch (law.kind) {
    case 'continuous': {
      const { truncation } = law
      if (truncation) return restrict(truncation.base, intersection(truncation.set, set), truncation.family)
      const pieces = continuousPieces(law, set)
      if (pieces.length === 0) return undefined
      return new TruncatedContinuous(law, set, pieces, family)
    }
    case 'integer': {
      if (law instanceof TruncatedInteger) return restrict(law.base, intersection(law.set, set))
      const pieces = integerPieces(law, set)
      return pieces.length === 0 ? undefined : new TruncatedInteger(law, set, pieces)
    }
    case 'finite': {
      const { values } = law.support(false)
      const places = values.flatMap((value, place) => (isIn(set, value) ? [place] : []))
      const kept = places.map((place) => values[place])
      return kept.length === 0 ? undefined : new TruncatedFinite(law, set, kept, places)
    }
    case 'vector':
      throw invalid('truncate', 'the measure', describe(law), 'a law of numbers; for vectors, use filter')
  }
}

/** The truncation of a law of this family. */
export const restricted = (law: Distribution, set: BorelSet, family?: Family): Distribution => {
  const distribution = restrict(law, set, family)
  if (!distribution) throw impossible(describe(law), set)
  return distribution
}

const holdsUnknown = (law: Distribution): boolean =>
  law.kind === 'finite' && law.support(false).values.some(isUnknown)

/**
 * The law of `m` given that it falls in `set`. A truncated primitive is as quick to draw from, and as
 * accurate, far into a tail as anywhere else.
 * @example
 * const far = M.truncate(M.normal(0, 1), M.sets.ico(35, Infinity))
 * assert.equal(M.law(far).mean().toFixed(6), '35.028525')
 */
export const truncate = <A extends Real>(m: Measure<A>, set: BorelSet): Measure<A> => {
  const source = nodeOf(m, 'truncate')
  if (!(set instanceof BorelSet)) throw invalid('truncate', 'the set', set, 'a set, such as sets.icc(0, 1)')
  if (isEmpty(set)) throw impossible('every measure', set)
  if (source.kind === 'pure' && !isUnknown(source.value)) {
    if (isIn(set, source.value)) return m
    throw impossible(`dirac(${show(source.value)})`, set)
  }
  if (source.kind === 'truncate')
    return truncate(new Measure<A>(source.source), intersection(source.set, set))
  if (source.kind !== 'primitive' || holdsUnknown(source.distribution))
    return new Measure({ kind: 'truncate', source, set })
  const distribution = restricted(source.distribution, set, source.family)
  return new Measure({ kind: 'primitive', distribution, family: undefined })
}
