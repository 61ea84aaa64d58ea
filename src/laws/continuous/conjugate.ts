import type { LikelihoodForm } from '../../measure/distribution.js'
import type { Density } from './density.js'
import { densityOf } from './primitive.js'
import { restricted } from './restricted.js'

/** The law of a parameter given possible data, where its prior is conjugate to their likelihood. */
export const conjugatePosterior = (
  prior: Density,
  likelihood: LikelihoodForm | undefined,
  exact: boolean = true
): Density | undefined => {
  const whole = likelihood && prior.origin?.posterior?.(likelihood)
  const coversPrior = whole && whole.lo <= prior.lo.value && prior.hi.value <= whole.hi
  return coversPrior ? restricted(densityOf(whole, exact), prior.lo, prior.hi) : undefined
}
