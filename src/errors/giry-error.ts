import type { Either } from 'fp-ts/lib/Either.js'

/** Why the library refused. */
export type ErrorCode =
  'invalid-parameter' | 'impossible-evidence' | 'unsupported' | 'budget-exceeded' | 'invalid-input'

/** The one error that the library throws. Its message names the operation, the value and the remedy. */
export class GiryError extends Error {
  /** Always 'GiryError'. */
  override readonly name: string = 'GiryError'

  constructor(
    /** Why the library refused, for a program to branch on. */
    readonly code: ErrorCode,
    message: string
  ) {
    super(message)
  }
}

/** Runs `compute`, and returns a `GiryError` as a `Left`. Any other error is thrown on. */
export const attempt = <A>(compute: () => A): Either<GiryError, A> => {
  try {
    return { _tag: 'Right', right: compute() }
  } catch (error) {
    if (error instanceof GiryError) return { _tag: 'Left', left: error }
    throw error
  }
}

/** Whether one method gave up on a program that another method may still handle. */
export const isRefusal = (error: unknown): error is GiryError =>
  error instanceof GiryError && (error.code === 'unsupported' || error.code === 'budget-exceeded')

/** The result of `compute`, or nothing if it refuses. Any other error is thrown on. */
export const unlessRefused = <A>(compute: () => A): A | undefined => {
  try {
    return compute()
  } catch (error) {
    if (isRefusal(error)) return undefined
    throw error
  }
}
