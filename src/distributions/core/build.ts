import type { Distribution, Family } from '../../measure/distribution.js'
import { Measure } from '../../measure/measure.js'
import { type Real, Unknown } from '../../measure/unknown.js'
import { Rational } from '../../numeric/rational.js'

/** The measure that draws from `distribution`. */
export const primitive = <A>(distribution: Distribution<NoInfer<A>>, family?: Family<A>): Measure<A> =>
  new Measure({ kind: 'primitive', distribution, family })

/** Whether a parameter waits for an interpreter to decide it. */
export const isUnknown = (x: unknown): x is Unknown => typeof x !== 'number' && x instanceof Unknown

/**
 * The member of `family` at parameters of which some are undecided. The decided ones are validated at once,
 * beside `standIn(index)` for each of the others; a family with no safe stand-in passes `null`.
 */
export const dependent = <A>(
  family: Family<A>,
  given: ReadonlyArray<Real | Rational>,
  standIn: ((index: number) => number) | null = () => 1
): Measure<A> => {
  const params = given.map((param) => (param instanceof Rational ? param.toNumber() : param))
  if (standIn) family.make(params.map((param, index) => (isUnknown(param) ? standIn(index) : param)))
  return new Measure({ kind: 'dependent', family, params })
}
