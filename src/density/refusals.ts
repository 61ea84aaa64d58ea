import { GiryError } from '../errors/giry-error.js'
import type { ContinuousDistribution, Distribution, VectorDistribution } from '../measure/distribution.js'
import { describe } from '../measure/measure.js'
import type { NodeOf } from '../measure/node.js'

const refusal = (reason: string): string => `infer: ${reason}, which 'nuts' cannot handle. Use method 'mh'.`

/** The error for a program that `nuts` cannot run. */
export const needsMh = (reason: string): GiryError => new GiryError('unsupported', refusal(reason))

export class ChangingDraws extends GiryError {
  constructor() {
    super('unsupported', refusal('the number of continuous draws changes from run to run'))
  }
}

/** The most outcomes of one draw that are summed. */
export const MAX_OPTIONS = 100_000

/** Whether a law has a density. It refuses one that can be neither crossed by a trajectory nor summed out. */
export const isSmooth = (law: Distribution): law is ContinuousDistribution | VectorDistribution => {
  if (law.kind === 'continuous' && (law.truncation?.set.intervals.length ?? 1) > 1)
    throw needsMh(`the set in ${describe(law)} has a gap`)
  if (law.kind === 'continuous' || law.kind === 'vector') return true
  const size = law.kind === 'finite' ? law.size : law.hi - law.lo + 1
  if (size <= MAX_OPTIONS) return false
  const count =
    size < Infinity ? `over ${MAX_OPTIONS} outcomes` : 'no end to its outcomes (truncate would give it one)'
  throw needsMh(`${describe(law)} is a discrete draw with ${count}`)
}

/** The error for a node that hides a density from `nuts`. */
export const hiddenDensity = ({ kind }: NodeOf<'normalize' | 'truncate'>): GiryError =>
  needsMh(`the density of a draw from this ${kind} is not known`)

/** A refusal that another way of taking gradients would not avoid. */
export class Intractable extends GiryError {}

/** The error for a sum over finite draws that has too many terms. */
export class TooLarge extends Intractable {
  constructor(draw: string) {
    super(
      'unsupported',
      `infer: 'nuts' sums out discrete draws, and the sum over ${draw} and those before it is too large. Runs merge ` +
        "once they no longer hold a draw: start the file with 'use giry' or write the loop with iterate, and keep " +
        "only what later steps need. Or observe a mixture, or use method 'mh'."
    )
  }
}

/** Thrown where a run cannot be recorded, so that its gradient must come from differences. */
export class Opaque extends Error {
  /** `isPlain` says that a draw was taken as a plain number, as ordinary code does. */
  constructor(
    reason: string,
    readonly isPlain: boolean = false
  ) {
    super(reason)
  }
}
