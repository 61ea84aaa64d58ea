// A Markov chain tries points far from its posterior, where a sound program may overflow. An error there only
// rejects the proposal. An error that sets in where the posterior still has mass is the program's, and is thrown.
import { GiryError } from '../errors/giry-error.js'
import { isOverflow } from '../errors/overflow.js'

/** A density this far below the chain's, in log, is as good as 0. */
export const NEGLIGIBLE = 30

/** The share of a chain's draws that may be lost to points too far out to weigh: less than its own error. */
const TOLERATED_SHARE = 0.005

/** Decides which faults end a chain. */
export class Tolerance {
  private remaining: number

  constructor(draws: number) {
    this.remaining = TOLERATED_SHARE * draws
  }

  /**
   * Throws `fault` unless it does no harm. `logRatio` is the density where it sets in, over the chain's. A point
   * that is valid but too far out to weigh is tolerated while the moves that it has cost stay few.
   */
  charge(fault: unknown, logRatio: number, times: number = 1): void {
    if (logRatio < -NEGLIGIBLE) return
    const isTooFarOut = fault instanceof GiryError && fault.code === 'unsupported' && isOverflow(fault)
    this.remaining -= times * Math.min(1, Math.exp(logRatio))
    if (!isTooFarOut || !(this.remaining >= 0)) throw fault
  }
}
