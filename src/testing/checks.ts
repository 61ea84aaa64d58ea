import { invalid } from '../errors/checks.js'
import { isMeasure } from '../index.js'

/** Throws in the name of an assertion unless it was given a measure. */
export const checkMeasure = (assertion: string, value: unknown): void => {
  if (!isMeasure(value))
    throw invalid(assertion, 'the program', value, 'a Measure: wrap a plain value in of, or use map or let')
}
