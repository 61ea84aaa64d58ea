import { GiryError, type Obstacle, Refusal } from '../../../errors/giry-error.js'
import type { CubeFailure } from '../../../numeric/cube/cube.js'

export const TOO_SLOW: Obstacle = {
  code: 'budget-exceeded',
  reason: 'the program is too slow to integrate numerically.',
  otherwise: 'Use sample or infer, or raise budget.'
}

const unsupported = (operation: string, reason: string, otherwise: string): GiryError =>
  new Refusal(operation, { code: 'unsupported', reason, otherwise })

/** The error for a program that has no integral. */
export const notIntegrable = (operation: string, status: CubeFailure['status']): GiryError => {
  switch (status) {
    case 'empty':
      return unsupported(
        operation,
        'no point of the integration has a positive weight, so the evidence is rare or impossible.',
        'State a rare event with R on symbolic draws, or use infer.'
      )
    case 'concentrated':
      return unsupported(
        operation,
        "the program's mass is too concentrated, or too far in a tail, to integrate.",
        'Use infer.'
      )
    case 'heavy':
      return unsupported(
        operation,
        'a few points carry the mean, whose tails may be too heavy for it to exist.',
        'Use a quantile.'
      )
    // Sampling could do no better with these two, so they are not refusals.
    case 'diverging':
      return new GiryError(
        'invalid-parameter',
        `${operation}: the tails are too heavy: the mean is infinite or does not exist, or it lies further out than doubles reach. Use a quantile.`
      )
    case 'unsettled':
      return new GiryError(
        'invalid-parameter',
        `${operation}: the answer rests on values closer to a pole, to the end of a support, or to each other than doubles can tell, and a mean may not exist. Use a quantile, or draw the distance from that point, or its log.`
      )
  }
}

/** The note on every integrated answer. `unmet` is the mass that can lie between the points. */
export const sliverNote = (unmet: number): string =>
  `The program was tried at finitely many points. A part of an event, of a condition or of a function that holds under about ${unmet.toPrecision(1)} of the draws' mass can lie between them, and the interval does not allow for it.`
