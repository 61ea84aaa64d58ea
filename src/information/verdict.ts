import * as M from '../index.js'

/** A claim that cannot be refuted is accepted if it could fail by no more than this. */
const UNNOTICEABLE = 1e-7

/** Whether a quantity that cannot be negative is 0. Up to `rounding` is put down to floats. */
export const isZero = (operation: string, what: string, amount: M.Answer, rounding: number): boolean => {
  if (amount.rational) return amount.rational.equals(0)
  if (amount.lower > rounding) return false
  if (amount.upper <= UNNOTICEABLE) return true
  throw new M.GiryError(
    'unsupported',
    `${operation}: ${what} is between ${amount.lower} and ${amount.upper}, which does not settle whether it is 0. ` +
      (amount.notes ?? []).join(' ')
  )
}
