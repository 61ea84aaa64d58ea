import type { GiryError } from './giry-error.js'

const OVERFLOW = Symbol('overflow')

/** Whether arithmetic that left the range or the precision of doubles could have given this value. */
export const isExtreme = (value: unknown): boolean =>
  typeof value === 'number' && !(Math.abs(value) > 1e-300 && Math.abs(value) <= Number.MAX_SAFE_INTEGER)

/** Marks an error that doubles may have caused in a sound program. A Markov chain can step back from those. */
export const markOverflow = (error: GiryError): GiryError =>
  Object.defineProperty(error, OVERFLOW, { value: true })

export const isOverflow = (error: Error): boolean => OVERFLOW in error
