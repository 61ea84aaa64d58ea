import { GiryError } from './giry-error.js'
import { isExtreme, markOverflow } from './overflow.js'
import { show } from './show.js'

/** The error for an argument that breaks its rule: "bernoulli: p is 1.1, but must be in [0, 1]." */
export const invalid = (operation: string, name: string, value: unknown, rule: string): GiryError => {
  const error = new GiryError(
    'invalid-parameter',
    `${operation}: ${name} is ${show(value)}, but must be ${rule}.`
  )
  return isExtreme(value) ? markOverflow(error) : error
}

/** Returns `value` if it is a whole number from `least` to `most`, and throws otherwise. */
export const wholeNumber = (
  operation: string,
  name: string,
  value: number,
  least: number = 0,
  most: number = Number.MAX_SAFE_INTEGER
): number => {
  if (Number.isSafeInteger(value) && value >= least && value <= most) return value
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`
  throw invalid(operation, name, value, `a whole number ${range}`)
}
