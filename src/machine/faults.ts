import { GiryError } from '../errors/giry-error.js'
import { isOverflow } from '../errors/overflow.js'

/** Whether an error may come from the values that a run drew, and not from the program's form. */
export const isFault = (error: unknown): error is Error =>
  error instanceof GiryError
    ? error.code === 'invalid-parameter' || error.code === 'impossible-evidence' || isOverflow(error)
    : error instanceof RangeError
