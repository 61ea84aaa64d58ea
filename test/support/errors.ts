import { expect } from 'vitest'
import { GiryError } from '../../src/errors/giry-error.js'

/** Asserts that `run` throws a GiryError of this code, whose message holds every given part. */
export const expectRefusal = (run: () => unknown, code: GiryError['code'], ...parts: string[]) => {
  let thrown: unknown
  try {
    run()
  } catch (error) {
    thrown = error
  }
  expect(thrown).toBeInstanceOf(GiryError)
  const error = thrown as GiryError
  expect(error.code, error.message).toBe(code)
  for (const part of parts) expect(error.message).toContain(part)
}
