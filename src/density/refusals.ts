import { GiryError } from '../errors/giry-error.js'
import type { ContinuousDistribution, Distribution, VectorDistribution } from '../measure/distribution.js'
import { describe } from '../measure/measure.js'
import type { NodeOf } from '../measure/node.js'

/** The error for a program that `nuts` cannot run. */
export const needsMh = (reason: string): GiryError =>
  new GiryError('unsupported', `infer: ${reason}, which 'nuts' cannot handle. Use method 'mh'.`)

export const changingDraws = (): GiryError => needsMh('the number of draws changes from run to run')

/** Refuses a distribution that has no density, or whose support a trajectory cannot cross. */
export const smooth = (distribution: Distribution): ContinuousDistribution | VectorDistribution => {
  if (distribution.kind === 'continuous' && (distribution.truncation?.set.intervals.length ?? 1) > 1)
    throw needsMh(`the set in ${describe(distribution)} has a gap`)
  if (distribution.kind === 'continuous' || distribution.kind === 'vector') return distribution
  throw needsMh(`${describe(distribution)} is a discrete draw`)
}

/** The error for a node that hides a choice, or a density, from `nuts`. */
export const hiddenChoice = ({ kind }: NodeOf<'mixture' | 'normalize' | 'truncate'>): GiryError =>
  needsMh(
    kind === 'mixture'
      ? 'a draw from a mixture is a discrete draw of its component'
      : `the density of a draw from this ${kind} is not known`
  )
