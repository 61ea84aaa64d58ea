import { GiryError } from '../../errors/giry-error.js'
import type { FiniteDistribution } from '../../measure/distribution.js'
import { describe } from '../../measure/measure.js'

/** A support of arrays is listed only if they have at most this many entries in all. */
const MAX_ENTRIES = 20_000_000

/** Throws unless every outcome of `distribution`, each an array of this length, can be held at once. */
export const checkListable = (distribution: FiniteDistribution, length: number): void => {
  const { size } = distribution
  if (size * length <= MAX_ENTRIES) return
  throw new GiryError(
    'budget-exceeded',
    `${describe(distribution)} has ${size < Infinity ? size : 'over 1e308'} outcomes, too many to list. ` +
      'Use sample, or draw only the part you need, as with hypergeometric or binomial.'
  )
}
