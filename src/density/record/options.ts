import { formulaOf, type Member } from '../../distributions/core/member.js'
import type { Algebra } from '../../measure/algebra.js'
import type { FiniteDistribution, IntegerDistribution } from '../../measure/distribution.js'
import type { Real } from '../../measure/unknown.js'

type Discrete = FiniteDistribution | IntegerDistribution
type Options<W> = ReadonlyArray<readonly [value: unknown, logMass: W]>

/** The outcomes of a law, at places that are the same in every run. Some may be impossible. */
export const optionsOfLaw = (law: Discrete): Options<number> => {
  if (law.kind === 'integer')
    return Array.from({ length: law.hi - law.lo + 1 }, (_, i) => [law.lo + i, law.logDensity(law.lo + i)])
  const { values, weights } = law.entries?.() ?? law.support(false)
  return values.map((value, i) => [value, weights[i].isZero ? -Infinity : weights[i].log()])
}

/** The same for a member of a family, whose law at the point being recorded is `law`. */
export const optionsOf = (f: Algebra, { family, params }: Member, law: Discrete): Options<Real> => {
  if (params.length === 0) return optionsOfLaw(law)
  const formula = formulaOf(family)
  return (
    formula.options?.(f, params) ??
    optionsOfLaw(law).map(([value]) => [value, formula.logDensity(f, value, params)])
  )
}
