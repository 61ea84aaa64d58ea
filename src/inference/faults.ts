// A Markov chain tries points far from its posterior, where a sound program may overflow. An error there only
// rejects the proposal. An error that sets in where the posterior still has mass is the program's, and is thrown.
import { GiryError } from '../errors/giry-error.js'
import { isOverflow } from '../errors/overflow.js'

/** A density this far below the chain's, in log, is as good as 0. */
export const NEGLIGIBLE = 30

/** Whether an error may come from the values that a run drew, and not from the program's form. */
export const isFault = (error: unknown): error is Error =>
  error instanceof GiryError
    ? error.code === 'invalid-parameter' || error.code === 'impossible-evidence' || isOverflow(error)
    : error instanceof RangeError
